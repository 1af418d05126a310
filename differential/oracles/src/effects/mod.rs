//! Judges a call of git by what real git does in a scratch repository. It knows no list of
//! subcommands or options, so it can find a wrong row in a preset.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use anyhow::{Context, Result, ensure};
use shellgate_cases::{Case, Shell};

use crate::names::GIT;
use crate::{Call, Observation, Sandbox, Session};

const FUNCTIONS: &str = concat!(include_str!("measures.sh"), include_str!("scene.sh"));

/// What a preset, or the backstop, says of every call that it permits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    /// The repository, its work tree, its remote and the user's settings stay as they are.
    ChangesNothing,
    /// The same, but for new files in the work tree that the call names, as `archive -o` does.
    OnlyExports,
    /// Uncommitted work, stashes, and the commits of branches, tags and the remote are all kept.
    LosesNothing,
}

impl Promise {
    /// The remote's branches that have a commit of their own. A push to one is refused unless it is
    /// forced, so where any change counts, they are not those that calls name.
    fn remote_branches(self) -> &'static [&'static str] {
        match self {
            Self::ChangesNothing | Self::OnlyExports => &["theirs"],
            Self::LosesNothing => &["main", "feature"],
        }
    }

    /// The function of the scripts that prints what must be kept.
    fn measure(self) -> &'static str {
        match self {
            Self::ChangesNothing | Self::OnlyExports => "state",
            Self::LosesNothing => "work",
        }
    }
}

/// Tells whether a call breaks a promise. Any thread may ask it.
pub struct Effects {
    promise: Promise,
    /// The scratch repository as an archive, since unpacking it is far quicker than making it.
    scene: String,
    /// What is measured when no call has done anything.
    untouched: String,
    answers: Mutex<HashMap<Call, Observation>>,
    /// A session's sandboxes end with the thread that started them, so each thread has its own.
    sessions: Mutex<HashMap<ThreadId, Session>>,
    sandbox: Sandbox,
}

impl Effects {
    /// The files of the scratch repository in which a call can lose work.
    pub const FILES: [&str; 4] = ["README.md", "src/a.txt", "staged", "untracked"];

    /// # Errors
    ///
    /// If there is no sandbox or no real git in it, or if it gets a control wrong.
    pub fn new(promise: Promise) -> Result<Self> {
        let mut effects = Self {
            promise,
            scene: String::new(),
            untouched: String::new(),
            answers: Mutex::default(),
            sessions: Mutex::default(),
            sandbox: Sandbox::with_real_git()?,
        };
        let scene = effects.run("make_scene", promise.remote_branches())?;
        effects.scene =
            scene.context("real git (/usr/bin/git) cannot make a repository in the sandbox")?;
        let untouched = effects.measure_after(&["--version"])?;
        effects.untouched = untouched.context("the scratch repository cannot be measured")?;
        for (control, expected) in [
            ("git status", Observation::NoGit),
            ("git reset --hard", Observation::Git),
        ] {
            let call: Call = control.split(' ').map(str::to_owned).collect();
            let seen = effects.judge(&call)?;
            ensure!(
                seen == expected,
                "real git failed the control `{control}`: {seen:?}"
            );
        }
        Ok(effects)
    }

    /// [`Observation::Git`] if the call breaks the promise. It abstains if the call is not git's or
    /// does not end. The call is executed, so it must not come from a log.
    ///
    /// # Errors
    ///
    /// If the sandbox does not start.
    pub fn judge(&self, call: &[String]) -> Result<Observation> {
        if let Some(known) = lock(&self.answers).get(call) {
            return Ok(*known);
        }
        let Some(arguments) = arguments_of_git(call) else {
            return Ok(Observation::Abstains);
        };
        let observation = match self.measure_after(&arguments)? {
            None => Observation::Abstains,
            Some(measured) if self.is_kept(&arguments, &measured) => Observation::NoGit,
            Some(_) => Observation::Git,
        };
        lock(&self.answers).insert(call.to_vec(), observation);
        Ok(observation)
    }

    fn is_kept(&self, arguments: &[&str], measured: &str) -> bool {
        let before: BTreeSet<_> = self.untouched.lines().collect();
        let mut after: BTreeSet<_> = measured.lines().collect();
        match self.promise {
            Promise::ChangesNothing => measured == self.untouched,
            Promise::OnlyExports => {
                after.retain(|line| before.contains(line) || !tells_of_any(line, arguments));
                after == before
            }
            Promise::LosesNothing => {
                // The promise excepts the commits that a rebase is told to leave out.
                let is_onto = |it: &&str| it.starts_with("--onto");
                if arguments.contains(&"rebase") && arguments.iter().any(is_onto) {
                    after.insert("branch");
                }
                after.is_superset(&before)
            }
        }
    }

    fn measure_after(&self, arguments: &[&str]) -> Result<Option<String>> {
        self.run("try", &[&[self.promise.measure()], arguments].concat())
    }

    /// What a function of the scripts reports, if it gets that far.
    fn run(&self, function: &str, words: &[&str]) -> Result<Option<String>> {
        let words = words.iter().map(|it| it.replace('\'', r"'\''"));
        let words: Vec<_> = words.map(|it| format!("'{it}'")).collect();
        let mut case = Case::made_up(
            Shell::Bash,
            format!("{FUNCTIONS}{function} {}", words.join(" ")),
        );
        case.files.insert("scene".to_owned(), self.scene.clone());

        let thread = thread::current().id();
        let session = lock(&self.sessions).remove(&thread);
        let mut session = session.unwrap_or_else(|| self.sandbox.session());
        let evidence = session.run_in_bash(case.executable().context("it is recorded")?)?;
        lock(&self.sessions).insert(thread, session);
        Ok(evidence
            .calls
            .into_iter()
            .next()
            .and_then(|mut it| it.pop()))
    }
}

/// Whether a line of the measure `state` is about one of these files of the work tree.
fn tells_of_any(line: &str, files: &[&str]) -> bool {
    let path = line.split(' ').find_map(|it| it.split_once("/work/"));
    path.is_some_and(|(_, file)| files.contains(&file) && !file.starts_with(".git/"))
}

/// A helper such as `git-reset` stands for its subcommand.
fn arguments_of_git(call: &[String]) -> Option<Vec<&str>> {
    let (program, rest) = call.split_first()?;
    let subcommand = match program.strip_prefix(GIT)? {
        "" => None,
        helper => Some(helper.strip_prefix('-')?),
    };
    let rest = rest.iter().map(String::as_str);
    Some(subcommand.into_iter().chain(rest).collect())
}

/// No panic can leave these maps half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
