//! Hooks that are entries in a JSON file, in a list for each event. The rest keeps its bytes.

use std::io;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Map, Value};

use super::{Launch, Wiring};

const HOOKS: &str = "hooks";
const VERSION: &str = "version";

pub(crate) struct Entries {
    pub(crate) events: &'static [&'static str],
    /// Our entry for an event: one hook, or a group that has it under `hooks`.
    pub(crate) entry: fn(&str, &Launch) -> Value,
    /// What follows the call in a hook's shell line.
    pub(crate) ending: &'static str,
    /// The format's number, if the file must state it.
    pub(crate) version: Option<u32>,
    pub(crate) allows_comments: bool,
}

impl Entries {
    /// For a client that runs the command unless its hook exits 2 with text on standard error.
    pub(crate) const OR_BLOCK: &str = " || { [ $? = 2 ] || echo 'shellgate failed' >&2; exit 2; }";

    fn parse(&self, text: Option<&str>) -> io::Result<(CstRootNode, CstObject)> {
        let text = text.filter(|it| !it.trim().is_empty()).unwrap_or("{}\n");
        let root = parse(text, self.allows_comments)?;
        let top = root
            .object_value()
            .ok_or_else(|| io::Error::other("it is not a JSON object"))?;
        Ok((root, top))
    }

    /// A line that does more than start the gate is the user's own, and not ours to remove or run.
    fn launch(&self, hook: &CstNode) -> Option<Launch> {
        let hook = hook.to_serde_value()?;
        let text = |key| hook.get(key)?.as_str();
        if let Some(program) = text("exec") {
            let arguments: Vec<String> = serde_json::from_value(hook.get("args")?.clone()).ok()?;
            return Launch::of([vec![program.to_owned()], arguments].concat());
        }
        let line = text("command")?;
        let line = line.strip_suffix(self.ending).unwrap_or(line);
        Launch::of(shlex::split(line)?).filter(|it| it.line() == line)
    }

    /// Each hook of ours, with what goes when it does: itself, or the group that holds only it.
    fn ours(&self, top: &CstObject) -> Vec<(Launch, CstNode)> {
        let lists = self
            .events
            .iter()
            .filter_map(|it| top.object_value(HOOKS)?.array_value(it));
        let mut ours = Vec::new();
        for entry in lists.flat_map(|it| it.elements()) {
            let group = entry.as_object().and_then(|it| it.array_value(HOOKS));
            let hooks = group.map_or_else(|| vec![entry.clone()], |it| it.elements());
            for hook in &hooks {
                let node = if hooks.len() == 1 { &entry } else { hook };
                ours.extend(self.launch(hook).map(|it| (it, node.clone())));
            }
        }
        ours
    }

    fn add(&self, top: &CstObject, launch: &Launch) -> Option<()> {
        if let Some(version) = self.version.filter(|_| top.get(VERSION).is_none()) {
            top.insert(0, VERSION, CstInputValue::Number(version.to_string()));
        }
        for event in self.events {
            let list = top
                .object_value_or_create(HOOKS)?
                .array_value_or_create(event)?;
            list.append(input((self.entry)(event, launch)));
        }
        Some(())
    }
}

pub(super) fn parse(text: &str, allows_comments: bool) -> io::Result<CstRootNode> {
    let options = ParseOptions {
        allow_comments: allows_comments,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    CstRootNode::parse(text, &options)
        .map_err(|error| io::Error::other(format!("it is not valid JSON: {error}")))
}

fn input(value: Value) -> CstInputValue {
    let fields = |fields: Map<_, _>| {
        fields
            .into_iter()
            .map(|(key, it)| (key, input(it)))
            .collect()
    };
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Value::Object(object) => CstInputValue::Object(fields(object)),
    }
}

impl Wiring for Entries {
    fn launches(&self, text: Option<&str>) -> io::Result<Vec<Launch>> {
        let (_root, top) = self.parse(text)?;
        let mut launches: Vec<Launch> = self.ours(&top).into_iter().map(|it| it.0).collect();
        launches.dedup();
        Ok(launches)
    }

    fn with(&self, text: Option<&str>, launch: Option<&Launch>) -> io::Result<Option<String>> {
        let (root, top) = self.parse(text)?;
        let old = self.ours(&top);
        // A client may tie the user's trust to the entry's place in the file, so one that is right stays.
        let wanted = launch.into_iter().flat_map(|launch| {
            self.events
                .iter()
                .map(move |it| Some((self.entry)(it, launch)))
        });
        if old.iter().map(|it| it.1.to_serde_value()).eq(wanted) {
            return Ok(text.map(str::to_owned));
        }
        if let Some(launch) = launch {
            self.add(&top, launch)
                .ok_or_else(|| io::Error::other("its hooks have an unexpected form"))?;
        }
        for (_, node) in old {
            node.remove();
        }
        if let Some(events) = top.object_value(HOOKS) {
            let emptied = self.events.iter().filter(|it| {
                events
                    .array_value(it)
                    .is_some_and(|it| it.elements().is_empty())
            });
            emptied
                .filter_map(|it| events.get(it))
                .for_each(CstObjectProp::remove);
            if let Some(hooks) = top.get(HOOKS).filter(|_| events.properties().is_empty()) {
                hooks.remove();
            }
        }
        let text = root.to_string();
        let is_husk = top.properties().len()
            == usize::from(self.version.is_some() && top.get(VERSION).is_some());
        Ok((!is_husk || text.contains('/')).then_some(text))
    }
}
