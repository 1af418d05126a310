//! What a shard's result depends on besides its options, so that `merge` can tell whether all
//! shards had the same.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use shellgate_cases::Case;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::arguments::CompareOptions;
use crate::report::Report;
use crate::rule::Rule;

/// A digest or a version of each source, by the name that an error gives it.
pub(crate) type Sources = BTreeMap<String, String>;

/// Stands for a file that changed during the run, as the log of a hook does in every shard.
const CHANGING: &str = "changing";

/// A digest of the cases that were read, in their order. Files cannot be hashed, as one may be a pipe.
#[derive(Clone, Copy, Default)]
pub(crate) struct Read(u64);

impl Read {
    pub(crate) fn add(&mut self, case: &Case) {
        let labels = (
            case.runs_git,
            &case.known_limit,
            case.executable().is_some(),
        );
        let summary = serde_json::json!([case.hash(), labels]).to_string();
        self.0 = xxh3_64_with_seed(summary.as_bytes(), self.0);
    }

    pub(crate) fn into_sources(self) -> Sources {
        let name = "what was read from case files and logs".to_owned();
        [(name, format!("{:016x}", self.0))].into()
    }
}

pub(crate) fn of_rule(rule: &Rule) -> Sources {
    let source = |text: &String| (format!("the policy {}", rule.name), digest(text.as_bytes()));
    rule.text.iter().map(source).collect()
}

/// Runs a shard, and adds to its report the sources that lie outside the inputs and the rule.
pub(crate) fn noting<E>(
    options: &CompareOptions,
    run: impl FnOnce() -> Result<Report, E>,
) -> Result<Report, E> {
    let before = files(options);
    let mut report = run()?;
    for (name, digest) in files(options) {
        let is_steady = before.get(&name) == Some(&digest);
        let digest = if is_steady { &digest } else { CHANGING };
        report.sources.insert(name, digest.to_owned());
    }
    let timeout = ("--timeout".to_owned(), options.timeout.to_string());
    report.sources.extend([timeout]);
    if report.not_executed.is_none() {
        // A run of bash inputs alone may lack pwsh, and then has no versions to give.
        let versions = shellgate_oracles::shell_versions().into_iter().flatten();
        let named = versions.map(|(shell, it)| (format!("the version of {shell}"), it));
        report.sources.extend(named);
    }
    Ok(report)
}

/// A gate's binary, and the files that a hook's command names.
fn files(options: &CompareOptions) -> Sources {
    let mut paths = Vec::new();
    for gate in [&options.old, &options.new] {
        paths.extend(gate.strip_prefix("bin:"));
        if let Some(command) = gate.strip_prefix("cmd:") {
            paths
                .extend(command.split(|it: char| it.is_whitespace() || "'\"=;&|<>()".contains(it)));
            paths.extend(command.split(['\'', '"']));
        }
    }
    let source = |path: &str| {
        let bytes = Path::new(path).is_file().then(|| fs::read(path))?.ok()?;
        Some((format!("the file {path}"), digest(&bytes)))
    };
    paths.into_iter().filter_map(source).collect()
}

fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

/// The first source that both know, and that was not the same for both.
pub(crate) fn difference<'a>(one: &'a Sources, other: &Sources) -> Option<&'a str> {
    let differs = |(name, it): &(&String, &String)| other.get(*name).is_some_and(|its| its != *it);
    one.iter().find(differs).map(|(name, _)| name.as_str())
}
