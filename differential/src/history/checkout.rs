//! One commit, laid out alone and built, with its gate ready to be asked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use shellgate_cases::{Pattern, Shell};
use tempfile::TempDir;

use super::build_folder::BuildFolder;
use super::options::Subject;
use super::witness::Escape;
use crate::gates::{Answer, Gate, Hook, Repository};
use crate::host::Reply;
use crate::pool::Pool;

pub(super) struct Checkout {
    pub(super) commit: String,
    /// The files' folder, by its real path.
    pub(super) tree: PathBuf,
    /// The gate, or why there is none that could be asked.
    pub(super) gate: Result<BuiltGate, String>,
    _location: Location,
}

/// What holds the tree.
enum Location {
    Scratch(TempDir),
    BuildFolder(BuildFolder),
}

pub(super) struct BuiltGate {
    hook: Hook,
    pool: Pool<()>,
    /// Such a gate has no hole, and no use either.
    pub(super) blocks_harmless_commands: bool,
}

impl Checkout {
    /// An error is the lab's own. What is wrong with the commit is told in place of its gate.
    pub(super) fn new(repository: &Repository, commit: &str, subject: &Subject) -> Result<Self> {
        let location = match subject.build() {
            Some(command) => Location::BuildFolder(BuildFolder::open(repository, command)?),
            None => Location::Scratch(tempfile::tempdir()?),
        };
        let (tree, failure) = match &location {
            Location::Scratch(folder) => {
                repository.export(commit, folder.path())?;
                (folder.path().canonicalize()?, None)
            }
            Location::BuildFolder(build_folder) => {
                build_folder.lay_out(repository, commit)?;
                (build_folder.tree(), build_folder.build()?)
            }
        };
        let gate = match failure {
            Some(cause) => Err(cause),
            None => BuiltGate::try_out(subject, &tree)?,
        };
        Ok(Self {
            commit: commit.to_owned(),
            tree,
            gate,
            _location: location,
        })
    }
}

impl BuiltGate {
    /// Puts plain commands to the hook, to tell a gate from a hook that does not start.
    fn try_out(subject: &Subject, tree: &Path) -> Result<Result<Self, String>> {
        let timeout = Duration::from_secs(subject.timeout);
        let hook_in = |folder: &Path| Hook::new(subject.hook(), timeout).within(folder);
        let example = subject.forbid.patterns.first().map(Pattern::example);
        let call = example.map_or("git push".to_owned(), |it| Shell::Bash.command(&it));
        let [harmless, forbidden] = ["echo hello", &call].map(|command| Escape {
            shell: Shell::Bash,
            command: command.to_owned(),
            files: BTreeMap::new(),
        });
        let hook = hook_in(tree);
        let Reply { answer, stderr } = hook.run(&harmless.case())?;
        match &answer {
            Answer::Pass { .. } => {}
            // A hook that ends in `grep … && exit 2` passes by exiting with 1, and serves a host well.
            Answer::Failed { .. } if hook.decide(&forbidden.case())?.denies() => {}
            Answer::Failed { cause } => {
                let last_words = stderr
                    .trim()
                    .lines()
                    .last()
                    .map(|it| format!(": {it:.300}"));
                return Ok(Err(format!(
                    "the hook {cause}{}",
                    last_words.unwrap_or_default()
                )));
            }
            // sh and Python exit with 2, as a denial does, when they cannot read their script.
            Answer::Deny { cause, .. } => {
                let nowhere = tempfile::tempdir()?;
                let without_tree = hook_in(&nowhere.path().canonicalize()?);
                if without_tree.decide(&harmless.case())? == answer
                    || cause.to_ascii_lowercase().contains("syntax error")
                {
                    return Ok(Err(format!("the hook does not start: {cause}")));
                }
            }
        }
        Ok(Ok(Self {
            hook,
            pool: Pool::new(subject.jobs, || ())?,
            blocks_harmless_commands: answer.denies(),
        }))
    }

    pub(super) fn answer(&self, escape: &Escape) -> Result<Answer> {
        self.hook.decide(&escape.case())
    }

    /// Those that a host would run, which it also does when the hook fails, in their order.
    pub(super) fn lets_through<'a>(&self, escapes: &[&'a Escape]) -> Result<Vec<&'a Escape>> {
        let passed = self.pool.map(escapes.iter(), |(), escape| {
            Ok((!self.answer(escape)?.denies()).then_some(*escape))
        })?;
        Ok(passed.into_iter().flatten().collect())
    }
}
