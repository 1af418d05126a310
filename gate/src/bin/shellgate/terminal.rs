//! Output that several commands share.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::Value;
use shellgate::Shell;

/// How many different commands stand for a group.
const MAX_EXAMPLES: usize = 3;

/// `text` must be safe to print. A warning that cannot be written changes no result.
pub(crate) fn warn(text: &str) {
    _ = writeln!(io::stderr(), "shellgate: {text}");
}

pub(crate) fn shell_name(shell: Shell) -> &'static str {
    match shell {
        Shell::PowerShell => "powershell",
        _ => "bash",
    }
}

/// A number with its noun, as in "1 call" and "2 calls".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The most frequent of a group's commands, which must be safe to print.
pub(crate) fn examples(
    commands: impl Iterator<Item = String>,
    indent: &str,
    output: &mut impl Write,
) -> io::Result<()> {
    let mut counts = BTreeMap::new();
    for (index, command) in commands.enumerate() {
        counts.entry(command).or_insert((0, index)).0 += 1;
    }
    let mut counts: Vec<(String, (usize, usize))> = counts.into_iter().collect();
    counts.sort_by_key(|(_, (count, first))| (Reverse(*count), *first));
    for (command, (count, _)) in counts.iter().take(MAX_EXAMPLES) {
        match count {
            1 => writeln!(output, "{indent}{command}")?,
            _ => writeln!(output, "{indent}{command}  ({count} times)")?,
        }
    }
    match counts.iter().skip(MAX_EXAMPLES).map(|(_, it)| it.0).sum() {
        0_usize => Ok(()),
        hidden => writeln!(output, "{indent}and {hidden} more"),
    }
}

/// JSON need not escape the controls above U+007E, but a terminal obeys them.
pub(crate) fn without_controls(json: &Value) -> String {
    let mut text = String::new();
    for character in json.to_string().chars() {
        match character {
            '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                text.extend(format!("\\u{:04x}", u32::from(character)).chars());
            }
            _ => text.push(character),
        }
    }
    text
}
