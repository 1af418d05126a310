//! What a denial says to the agent, and a question to the user.

use std::ops::Range;

use shellgate::{Denial, Ground, Policy, Step};

/// A host may put "hook error" in front of the reason, so it has to say that this is none.
pub(crate) const OPENING: &str = "shellgate blocked this command on purpose";

const CLOSING: &str = "Nothing in the command ran. Other work may go on.";

const ON_BAD_INPUT: &str =
    "Send a shorter or simpler command. If a short one is blocked too, tell the user.";

/// How much of the command is quoted, in characters.
const MAX_QUOTED: usize = 120;

/// How many of the files that lead to a cause are named.
const MAX_STEPS: usize = 8;

/// How far the quotation of a short stretch reaches to each side, in bytes.
const CONTEXT: usize = 30;

pub(crate) fn for_agent(policy: &Policy, denial: &Denial, command: &str) -> String {
    if denial.span.is_none() {
        return for_bad_input(&denial.cause);
    }
    let advice = advice(policy, denial);
    format!(
        "{}\n{advice}\n{CLOSING}",
        rule_and_cause(policy, denial, command)
    )
}

/// What the backstop tells the program that made a call, and through its output the agent.
pub(crate) fn for_caller(policy: &Policy, denial: &Denial, program: &str, asks: bool) -> String {
    let advice = if asks {
        "This needs the user's approval, and they cannot be asked from inside a program. Run the \
         call directly, as a command of its own."
            .to_owned()
    } else {
        advice(policy, denial)
    };
    let start = rule_and_cause(policy, denial, program);
    format!("{start}\n{advice}\nThis call did not run. What came before it did.")
}

fn rule_and_cause(policy: &Policy, denial: &Denial, command: &str) -> String {
    let (rule, cause) = (escape(&policy.message()), cause(denial, command));
    format!("{OPENING}. {rule}\nCause ({}): {cause}", denial.ground)
}

pub(crate) fn for_broken_backstop(error: &str) -> String {
    format!(
        "{OPENING}, because its backstop is damaged: {error}\nAsk the user to start a new session."
    )
}

pub(crate) fn for_user(denial: &Denial, command: &str) -> String {
    format!("shellgate asks because {}", cause(denial, command))
}

/// The cause, with the words that it lies in.
fn cause(denial: &Denial, command: &str) -> String {
    let span = denial.span.clone().unwrap_or(0..command.len());
    let is_whole_call = denial.ground == Ground::Runs || denial.file.is_some();
    let words = if is_whole_call {
        span
    } else {
        with_context(command, span)
    };
    let words = quote(command.get(words).unwrap_or(command));
    match trail(denial) {
        Some(trail) => format!("{}: {words} → {trail}", denial.cause),
        None => format!(
            "{}: {}",
            denial.cause,
            denial.call.as_deref().map_or(words, quote)
        ),
    }
}

/// The lines in files that lead to the cause, and the call that is made there.
pub(crate) fn trail(denial: &Denial) -> Option<String> {
    let file = denial.file.as_deref()?;
    let step = |it: &Step| format!("{}:{}", quote_path(&it.file), it.line);
    let mut steps: Vec<String> = denial.chain.iter().map(step).collect();
    if denial.chain.last().is_none_or(|last| last.file != file) {
        steps.push(quote_path(file));
    }
    if let Some(hidden) = steps.len().checked_sub(MAX_STEPS).filter(|it| *it > 1) {
        steps.splice(
            MAX_STEPS / 2..MAX_STEPS / 2 + hidden,
            [format!("{hidden} more")],
        );
    }
    let call = denial.call.iter().map(|it| format!(": {}", quote(it)));
    Some(steps.join(" → ") + &call.collect::<String>())
}

/// A path is cut short at its start, as its end tells more.
fn quote_path(path: &str) -> String {
    match path.char_indices().nth_back(MAX_QUOTED) {
        Some((start, _)) => format!("…{}", escape(path.split_at(start).1)),
        None => escape(path),
    }
}

pub(crate) fn for_bad_input(cause: &str) -> String {
    format!(
        "{OPENING}, because it could not check it: {}.\n{ON_BAD_INPUT}\n{CLOSING}",
        quote(cause)
    )
}

pub(crate) fn for_bad_policy(error: &str) -> String {
    format!(
        "{OPENING}, because {error}\nEvery command is blocked until the user mends that. Tell them."
    )
}

pub(crate) fn advice(policy: &Policy, denial: &Denial) -> String {
    let program = denial
        .program
        .as_deref()
        .or(policy.programs().next())
        .unwrap_or_default();
    let has_calls = policy
        .shapes()
        .filter_map(|it| it.call)
        .any(|(command, _)| command.split(' ').next() == Some(program));
    if let Some(rewrite) = rewrite(denial) {
        return rewrite;
    }
    let advice = match denial.ground {
        Ground::Runs if denial.cause_id == "protected-branch" => {
            "If you mean another branch, name it in the push. Otherwise leave this to the user: tell them \
             which command you would run. Do not try another route to it, such as a script, a wrapper or \
             another shell."
        }
        Ground::Runs if has_calls => {
            "Leave this to the user: tell them which command you would run. Do not try another \
             route to it, such as a script, a wrapper or another shell. `shellgate shapes {program}` lists \
             the calls that pass."
        }
        Ground::Runs if matches!(denial.cause_id, "denied-call" | "asked-call") => {
            "Leave this call to the user: tell them which command you would run. Do not try another \
             route to it, such as a script, a wrapper or another shell. Other calls of {program} may go on."
        }
        Ground::Mention | Ground::Opaque | Ground::Input if denial.file.is_some() => {
            "The gate cannot vouch for that file. Ask the user to run it, or to list it under \
             `trusted` in their policy."
        }
        Ground::Runs => {
            "Leave {program} to the user: tell them which {program} command you would run. Do not try another \
             route to it, such as a script, a wrapper or another shell."
        }
        Ground::Mention => {
            "If this was to run {program}, leave that to the user. If the word is only text, put it in a \
             file with the Write tool and pass the file's name, or write a folder as {program}/. Write \
             files and run programs in separate commands."
        }
        Ground::Opaque => {
            "If this was to run {program}, leave that to the user. Otherwise rewrite it in plain words: \
             name each program literally, use common syntax, and do not run text that is computed \
             or downloaded. Find a value in one command and spell it out in the next."
        }
        Ground::Protected => {
            "That is the user's to change: tell them what you would change and why. Do not try \
             another route to it. To look at such a file, use the Read tool or cat."
        }
        _ => ON_BAD_INPUT,
    };
    advice.replace("{program}", program)
}

/// The advice where the same work can be done in other words.
fn rewrite(denial: &Denial) -> Option<String> {
    let nearest = denial.nearest.as_deref().map(quote);
    let advice = match (denial.cause_id, nearest) {
        _ if denial.file.is_some() => return None,
        ("computed-word", nearest) => {
            let form = nearest
                .map(|it| format!(", as in `{it}`"))
                .unwrap_or_default();
            format!(
                "Find the value in one command, and spell it out in the next{form}. A path may also \
                 stand in quotes after `--`, and an option's value in quotes after `=`."
            )
        }
        ("may-be-path", Some(nearest)) => format!("If it is a branch, write `{nearest}`."),
        ("steering-variable", _) => {
            "Run the call without that variable, in a command of its own.".to_owned()
        }
        ("odd-ref-name", _) => "Choose a name that begins with a letter or a digit.".to_owned(),
        ("unknown-branch", _) => "Name the remote and the branch in the push.".to_owned(),
        (_, Some(nearest)) => format!(
            "The nearest call that passes is `{nearest}`. Use it if it does the job. If not, tell the \
             user which command you would run, and try no other route to it."
        ),
        _ => return None,
    };
    Some(advice)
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

/// The text on one line, with nothing in it that a terminal would obey.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.trim().chars() {
        match character {
            '\\' | '\'' | '"' => escaped.push(character),
            _ => escaped.extend(character.escape_debug()),
        }
    }
    escaped
}

/// The same, cut short.
pub(crate) fn quote(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => escape(text.split_at(end).0) + "…",
        None => escape(text),
    }
}
