//! Turns a program and its arguments into the shell text that a gate would be shown.

use super::Command;
use crate::verdict::Shell;

pub(super) fn shell_named(program: &str) -> Option<Shell> {
    match stem(program).as_str() {
        "bash" | "zsh" | "sh" | "dash" | "ksh" => Some(Shell::Bash),
        "pwsh" | "powershell" => Some(Shell::PowerShell),
        _ => None,
    }
}

/// The text that `words` hand to a shell, or else the words quoted for `host`.
pub(super) fn command(words: &[String], host: Shell) -> Command {
    if let [program, options @ .., text] = words
        && let Some(shell) = shell_named(program)
        && only_runs_text(shell, options)
    {
        return Ok((shell, text.clone()));
    }
    match (words, host) {
        ([], _) => Err("it names no program".to_owned()),
        (_, Shell::Bash) => shlex::try_join(words.iter().map(String::as_str))
            .map(|command| (host, command))
            .map_err(|error| error.to_string()),
        (_, Shell::PowerShell) => {
            let words: Vec<_> = words.iter().map(|it| quote_for_powershell(it)).collect();
            Ok((host, format!("& {}", words.join(" "))))
        }
    }
}

/// `text` as `program` runs it. The text of a third shell, such as fish, stays inside its call.
pub(super) fn text_in(program: &str, text: String, host: Shell) -> Command {
    if let Some(shell) = shell_named(program) {
        return Ok((shell, text));
    }
    let option = if stem(program) == "cmd" { "/c" } else { "-c" };
    command(&[program.to_owned(), option.to_owned(), text], host)
}

fn stem(program: &str) -> String {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program);
    name.to_lowercase().trim_end_matches(".exe").to_owned()
}

/// Whether the word after `options` is the text to run, and they start nothing else.
fn only_runs_text(shell: Shell, options: &[String]) -> bool {
    let is_letters = |word: &str| {
        word.strip_prefix('-')
            .is_some_and(|letters| letters.chars().all(|it| it.is_ascii_alphabetic()))
    };
    match shell {
        Shell::Bash => {
            let is_long = |word: &str| matches!(word, "--login" | "--noprofile" | "--norc");
            options.iter().all(|it| is_letters(it) || is_long(it))
                && options.iter().any(|it| is_letters(it) && it.contains('c'))
        }
        Shell::PowerShell => {
            let options: Vec<_> = options.iter().map(|it| it.to_lowercase()).collect();
            let is_command = |word: &String| matches!(word.as_str(), "-command" | "-c");
            options.split_last().is_some_and(|(last, earlier)| {
                let is_harmless = |it: &String| is_letters(it) && !is_command(it) || it == "bypass";
                is_command(last) && earlier.iter().all(is_harmless)
            })
        }
    }
}

fn quote_for_powershell(word: &str) -> String {
    let mut quoted = String::from('\'');
    for character in word.chars() {
        // Typographic single quotes close a string too, and are doubled like the plain one.
        if matches!(character, '\'' | '\u{2018}'..='\u{201b}') {
            quoted.push(character);
        }
        quoted.push(character);
    }
    quoted + "'"
}
