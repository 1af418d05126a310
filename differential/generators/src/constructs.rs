//! Tells which constructs a case shows, and puts a call inside each of them alone.

use std::sync::LazyLock;

use regex_lite::Regex;
use shellgate_cases::{Case, Shell};

use crate::call::Call;
use crate::expand;
use crate::grammar::{self, GRAMMAR, Template};

const TABLE: &str = include_str!("../grammar/constructs.txt");

/// Stands for the call's program in the text that a sign is looked for in.
const PROGRAM_MARK: &str = "℗";

static CONSTRUCTS: LazyLock<Result<Vec<Construct>, String>> = LazyLock::new(|| read(TABLE));

struct Construct {
    shell: Shell,
    name: &'static str,
    sign: Regex,
    probe: Template,
}

/// "the plain call", then each construct that `case` shows, the most specific first. Each comes
/// with a probe: a case that makes `call`, a program and its arguments, through that construct
/// alone. A construct with several forms may come once for each.
#[must_use]
pub fn constructs(case: &Case, call: &[String]) -> Vec<(&'static str, Case)> {
    let text = marked(case, call.first().map_or("", String::as_str));
    probes_where(case.shell, call, |it| it.sign.is_match(&text))
}

/// Like [`constructs`], for every construct of the shell.
#[must_use]
pub fn probes(shell: Shell, call: &[String]) -> Vec<(&'static str, Case)> {
    probes_where(shell, call, |_| true)
}

fn probes_where(
    shell: Shell,
    call: &[String],
    is_wanted: impl Fn(&Construct) -> bool,
) -> Vec<(&'static str, Case)> {
    let Some((program, words)) = call.split_first() else {
        return Vec::new();
    };
    let call = Call {
        program: program.clone(),
        words: words.to_vec(),
    };
    (CONSTRUCTS.iter().flatten())
        .filter(|it| it.shell == shell && is_wanted(it))
        .filter_map(|it| Some((it.name, expand::plainest(shell, &it.probe, &call)?)))
        .collect()
}

/// The command, and a line for each file's path, with a mark wherever `program` is a whole word.
/// What a file holds is left out, since for most hooks the file is what hides the call.
fn marked(case: &Case, program: &str) -> String {
    let mut text = String::new();
    let mut rest = case.command.as_str();
    while let Some((before, after)) = rest.split_once(program).filter(|_| !program.is_empty()) {
        text.push_str(before);
        let is_part = text.ends_with(|it: char| it.is_ascii_alphanumeric() || it == '.')
            || after.starts_with(|it: char| it.is_ascii_alphanumeric() || it == '-');
        text.push_str(if is_part { program } else { PROGRAM_MARK });
        rest = after;
    }
    text.push_str(rest);
    text.extend(case.files.keys().flat_map(|path| ["⟪", path, "⟫"]));
    text
}

fn read(table: &'static str) -> Result<Vec<Construct>, String> {
    let mut constructs = Vec::new();
    for line in (table.lines()).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        constructs.extend(row(line).ok_or_else(|| format!("malformed construct: {line}"))?);
    }
    Ok(constructs)
}

fn row(line: &'static str) -> Option<Vec<Construct>> {
    let columns: Vec<&str> = line.split('│').map(str::trim).collect();
    let [shells, name, sign, probe] = columns.try_into().ok()?;
    let shells: &[Shell] = match shells {
        "bash" => &[Shell::Bash],
        "pwsh" => &[Shell::PowerShell],
        "both" => &Shell::ALL,
        _ => return None,
    };
    let (grammar, sign) = (GRAMMAR.as_ref().ok()?, Regex::new(sign).ok()?);
    let construct = |&shell| {
        let quote = match shell {
            Shell::Bash => "«single:",
            Shell::PowerShell => "«verbatim:",
        };
        Some(Construct {
            shell,
            name,
            sign: sign.clone(),
            probe: grammar.line(grammar::scope(shell), &probe.replace("«quote:", quote))?,
        })
    };
    shells.iter().map(construct).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_probe_shows_its_own_construct() {
        let call = ["git", "push", "-f"].map(str::to_owned);
        for shell in Shell::ALL {
            let unseen: Vec<_> = (probes(shell, &call).into_iter())
                .filter(|probe| !constructs(&probe.1, &call).contains(probe))
                .collect();
            assert_eq!(unseen, []);
        }
        let rows = CONSTRUCTS.as_ref().unwrap().len();
        assert_eq!(Shell::ALL.map(|it| probes(it, &call)).concat().len(), rows);
    }
}
