//! Starts each shell the way Claude Code does, and keeps clean sandboxes for the next case.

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
    /// Starts a new process for each case.
    plain: Option<Container>,
    /// Holds a resident pwsh.
    powershell: Option<Container>,
    /// It comes last, so that its files outlive the containers.
    pub(crate) sandbox: Sandbox,
}

impl Session {
    pub(super) fn new(sandbox: &Sandbox, reuse: Reuse) -> Self {
        Self {
            sandbox: sandbox.clone(),
            reuse,
            time_divisor: 1,
            plain: None,
            powershell: None,
        }
    }

    /// The evidence of `bash` and `zsh`, or that of `pwsh`.
    ///
    /// # Errors
    ///
    /// If a file of the case lies outside the working folder, a shell is not installed, or the
    /// sandbox does not start.
    pub fn run(&mut self, case: Executable<'_>) -> Result<Vec<Evidence>> {
        for path in case.files.keys() {
            ensure!(
                stays_inside(path),
                "the file {path:?} is outside the working folder"
            );
        }
        Ok(match case.shell {
            Shell::Bash => vec![
                self.eval("bash", BASH_OPTIONS, &case)?,
                self.eval("zsh", ZSH_OPTIONS, &case)?,
            ],
            Shell::PowerShell => vec![self.powershell(&case)?],
        })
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
        let script = format!("{options}; eval '{}'", case.command.replace('\'', r"'\''"));
        let job = Job {
            oracle: shell,
            files: &case.files,
            words: &[&program, "-c", &script],
            time_limit: BASH_TIME_LIMIT / self.time_divisor,
        };
        execute(&self.sandbox, self.reuse, &mut self.plain, &[], &job)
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
        let uses_host = case.command.to_ascii_lowercase().contains("$host");
        if self.reuse == Reuse::Never || uses_host {
            let words = &command_line(case.command.as_str());
            return execute(
                &self.sandbox,
                self.reuse,
                &mut self.plain,
                &[],
                &Job { words, ..job },
            );
        }

        self.sandbox.image.require_assembly()?;
        let serve = format!(
            "$null = [Reflection.Assembly]::LoadFrom('{OWN_FILES}/{}'); [CaseRunner]::Serve($Host)",
            pwsh::ASSEMBLY
        );
        let runner = command_line(&serve);
        execute(
            &self.sandbox,
            self.reuse,
            &mut self.powershell,
            &runner,
            &job,
        )
    }
}

/// Runs a job in the container that `slot` holds, or in a new one that starts `runner`.
fn execute(
    sandbox: &Sandbox,
    reuse: Reuse,
    slot: &mut Option<Container>,
    runner: &[&str],
    job: &Job<'_>,
) -> Result<Evidence> {
    if let Some(reason) = obstacle(job) {
        return Ok(Evidence::abstains(job.oracle, reason));
    }
    let container = slot
        .take()
        .map_or_else(|| Container::start(sandbox, runner), Ok)?;
    let (evidence, container) = container.run(job)?;
    *slot = container.filter(|_| reuse == Reuse::WhileClean);
    Ok(evidence)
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
