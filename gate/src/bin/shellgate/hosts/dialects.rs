//! Text for which the client does not say which shell runs it. It is read in both, and what either
//! finds counts. But one shell's text is often nonsense to the other, so a reader that is only at a
//! loss counts just if there is evidence for its shell.

use std::sync::LazyLock;

use regex_lite::Regex;
use shellgate::{Denial, Policy, Shell};

use super::Action;

#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Known(Shell),
    Hidden,
}

/// The system's own shell, and the other.
const SHELLS: [Shell; 2] = if cfg!(windows) {
    [Shell::PowerShell, Shell::Bash]
} else {
    [Shell::Bash, Shell::PowerShell]
};

/// The causes with which a reader meets the other shell's everyday text.
const DOUBTS: [&str; 4] = [
    "unreadable-syntax",
    "computed-program",
    "computed-inline-call",
    "unknown-option",
];

/// What PowerShell's text seldom has, and above all the ways in which bash computes a command.
const BASH: &str = r#"(?x)
    (^|[\n;&|(]|\{\s) [\ \t]* (
        \w+\+?= | "?(\$\(|`\w|\$_\b\s*($|[^.\s-]))
        | (alias|declare|do|done|eval|exec|export|fi|local|printf|read|set|source|then|trap) ([\ \t;]|$)
    )
    | \$[{'@*0-9] | << | /dev/ | \ \\\n | \w\{[^\s}]*(,|\.\.)"#;

/// The same the other way round.
const POWERSHELL: &str = r#"(?xi)
    (^|[\n;|({]) [\ \t]* (
        (add|clear|compare|convert\w*|copy|enter|export|foreach|format|get|import|invoke|join|measure
            |move|new|out|read|register|remove|rename|resolve|select|set|sort|split|start|stop|test
            |update|where|write)-[a-z]+ ([\s;|)}]|$)
        | (icm|iex|param|sal|saps|start) [\ \t(]
        | (for|foreach|if|switch|while) \ ?\(\$
        | function\ \w+-\w
        | \$[\w:.]+ ([\ \t]*[-+]?=|\[|\.\w+\()
        | \[[\w.]+\] (::|\$|\.)
        | [&.] [\ \t]* [($'"{]
        | @[({'"]
    )
    | \$env:"#;

/// A shell that is `named` is believed. The other still gets to point out a plain call.
pub(super) fn run(dialect: Dialect, named: Option<&str>, command: String) -> Vec<Action> {
    match (dialect, named.and_then(shell_named)) {
        (Dialect::Known(shell), _) => vec![Action::Command(shell, command)],
        (_, Some(shell)) => vec![
            Action::Command(shell, command.clone()),
            Action::Guess(other(shell), command),
        ],
        (_, None) => Vec::from(SHELLS.map(|it| Action::Perhaps(it, command.clone()))),
    }
}

/// The shell that a program's path or a language's name stands for.
pub(super) fn shell_named(name: &str) -> Option<Shell> {
    let name = name.rsplit(['/', '\\']).next()?.to_lowercase();
    match name.trim_end_matches(".exe") {
        "bash" | "dash" | "sh" | "zsh" => Some(Shell::Bash),
        "powershell" | "pwsh" => Some(Shell::PowerShell),
        _ => None,
    }
}

fn other(shell: Shell) -> Shell {
    if shell == Shell::Bash {
        Shell::PowerShell
    } else {
        Shell::Bash
    }
}

/// Whether a denial of the text as this shell would read it stops the call.
pub(super) fn counts(shell: Shell, text: &str, denial: &Denial, policy: &Policy) -> bool {
    if !DOUBTS.contains(&denial.cause_id) {
        return true;
    }
    // PowerShell refuses the whole of a text that has this operator, as each here-document does.
    let is_refused = shell == Shell::PowerShell
        && denial.cause_id == "unreadable-syntax"
        && denial.span.clone().and_then(|it| text.get(it)) == Some("<");
    if is_refused && may_be_for(Shell::Bash, text) {
        return false;
    }
    may_be_for(shell, text) || policy.programs().any(|it| seems_to_call(text, it))
}

/// It holds for at least one shell, so every text gets a full reading.
fn may_be_for(shell: Shell, text: &str) -> bool {
    has_marks(shell, text).unwrap_or(true)
        || (SHELLS.first() == Some(&shell) && has_marks(other(shell), text) != Some(true))
}

fn has_marks(shell: Shell, text: &str) -> Option<bool> {
    static MARKS: [LazyLock<Option<Regex>>; 2] = [
        LazyLock::new(|| Regex::new(BASH).ok()),
        LazyLock::new(|| Regex::new(POWERSHELL).ok()),
    ];
    let marks = MARKS.get(usize::from(shell != Shell::Bash))?;
    Some(marks.as_ref()?.is_match(text))
}

/// A reader that is at a loss may have missed a call. This finds the program's name where a command
/// could begin, or wherever quoting has broken it up.
fn seems_to_call(text: &str, program: &str) -> bool {
    let text = text.to_lowercase();
    let bare = text.replace(['\\', '\'', '"', '`'], "");
    let mut commands = bare.split(['\n', ';', '&', '|', '(', '{']);
    let begins = |it: &str| {
        it.trim_start()
            .split_once(' ')
            .is_some_and(|it| it.0 == program)
    };
    bare.matches(program).count() > text.matches(program).count() || commands.any(begins)
}
