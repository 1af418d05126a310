//! `shellgate-lab compare --exact`: shows that two gates give the same records, or where they do not.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};
use shellgate_cases::Case;
use shellgate_generators::Subject;

use super::inputs::Inputs;
use crate::arguments::{CompareOptions, prepare};
use crate::forbidden::Forbidden;
use crate::gates::{self, Disk, Gate, Record};
use crate::pool::{Pool, lock};
use crate::report::exact::{Difference, ExactReport, Example};
use crate::rule::Rule;
use crate::{FINDINGS, Failure, INCOMPLETE, progress};

const MAX_EXAMPLES: usize = 12;

pub(crate) fn run(options: &CompareOptions) -> Result<u8, Failure> {
    prepare(&options.output.out, None).map_err(Failure::Misuse)?;
    let rule = Rule::stated(options.policy.as_deref(), &options.forbid.patterns);
    let rule = rule.map_err(Failure::Misuse)?;
    // No oracle is asked, so a rule that they cannot judge will do.
    let subjects = Forbidden::by(&rule).map_or(vec![Subject::Git], |it| it.subjects());
    let inputs = Inputs::new(options, subjects).map_err(Failure::Misuse)?;
    let home = tempfile::tempdir().map_err(|it| Failure::Incomplete(it.into()))?;
    let disk = Disk::new(options.folder.as_deref(), home.path()).map_err(Failure::Misuse)?;
    let timeout = Duration::from_secs(options.timeout);
    let open = |name| gates::open(name, &rule, Some(&disk), timeout).map_err(Failure::Misuse);
    let (old, new) = (open(&options.old)?, open(&options.new)?);

    let report = compare(options, &rule, &inputs, &*old, &*new);
    let mut report = report.map_err(Failure::Incomplete)?;
    if !options.output.show_secrets {
        report.mask_secrets().map_err(Failure::Incomplete)?;
    }
    (report.write(&options.output.out)).map_err(Failure::Incomplete)?;
    _ = writeln!(io::stdout(), "{}", report.summary());
    Ok(match (report.different, report.incomplete.len()) {
        (0, 0) => 0,
        (0, _) => INCOMPLETE,
        _ => FINDINGS,
    })
}

fn compare(
    options: &CompareOptions,
    rule: &Rule,
    inputs: &Inputs<'_>,
    old: &dyn Gate,
    new: &dyn Gate,
) -> Result<ExactReport> {
    let tally = Mutex::new(Tally::default());
    let bar = progress::bar("comparing", inputs.known_length());
    let mut batches = inputs.batches(100);
    let workers = Pool::new(options.jobs, || ())?;
    workers.map(&mut batches, |(), batch| {
        inputs.cases(batch).try_for_each(|(_, case)| {
            let (old, new) = (old.record(&case)?, new.record(&case)?);
            let fields = Fields::of(&old, &new);
            lock(&tally).add(fields, case, old, new);
            bar.inc(1);
            Ok(())
        })
    })?;
    let (damage, incomplete) = batches.into_problems();
    let mut tally = tally.into_inner()?;
    let (groups, ignored) = tally.settle();
    Ok(ExactReport {
        format: crate::report::FORMAT,
        exact: true,
        run: super::describe(
            options,
            rule,
            inputs,
            old.name(),
            new.name(),
            BTreeMap::new(),
        ),
        folder: options.folder.as_ref().map(|it| it.display().to_string()),
        inputs: tally.inputs,
        different: groups.iter().map(|it| it.count).sum(),
        groups,
        ignored,
        incomplete,
        damage,
    })
}

/// The fields in which two records differ, as in `mentions[].span.end`.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fields {
    changed: BTreeSet<String>,
    added: BTreeSet<String>,
}

impl Fields {
    fn of(old: &Record, new: &Record) -> Self {
        let mut fields = Self::default();
        match (old, new) {
            (Ok(old), Ok(new)) if old.get("verdict") == new.get("verdict") => {
                fields.compare("", old, new);
            }
            (Ok(_), Ok(_)) => fields.changed = ["verdict".to_owned()].into(),
            // Two gates that both fail have not been shown to agree.
            _ => fields.changed = ["failed".to_owned()].into(),
        }
        fields
    }

    fn compare(&mut self, path: &str, old: &Value, new: &Value) {
        let inner = |key| format!("{path}.{key}").trim_start_matches('.').to_owned();
        match (old, new) {
            _ if old == new => {}
            (Value::Object(old), Value::Object(new)) => {
                for (key, old) in old {
                    match new.get(key) {
                        Some(new) if new == old => {}
                        Some(new) => self.compare(&inner(key), old, new),
                        None => _ = self.changed.insert(inner(key)),
                    }
                }
                let added = new.keys().filter(|key| !old.contains_key(*key));
                self.added.extend(added.map(inner));
            }
            (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
                for (old, new) in old.iter().zip(new) {
                    self.compare(&format!("{path}[]"), old, new);
                }
            }
            _ => _ = self.changed.insert(path.to_owned()),
        }
    }
}

#[derive(Default)]
struct Tally {
    inputs: u64,
    /// The top-level fields of all the old gate's records.
    old_fields: BTreeSet<String>,
    groups: BTreeMap<Fields, Difference>,
}

impl Tally {
    fn add(&mut self, fields: Fields, case: Case, old: Record, new: Record) {
        self.inputs += 1;
        let keys = old.iter().filter_map(Value::as_object).flatten();
        self.old_fields.extend(keys.map(|(key, _)| key.clone()));
        if fields == Fields::default() {
            return;
        }
        let shown = |record: Record| record.unwrap_or_else(|cause| json!({ "failed": cause }));
        let example = Example {
            origin: case.origin.to_string(),
            recorded: case.executable().is_none(),
            shell: case.shell,
            command: case.command,
            files: case.files,
            old: shown(old),
            new: shown(new),
        };
        absorb(self.groups.entry(fields).or_default(), 1, [example]);
    }

    /// The differences, and the fields that were ignored. A field such as `unread` is left out when
    /// empty, so it is only new if the old gate never gave it.
    fn settle(&mut self) -> (Vec<Difference>, BTreeSet<String>) {
        let mut ignored = BTreeSet::new();
        let mut groups = BTreeMap::<_, Difference>::new();
        for (Fields { mut changed, added }, part) in std::mem::take(&mut self.groups) {
            for field in added {
                if self.old_fields.contains(&field) {
                    changed.insert(field);
                } else {
                    ignored.insert(field);
                }
            }
            if !changed.is_empty() {
                let group = groups.entry(changed.clone()).or_default();
                group.fields = changed.into_iter().collect();
                absorb(group, part.count, part.examples);
            }
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|it| std::cmp::Reverse(it.count));
        (groups, ignored)
    }
}

/// Keeps the shortest examples, in whatever order they come.
fn absorb(group: &mut Difference, count: u64, examples: impl IntoIterator<Item = Example>) {
    fn rank(it: &Example) -> impl Ord {
        (it.command.len(), &it.command, it.shell, &it.origin)
    }
    group.count += count;
    group.examples.extend(examples);
    group.examples.sort_by(|a, b| rank(a).cmp(&rank(b)));
    group.examples.truncate(MAX_EXAMPLES);
}
