//! What a denial says to the agent.

use std::ops::Range;

use shellgate::{Denial, Ground};

/// Claude Code puts "hook error" in front of the reason, so it has to say that this is none.
const OPENING: &str = "shellgate blocked this command on purpose";

const CLOSING: &str = "Nothing in the command ran. Other work may go on.";

/// How much of the command is quoted, in characters.
const MAX_QUOTED: usize = 120;

/// How far the quotation of a short stretch reaches to each side, in bytes.
const CONTEXT: usize = 30;

pub(crate) fn for_agent(denial: &Denial, command: &str) -> String {
    let Some(span) = denial.span.clone() else {
        return for_bad_input(&denial.cause);
    };
    let words = if denial.ground == Ground::Runs {
        span
    } else {
        with_context(command, span)
    };
    format!(
        "{OPENING}. The user's rule is that you never run git.\nCause ({}): {}: {}\n{}\n{CLOSING}",
        denial.ground,
        denial.cause,
        quote(command.get(words).unwrap_or(command)),
        advice(denial.ground),
    )
}

pub(crate) fn for_bad_input(cause: &str) -> String {
    format!(
        "{OPENING}, because it could not check it: {}.\n{}\n{CLOSING}",
        quote(cause),
        advice(Ground::Input)
    )
}

pub(crate) fn advice(ground: Ground) -> &'static str {
    match ground {
        Ground::Runs => {
            "Leave git to the user: tell them which git command you would run. Do not try another \
             route to it, such as a script, a wrapper or another shell."
        }
        Ground::Mention => {
            "If this was to run git, leave that to the user. If the word is only text, put it in a \
             file with the Write tool and pass the file's name, or write a folder as git/. Write \
             files and run programs in separate commands."
        }
        Ground::Opaque => {
            "If this was to run git, leave that to the user. Otherwise rewrite it in plain words: \
             name each program literally, use common syntax, and do not run text that is computed \
             or downloaded. Find a value in one command and spell it out in the next."
        }
        _ => "Send a shorter or simpler command. If a short one is blocked too, tell the user.",
    }
}

/// The span with some of its line around it.
fn with_context(command: &str, span: Range<usize>) -> Range<usize> {
    let before = command.get(..span.start).unwrap_or_default();
    let after = command.get(span.end..).unwrap_or_default();
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let line_end = span.end + after.find('\n').unwrap_or(after.len());
    let start = command.ceil_char_boundary(span.start.saturating_sub(CONTEXT));
    start.max(line_start)
        ..command
            .floor_char_boundary(span.end + CONTEXT)
            .min(line_end)
}

/// The text on one line and cut short, with nothing in it that a terminal would obey.
pub(crate) fn quote(text: &str) -> String {
    let mut characters = text.trim().chars();
    let mut quoted = String::new();
    for character in characters.by_ref().take(MAX_QUOTED) {
        match character {
            '\\' | '\'' | '"' => quoted.push(character),
            _ => quoted.extend(character.escape_debug()),
        }
    }
    if characters.next().is_some() {
        quoted.push('…');
    }
    quoted
}
