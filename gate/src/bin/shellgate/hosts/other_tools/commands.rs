//! Finds the commands and the code among the fields of an unknown tool.

use serde_json::Value;
use shellgate::Shell;

use super::{Fields, Name, quoted, words};
use crate::hosts::Action;
use crate::hosts::dialects::{self, Dialect};

/// How the names of the fields end that hold a command in any tool, and those that hold several.
const COMMAND: &str =
    "command cmd cmdline commandline command_line command_string command_text argv
    bash_code bash_script shell_code shell_script powershell_script";
const COMMANDS: &str = "commands cmds";

/// The fields that name a program, and those that hold its arguments.
const PROGRAM: &str = "program executable exe binary bin";
pub(super) const ARGUMENTS: &str = "args arguments argv";

/// Words in the name of a tool that runs what it is given, and of one that gives it to a shell.
const RUNNING: &str = "eval exec execute run spawn";
const SHELL: &str = "bash sh zsh shell shellscript powershell pwsh terminal tmux pty ssh
    to_process with_process process_input";

/// The fields that hold code, those that hold what is typed, and those that name the language.
const CODE: &str = "code script source";
const TYPED: &str = "input text keys chars line data";
const LANGUAGE: &str = "language lang shell interpreter runtime";

/// The other languages that the gate reads, and the words that run a program in each.
const INTERPRETERS: [(&str, &str); 4] = [
    ("python python3 py", "python3 -c"),
    ("javascript js node nodejs", "node -e"),
    ("ruby", "ruby -e"),
    ("perl", "perl -e"),
];

pub(super) fn actions(tool: &Name, fields: &Fields<'_>, is_top: bool) -> Vec<Action> {
    let language = fields.texts(LANGUAGE).into_iter().next();
    let (runs, is_shell) = (tool.has(RUNNING), tool.has(SHELL));
    let mut actions = Vec::new();
    let mut texts = Vec::new();
    for (name, value) in &fields.0 {
        let list = words(value);
        let is_spaced = list.first().is_some_and(|it| it.contains(' '));
        if name.ends_in(COMMANDS) || (name.ends_in(COMMAND) && value.is_array() && is_spaced) {
            // They may share a shell, or else be the words of one command.
            if list.len() > 1 {
                texts.push(list.join("\n"));
                actions.push(Action::Guess(Shell::Bash, quoted(&list)));
            }
            texts.extend(list);
        }
    }
    for line in lines(fields, runs || is_shell) {
        match line {
            Line::Text(text) => texts.push(text),
            Line::Words(text) => {
                actions.extend(surrounded(&text, fields));
                actions.push(Action::Command(Shell::Bash, text));
            }
        }
    }
    // Deep in the input of a tool that runs nothing, code is part of a document.
    let named = language
        .as_deref()
        .filter(|_| runs || is_shell || is_top)
        .map(Name::new);
    let speaker = named.as_ref().unwrap_or(tool);
    let interpreter = INTERPRETERS.iter().find(|it| speaker.has(it.0));
    if let Some((_, start)) = interpreter.filter(|_| runs || is_shell) {
        let inline = |it| Action::Guess(Shell::Bash, format!("{start} {}", quoted(&[it])));
        actions.extend(fields.texts(CODE).into_iter().map(inline));
    } else if speaker.has(SHELL) {
        texts.extend(fields.texts(CODE));
        texts.extend(fields.named(TYPED).map(|it| words(it).join(" ")));
    } else if runs && named.is_none() {
        let guess = |it| Action::Guess(Shell::Bash, it);
        actions.extend(fields.texts(CODE).into_iter().map(guess));
    }
    // A tool need not heed a field, so only its own name settles the dialect.
    let shell = tool
        .words()
        .filter(|it| dialects::shell_named(it).is_some())
        .last();
    for text in texts.into_iter().filter(|it| !it.is_empty()) {
        actions.extend(surrounded(&text, fields));
        let asked_for = language.as_deref().and_then(dialects::shell_named);
        actions.extend(asked_for.map(|it| Action::Command(it, text.clone())));
        actions.extend(dialects::run(Dialect::Hidden, shell, text));
    }
    actions
}

enum Line {
    /// For a shell that is not known.
    Text(String),
    /// Put together here, for bash.
    Words(String),
}

/// Each single command, with the arguments that stand beside it.
fn lines(fields: &Fields<'_>, runs: bool) -> Vec<Line> {
    let is_start = |name: &Name| name.ends_in(COMMAND) && !name.is(ARGUMENTS);
    let rest = fields.named(ARGUMENTS).find(|it| !words(it).is_empty());
    let starts = fields.0.iter().filter(|(name, value)| {
        (is_start(name) || (name.is(PROGRAM) && (runs || rest.is_some())))
            && words(value)
                .first()
                .is_some_and(|it| !(value.is_array() && it.contains(' ')))
    });
    let line = |(name, value): &(Name, &Value)| {
        let start = if name.is(PROGRAM) {
            quoted(&words(value))
        } else {
            spelled(value)
        };
        match rest {
            None if value.is_string() && !name.is(PROGRAM) => Line::Text(start),
            None => Line::Words(start),
            Some(rest) => Line::Words(format!("{start} {}", spelled(rest))),
        }
    };
    let mut lines: Vec<Line> = starts.map(line).collect();
    if lines.is_empty() {
        let alone = fields.named(if runs { ARGUMENTS } else { "argv" });
        lines.extend(
            alone
                .filter(|it| it.is_array())
                .map(|it| Line::Words(spelled(it))),
        );
    }
    lines
}

/// Text as it is, and a list as words. Some servers join a list for a shell, so an operator stays one.
pub(super) fn spelled(value: &Value) -> String {
    let word = |word: String| {
        if value.is_string() || ["&&", "||", "|"].contains(&word.as_str()) {
            word
        } else {
            quoted(&[word])
        }
    };
    words(value)
        .into_iter()
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The command with the input and the variables that the tool gives it, if there are any.
fn surrounded(command: &str, fields: &Fields<'_>) -> Option<Action> {
    let variables = fields
        .named("env environment")
        .filter_map(Value::as_object)
        .flatten();
    let export = |(name, value)| {
        format!(
            "export {}\n",
            quoted(&[format!("{name}={}", words(value).concat())])
        )
    };
    let feed = |it| format!("printf %s {} | ", quoted(&[it]));
    let input = fields.texts("stdin input").into_iter().take(1).map(feed);
    let before: String = variables.map(export).chain(input).collect();
    (!before.is_empty()).then(|| Action::Guess(Shell::Bash, format!("{before}{{ {command}\n}}")))
}
