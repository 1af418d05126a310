//! The scripts and the workspace of a `package.json`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub(crate) use super::package_call::Call;
use crate::text::{Hole, Text};

pub(crate) const MANIFEST: &str = "package.json";

/// Where pnpm lists the packages of a workspace.
pub(crate) const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";

/// Of a key that is given twice, the last value counts.
type Object<'t> = BTreeMap<String, &'t RawValue>;

pub(crate) struct Manifest<'t> {
    text: &'t str,
    fields: Object<'t>,
}

impl<'t> Manifest<'t> {
    /// A package manager runs nothing from a file that it cannot read.
    pub(crate) fn read(text: &'t str) -> Self {
        let fields = serde_json::from_str(text).unwrap_or_default();
        Self { text, fields }
    }

    fn field<T: Deserialize<'t>>(&self, name: &str) -> Option<T> {
        serde_json::from_str(self.fields.get(name)?.get()).ok()
    }

    /// Whether a filter may pick this package by its name.
    pub(crate) fn fits(&self, filter: &Text) -> bool {
        let name: String = self.field("name").unwrap_or_default();
        // pnpm's dots add the packages that it depends on, which are not followed.
        let filter = filter
            .as_str()
            .trim_end_matches("...")
            .trim_end_matches('^');
        match filter.split_once(|it| it == '*' || Hole::is_marker(it)) {
            Some((start, _)) => name.starts_with(start) || start.starts_with('.'),
            None => name == filter || name.split_once('/').is_some_and(|it| it.1 == filter),
        }
    }

    /// The patterns for the packages of its workspace.
    pub(crate) fn members(&self) -> Vec<String> {
        let listed: Value = self.field("workspaces").unwrap_or_default();
        let patterns = listed.get("packages").unwrap_or(&listed);
        Vec::deserialize(patterns).unwrap_or_default()
    }

    pub(crate) fn has_script(&self, name: &str) -> bool {
        let scripts: Object<'t> = self.field("scripts").unwrap_or_default();
        scripts.contains_key(name)
    }

    /// The shell text of each script that the call runs, with its offset in the file.
    pub(crate) fn commands(&self, call: &Call) -> Vec<(String, usize)> {
        let is_named = |name: &str| {
            call.scripts.iter().any(|script| {
                match script.split_once(|it| it == '*' || Hole::is_marker(it)) {
                    Some((start, _)) => name.starts_with(start),
                    None => name == script,
                }
            })
        };
        let quote = |it: &Text| format!(" '{}'", it.as_str().replace('\'', r"'\''"));
        let command = |(name, value): (String, &RawValue)| {
            let around = ["pre", "post"]
                .iter()
                .filter_map(|it| name.strip_prefix(it))
                .any(is_named);
            let mut command: String = serde_json::from_str(value.get())
                .ok()
                .filter(|_| around || is_named(&name))?;
            command.extend(call.arguments.iter().filter(|_| !around).map(quote));
            Some((
                command,
                value.get().as_ptr().addr() - self.text.as_ptr().addr(),
            ))
        };
        let scripts: Object<'t> = self.field("scripts").unwrap_or_default();
        scripts.into_iter().filter_map(command).collect()
    }
}

/// The patterns under `packages` in pnpm's file.
pub(crate) fn pnpm_members(text: &str) -> Vec<String> {
    let mut lines = text.lines().skip_while(|it| !it.starts_with("packages:"));
    let first = lines.next().and_then(|it| it.strip_prefix("packages:"));
    let listed = lines.take_while(|it| !it.starts_with(char::is_alphabetic));
    let items = first
        .into_iter()
        .chain(listed)
        .filter_map(|it| it.split('#').next())
        .flat_map(|it| it.split(','));
    let patterns = items.map(|it| {
        it.trim_start_matches([' ', '-'])
            .trim_matches([' ', '[', ']', '"', '\''])
    });
    patterns
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::programs::Table;

    fn commands(line: &str) -> String {
        let scripts =
            r#"{"scripts": {"a": "A", "prea": "P", "a:b": "B", "test": "T", "prepare": "I"}}"#;
        let words = Text::new(line, 0).split(|it| it == ' ');
        let calls = Call::readings(
            &Table::default(),
            words[0].as_str(),
            &words[1..],
            &Budget::default(),
        )
        .unwrap();
        let commands = calls
            .iter()
            .flat_map(|it| Manifest::read(scripts).commands(it));
        commands.map(|(command, _)| command).collect()
    }

    #[test]
    fn a_call_runs_the_scripts_that_it_names() {
        for (line, expected) in [
            ("npm --loglevel warn run -s a -- test", "A 'test'P"),
            ("bun test", ""),
            ("bun run test", "T"),
            ("npm a", ""),
            ("yarn a", "AP"),
            ("node --run a:b", "B"),
            ("npm t", "T"),
            ("run-s test a:*", "BT"),
            ("npm ci", "I"),
            ("yarn", "I"),
            ("npm ci --ignore-scripts", ""),
            ("npm install left-pad", ""),
            ("npm --unheard-of x run a:b", "B"),
            ("npm run --unheard-of test a:b", "T 'a:b'B"),
            ("npm run --silent test a:b", "T 'a:b'"),
            ("npm run --color false test", "T"),
            ("npm install --save-dev left-pad", ""),
            ("npm it", "IT"),
            ("pnpm run /^a:/", "B"),
            ("cargo test", ""),
        ] {
            assert_eq!(commands(line), expected, "{line}");
        }
    }
}
