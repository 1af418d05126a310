//! Starts each shell the way Claude Code does, and keeps clean sandboxes for the next case.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use shellgate_cases::{Case, Executable, Shell};

use super::Sandbox;
use super::container::{Container, Job};
use super::image::OWN_FILES;
use crate::{Evidence, Observation, controls, pwsh};

const BASH_TIME_LIMIT: Duration = Duration::from_secs(5);
const POWERSHELL_TIME_LIMIT: Duration = Duration::from_secs(15);

/// Linux starts no program with a longer argument.
const LONGEST_ARGUMENT: usize = (128 << 10) - 1;

const BASH_OPTIONS: &str = "shopt -u extglob";
const ZSH_OPTIONS: &str = "setopt NO_EXTENDED_GLOB NO_BARE_GLOB_QUAL NO_BRACE_CCL \
                           NO_MAGIC_EQUAL_SUBST NO_RC_QUOTES NO_EQUALS";

/// Whether a sandbox may run more than one case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reuse {
    WhileClean,
    Never,
}

/// Runs one case after another. Keep one for each worker thread.
pub struct Session {
    reuse: Reuse,
    /// What the time limits are divided by.
    pub(crate) time_divisor: u32,
    /// The sandboxes that are clean, by the resident shell that each holds. The one without any
    /// starts a new process for each case.
    containers: BTreeMap<Option<&'static str>, Container>,
    /// It comes last, so that its files outlive the containers.
    pub(crate) sandbox: Sandbox,
}

impl Session {
    pub(super) fn new(sandbox: &Sandbox, reuse: Reuse) -> Self {
        Self {
            sandbox: sandbox.clone(),
            reuse,
            time_divisor: 1,
            containers: BTreeMap::new(),
        }
    }

    /// The evidence of `bash` and `zsh`, or that of `pwsh`.
    ///
    /// # Errors
    ///
    /// If a file of the case lies outside the working folder, a shell is not installed, or the
    /// sandbox does not start.
    pub fn run(&mut self, case: Executable<'_>) -> Result<Vec<Evidence>> {
        Ok(match case.shell {
            Shell::Bash => vec![
                self.eval("bash", BASH_OPTIONS, &case)?,
                self.eval("zsh", ZSH_OPTIONS, &case)?,
            ],
            Shell::PowerShell => vec![self.powershell(&case)?],
        })
    }

    /// The evidence of `bash` alone.
    ///
    /// # Errors
    ///
    /// As for [`Self::run`].
    pub fn run_in_bash(&mut self, case: Executable<'_>) -> Result<Evidence> {
        self.eval("bash", BASH_OPTIONS, &case)
    }

    /// Proves that the stub records calls from the real shells, and only calls.
    ///
    /// # Errors
    ///
    /// If a shell does not start, or gets a control wrong.
    pub fn check_controls(&mut self, shell: Shell) -> Result<()> {
        let mut run = |case: &Case| self.run(case.executable().context("a control is recorded")?);
        controls::check(shell, &mut run)?;
        // No parser can see this one, so it is not among the shared controls.
        let delayed = "sh -c '(sleep 0.1; git status) >/dev/null 2>&1 &'";
        controls::check_one(shell, delayed, Observation::Git, run)
    }

    fn eval(&mut self, shell: &'static str, options: &str, case: &Case) -> Result<Evidence> {
        let program = format!("/bin/{shell}");
        ensure!(Path::new(&program).is_file(), "{program} is not installed");
        let job = Job {
            oracle: shell,
            files: &case.files,
            words: &[&case.command],
            time_limit: BASH_TIME_LIMIT / self.time_divisor,
        };
        // In a subshell, $$ is not the process that has the case's traps and descriptors.
        if self.needs_own_process(case, "$$") {
            let script = format!("{options}; eval '{}'", case.command.replace('\'', r"'\''"));
            let words = &[&program, "-c", &script];
            return self.execute(&[], &Job { words, ..job });
        }
        let serve = format!("{options}\n{}", include_str!("runner.sh"));
        self.execute(&[&program, "-c", &serve], &job)
    }

    fn powershell(&mut self, case: &Case) -> Result<Evidence> {
        self.sandbox.image.require_powershell()?;
        let command_line = |text| [&["pwsh"][..], &pwsh::OPTIONS, &[text]].concat();
        let job = Job {
            oracle: "pwsh",
            files: &case.files,
            words: &[&case.command],
            time_limit: POWERSHELL_TIME_LIMIT / self.time_divisor,
        };
        // $Host belongs to the process, and acts on its first runspace.
        if self.needs_own_process(case, "$host") {
            let words = &command_line(case.command.as_str());
            return self.execute(&[], &Job { words, ..job });
        }

        self.sandbox.image.require_assembly()?;
        let serve = format!(
            "$null = [Reflection.Assembly]::LoadFrom('{OWN_FILES}/{}'); [CaseRunner]::Serve($Host)",
            pwsh::ASSEMBLY
        );
        self.execute(&command_line(&serve), &job)
    }

    /// `variable` is the one by which a case could tell that it shares its shell.
    fn needs_own_process(&self, case: &Case, variable: &str) -> bool {
        self.reuse == Reuse::Never || case.command.to_ascii_lowercase().contains(variable)
    }

    /// Runs a job in a clean sandbox that has started `runner`.
    fn execute(&mut self, runner: &[&str], job: &Job<'_>) -> Result<Evidence> {
        for path in job.files.keys() {
            ensure!(
                stays_inside(path),
                "the file {path:?} is outside the working folder"
            );
        }
        if let Some(reason) = obstacle(job) {
            return Ok(Evidence::abstains(job.oracle, reason));
        }
        let resident = runner.first().map(|_| job.oracle);
        let container = self.containers.remove(&resident);
        let container = container.map_or_else(|| Container::start(&self.sandbox, runner), Ok)?;
        let (evidence, container) = container.run(job)?;
        if let Some(container) = container.filter(|_| self.reuse == Reuse::WhileClean) {
            self.containers.insert(resident, container);
        }
        Ok(evidence)
    }
}

/// Why no shell can be given the job.
fn obstacle(job: &Job<'_>) -> Option<&'static str> {
    let files = job
        .files
        .iter()
        .flat_map(|(path, text)| [path.as_str(), text]);
    if files
        .chain(job.words.iter().copied())
        .any(|it| it.contains('\0'))
    {
        Some("it holds a NUL")
    } else if job.words.iter().any(|word| word.len() > LONGEST_ARGUMENT) {
        Some("too long")
    } else {
        None
    }
}

fn stays_inside(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
