//! The hook that `install` writes, and how a hook of ours is told from other people's.

use std::env;
use std::path::Path;

use super::format::{Event, Handler};
use crate::hosts::{Setup, SharedPolicy};
use crate::places::is_named_shellgate;

/// The same as in `hooks/hooks.json`. Any tool may carry a command, and a matcher can leave some
/// out only with a look-ahead, which not every client that loads these files can read.
const MATCHER: &str = "*";

/// In seconds. Longer than the hook's own watchdog.
pub(crate) const TIMEOUT: f64 = 10.0;

pub(crate) const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";
pub(crate) const PLUGIN_VARIABLE: &str = "CLAUDE_PLUGIN_ROOT";

/// The variables that a hook of ours may hold.
const VARIABLES: [&str; 3] = ["HOME", PROJECT_VARIABLE, PLUGIN_VARIABLE];

const LAUNCHER: &str = "${CLAUDE_PLUGIN_ROOT}/hooks/launch.sh";

/// The command in `hooks/hooks.json`, which sh and PowerShell can both run.
pub(crate) const PLUGIN_COMMAND: &str = r#"${0+trap "exit 2" EXIT}; ${0+. "$CLAUDE_PLUGIN_ROOT"/hooks/launch.sh}; ${0+exit}
$LASTEXITCODE = 2; . "$env:CLAUDE_PLUGIN_ROOT/hooks/launch.ps1"; exit $LASTEXITCODE"#;

/// A hook that `install` writes.
pub(crate) struct NewHook {
    pub(crate) event: Event,
    pub(crate) matcher: Option<&'static str>,
    pub(crate) handler: Handler,
}

pub(crate) fn hooks(setup: Setup) -> [NewHook; 2] {
    let handler = |command, args| Handler {
        kind: "command".to_owned(),
        command: Some(command),
        args,
        timeout: Some(TIMEOUT),
        ..Handler::default()
    };
    let (gate, handler) = match setup {
        // The exec form needs no shell and no quoting.
        Setup::Personal { program, policy } => {
            let policy = policy
                .into_iter()
                .flat_map(|it| ["--policy".to_owned(), it]);
            let handler = handler(
                program,
                Some(["hook".to_owned()].into_iter().chain(policy).collect()),
            );
            (handler.clone(), handler)
        }
        // Somebody in a team lacks the binary, and somebody has a release that ignores `onFailure`.
        // Only a shell can block for both.
        Setup::Shared(policy) => {
            let line = match policy {
                None => "shellgate hook".to_owned(),
                Some(SharedPolicy::Preset(name)) => format!("shellgate hook --policy {name}"),
                Some(SharedPolicy::File(path)) => {
                    format!(r#"shellgate hook --policy "${PROJECT_VARIABLE}/{path}""#)
                }
            };
            (
                handler(format!("{line} || exit 2"), None),
                handler(line, None),
            )
        }
    };
    let gate = NewHook {
        event: Event::PreToolUse,
        matcher: Some(MATCHER),
        handler: Handler {
            on_failure: Some("block".to_owned()),
            ..gate
        },
    };
    let backstop = NewHook {
        event: Event::SessionStart,
        matcher: None,
        handler,
    };
    [gate, backstop]
}

/// A hook that starts shellgate and does nothing else.
pub(crate) struct Wiring {
    pub(crate) program: String,
    pub(crate) arguments: Vec<String>,
}

impl Wiring {
    pub(crate) fn of(handler: &Handler) -> Option<Self> {
        let command = handler.command.as_ref();
        let command = command.filter(|_| handler.kind == "command")?;
        let (program, arguments) = match &handler.args {
            Some(arguments) => (command.clone(), arguments.clone()),
            None if command == PLUGIN_COMMAND => (LAUNCHER.to_owned(), Vec::new()),
            None => plain_call(command)?,
        };
        let is_gate = is_named_shellgate(&program)
            || env::current_exe().is_ok_and(|it| it == Path::new(&program));
        let is_hook = is_gate && arguments.first().is_some_and(|it| it == "hook");
        (is_hook || program == LAUNCHER).then_some(Self { program, arguments })
    }

    /// The value of `--policy`.
    pub(crate) fn policy(&self) -> Option<&str> {
        let mut arguments = self.arguments.iter();
        match arguments.find_map(|it| it.strip_prefix("--policy"))? {
            "" => arguments.next().map(String::as_str),
            joined => joined.strip_prefix('='),
        }
    }
}

/// The words of a shell line that is one call, perhaps with `|| exit 2`. Any other line may do the
/// user's own work too, so it is not ours to remove or to run.
fn plain_call(line: &str) -> Option<(String, Vec<String>)> {
    let line = match line.split_once("||") {
        Some((call, rest)) if rest.trim() == "exit 2" => call,
        _ => line,
    };
    let bare = VARIABLES
        .iter()
        .fold(line.to_owned(), |line, name| expand(&line, name, ""));
    let is_plain = |it: char| it.is_alphanumeric() || " /\\.,:_-+=@~\"'".contains(it);
    if !bare.chars().all(is_plain) {
        return None;
    }
    let mut words = shlex::split(line)?.into_iter();
    // With `=` it would be an assignment, and the next word the program.
    let program = words.next().filter(|it| !it.contains('='))?;
    Some((program, words.collect()))
}

/// Puts in a folder for the variable that names it.
pub(crate) fn expand(text: &str, name: &str, folder: &str) -> String {
    // Without braces, only a slash or a quote shows that the name has ended.
    text.replace(&format!("${{{name}}}"), folder)
        .replace(&format!("${name}/"), &format!("{folder}/"))
        .replace(&format!("${name}\""), &format!("{folder}\""))
}
