//! PowerShell, cmd and wsl as programs, and cmd's own launching commands.

use super::{Action, Content, Evaluator, Invocation, Plan, Source, ordinary};
use crate::cause::Cause;
use crate::names::Names;
use crate::syntax::{Dialect, split_command_line};
use crate::text::{Hole, Text};
use base64::Engine;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Switch {
    Flag,
    /// It goes on to read its input.
    Stays,
    Valued,
    Folder,
    Query,
    Command,
    CommandWithArgs,
    Encoded,
    File,
}

/// Each switch with its shortest abbreviation, in the order in which PowerShell tries them.
const SWITCHES: &[(&str, &str, Switch)] = &[
    ("version", "v", Switch::Query),
    ("help", "h", Switch::Query),
    ("?", "?", Switch::Query),
    ("login", "l", Switch::Flag),
    ("noprofile", "nop", Switch::Flag),
    ("noprofileloadtime", "noprofileloadtime", Switch::Flag),
    ("noexit", "noe", Switch::Stays),
    ("interactive", "i", Switch::Stays),
    ("configurationname", "config", Switch::Valued),
    ("custompipename", "cus", Switch::Valued),
    ("settingsfile", "settings", Switch::Valued),
    ("nologo", "nol", Switch::Flag),
    ("noninteractive", "noni", Switch::Flag),
    (
        "commandwithargs",
        "commandwithargs",
        Switch::CommandWithArgs,
    ),
    ("cwa", "cwa", Switch::CommandWithArgs),
    ("command", "c", Switch::Command),
    ("windowstyle", "w", Switch::Valued),
    ("file", "f", Switch::File),
    ("outputformat", "o", Switch::Valued),
    ("of", "of", Switch::Valued),
    ("inputformat", "inp", Switch::Valued),
    ("if", "if", Switch::Valued),
    ("executionpolicy", "ex", Switch::Valued),
    ("ep", "ep", Switch::Valued),
    ("encodedcommand", "e", Switch::Encoded),
    ("ec", "ec", Switch::Encoded),
    ("sta", "sta", Switch::Flag),
    ("mta", "mta", Switch::Flag),
    ("workingdirectory", "wo", Switch::Folder),
    ("wd", "wd", Switch::Folder),
];

/// `None` if the word is no switch, but the script or the start of the command.
fn switch(word: &str) -> Result<Option<Switch>, Cause> {
    let word = word.trim();
    let name = word
        .trim_start_matches(['-', '/', '\u{2013}', '\u{2014}', '\u{2015}'])
        .to_lowercase();
    if name.len() == word.len() || name.is_empty() {
        return Ok(None);
    }
    let row = SWITCHES
        .iter()
        .find(|(full, shortest, _)| full.starts_with(&name) && name.starts_with(shortest));
    match row {
        Some(&(.., switch)) => Ok(Some(switch)),
        None if word.starts_with('/') && name.contains(['/', '.']) => Ok(None),
        None => Err(Cause::UnknownOption),
    }
}

pub(super) fn powershell(call: &Invocation<'_>, evaluator: Evaluator) -> Plan {
    let (mut actions, mut folders) = (Vec::new(), Vec::new());
    let (mut rest, mut stays) = (call.arguments, false);
    // Windows PowerShell takes a bare word for the start of a command, and PowerShell 7 for a file.
    let mut mode = if call.program.name == "powershell" {
        Switch::Command
    } else {
        Switch::File
    };
    while let Some(found) = rest
        .first()
        .map(|word| switch(word.as_str()))
        .transpose()?
        .flatten()
    {
        rest.split_off_first();
        match found {
            Switch::Flag => {}
            Switch::Stays => stays = true,
            Switch::Query if rest.is_empty() => return Ok(vec![Action::Print(Content::Unknown)]),
            // To Windows PowerShell, `-Version` takes a value.
            Switch::Valued | Switch::Folder | Switch::Query => {
                let value = rest.split_off_first();
                if value.is_some_and(|value| value.has(Hole::Words)) {
                    return Err(Cause::UnknownWordCount);
                }
                folders.extend(value.filter(|_| found == Switch::Folder).cloned());
            }
            Switch::Encoded => {
                let code = rest
                    .split_off_first()
                    .and_then(decode)
                    .ok_or(Cause::UndecodableCommand)?;
                actions.push(Action::evaluate(evaluator, Source::Inline(code), &[]));
            }
            _ => {
                mode = found;
                break;
            }
        }
    }
    actions.extend(stays.then(|| Action::evaluate(evaluator, Source::Input, &[])));
    let has_code = !actions.is_empty();
    actions.insert(0, Action::Settings(folders));
    let (source, arguments) = match (mode, rest.split_first()) {
        (_, None) if has_code => return Ok(actions),
        (_, None) => (Source::Input, rest),
        (_, Some((only, []))) if only.as_str() == "-" => (Source::Input, &[][..]),
        // The block was judged where it stands.
        (_, Some((first, _))) if first.as_str().starts_with(Hole::Block.marker()) => {
            return Ok([
                actions,
                vec![Action::Keep(rest.to_vec()), Action::Print(Content::Unknown)],
            ]
            .concat());
        }
        (Switch::Command, _) => (Source::Inline(Text::join(rest, " ")), &[][..]),
        (Switch::CommandWithArgs, Some((code, arguments))) => {
            (Source::Inline(code.clone()), arguments)
        }
        (_, Some((file, [_, ..])))
            if file.has_unknown_start() && !file.as_str().contains(['/', '\\']) =>
        {
            return Err(Cause::UnknownOption);
        }
        (_, Some((file, arguments))) => (Source::File(file.clone()), arguments),
    };
    actions.push(Action::evaluate(evaluator, source, arguments));
    Ok(actions)
}

/// Base64 of UTF-16, low byte first.
fn decode(encoded: &Text) -> Option<Text> {
    let bytes = base64::engine::general_purpose::STANDARD
        .decode(encoded.as_str())
        .ok()?;
    let (pairs, []) = bytes.as_chunks() else {
        return None;
    };
    let mut code = Text::default();
    for (index, character) in
        char::decode_utf16(pairs.iter().copied().map(u16::from_le_bytes)).enumerate()
    {
        code.push(character.ok()?, encoded.origin(index * 8 / 3));
    }
    Some(code)
}

pub(super) fn cmd(call: &Invocation<'_>, evaluator: Evaluator) -> Plan {
    let line = Text::join(call.arguments, " ");
    let lower = line.as_str().to_ascii_lowercase();
    let Some(at) = ["/c", "/k", "/r"]
        .iter()
        .filter_map(|switch| lower.find(switch))
        .min()
    else {
        let source = if line.is_known() {
            Source::Input
        } else {
            Source::Inline(line)
        };
        return Ok(vec![Action::evaluate(evaluator, source, &[])]);
    };
    if !line.slice(0..at).is_known() {
        return Ok(vec![Action::Opaque(Cause::UnknownOption)]);
    }
    let mut actions = cmd_scripts(&line.tail(at + 2));
    // The caller's quotes around single arguments are gone by now. Most callers put them back where
    // there is a blank, but cmd itself hands on any, and they may move where a command begins.
    let is_whole = |last: &Text| last.len() + at + "/c ".len() >= line.len();
    let quoted = quote_all(call.arguments, '"');
    if !call.arguments.last().is_some_and(is_whole)
        && quoted != line
        && quoted.slice(0..at + 2) == line.slice(0..at + 2)
    {
        actions.extend(cmd_scripts(&quoted.tail(at + 2)).pop());
    }
    if call.dialect == Dialect::Cmd {
        actions.push(Action::Doubt(call.arguments.to_vec()));
    }
    if lower.get(at..at + 2) == Some("/k") {
        actions.push(Action::evaluate(evaluator, Source::Input, &[]));
    }
    Ok(actions)
}

/// What cmd may make of the text after `/c`. The last is the likelier.
fn cmd_scripts(after: &Text) -> Vec<Action> {
    let code = after.tail(after.len() - after.as_str().trim_start().len());
    // cmd may drop the first and the last quote.
    let last = code.as_str().rfind('"');
    let bare = last
        .filter(|&last| last > 0 && code.as_str().starts_with('"'))
        .map(|last| Text::join(&[code.slice(1..last), code.tail(last + 1)], ""));
    let scripts = [code].into_iter().chain(bare);
    scripts.map(|it| Action::script(Dialect::Cmd, it)).collect()
}

/// Whether a word is an address that a browser or its like is asked to open.
fn is_address(word: &Text) -> bool {
    word.as_str().split_once("://").is_some_and(|(scheme, _)| {
        scheme.len() > 1
            && scheme.chars().all(|it| it.is_ascii_alphabetic())
            && !scheme.eq_ignore_ascii_case("file")
    })
}

/// `start` takes a quoted first operand for a title, and the quotes are gone by now.
pub(super) fn start(call: &Invocation<'_>) -> Plan {
    const VALUED: Names = Names("d node affinity machine");
    let (mut rest, mut folders, mut starts) = (call.arguments, Vec::new(), Vec::new());
    let mut operands = 0;
    while let Some((word, after)) = rest.split_first().filter(|_| operands < 2) {
        let switch = word.as_str().trim_start_matches('/').to_ascii_lowercase();
        let is_switch = word.as_str().starts_with('/') && !switch.contains(['/', '.']);
        if !is_switch && !word.is_empty() {
            starts.extend((!is_address(word)).then(|| Action::Start(rest.to_vec())));
            operands += 1;
        }
        rest = after;
        if is_switch && VALUED.contains(&switch) {
            let value = rest.split_off_first();
            if value.is_some_and(|it| it.has(Hole::Words)) {
                starts.push(Action::Opaque(Cause::UnknownWordCount));
            }
            folders.extend(value.filter(|_| switch == "d").cloned());
        }
    }
    let unknown = Action::Unknown(call.arguments.to_vec());
    Ok([vec![Action::Settings(folders)], starts, vec![unknown]].concat())
}

pub(super) fn wsl(call: &Invocation<'_>) -> Plan {
    const MANAGEMENT: Names = Names(
        "-l --list --status --shutdown --version -v --help --update --install -t --terminate -s
        --set-default --set-version --export --import --unregister --mount --unmount",
    );
    let (mut rest, mut folders) = (call.arguments, Vec::new());
    while let Some((word, after)) = rest
        .split_first()
        .filter(|(word, _)| word.as_str().starts_with(['-', '~']))
    {
        rest = after;
        match word.as_str() {
            "-e" | "--exec" => {
                let script = Action::script(Dialect::Bash, quote_all(rest, '\''));
                return Ok(vec![Action::Settings(folders), script]);
            }
            "--" => break,
            "~" | "--system" => {}
            "-d" | "--distribution" | "-u" | "--user" | "--cd"
                if !rest.first().is_some_and(|it| it.has(Hole::Words)) =>
            {
                let value = rest.split_off_first();
                folders.extend(value.filter(|_| word.as_str() == "--cd").cloned());
            }
            option if MANAGEMENT.contains(option) => return Ok(ordinary(call)),
            _ => return Err(Cause::UnknownOption),
        }
    }
    if rest.is_empty() {
        return Ok(vec![Action::evaluate(
            Evaluator::Shell(Dialect::Bash),
            Source::Input,
            &[],
        )]);
    }
    // The Linux shell gets the Windows command line as it is, with the quotes that the caller added.
    let script = Action::script(Dialect::Bash, quote_all(rest, '"'));
    Ok(vec![Action::Settings(folders), script])
}

/// The words as a line for bash. With double quotes, only words that hold a blank are quoted.
fn quote_all(words: &[Text], quote: char) -> Text {
    let quoted = words.iter().map(|word| {
        let at = word.origin(0);
        let (mark, escaped) = if quote == '"' {
            ("\"", "\\\"")
        } else {
            ("'", "'\\''")
        };
        let inner = word.replace(mark, &Text::new(escaped, at));
        if quote == '"' && !word.is_empty() && !word.as_str().contains(char::is_whitespace) {
            return inner;
        }
        Text::join([&Text::new(mark, at), &inner, &Text::new(mark, at)], "")
    });
    Text::join(&quoted.collect::<Vec<_>>(), " ")
}

/// `forfiles` starts a line that begins with `cmd /c` as a rule.
pub(super) fn forfiles(call: &Invocation<'_>) -> Plan {
    let is_switch = |it: &Text| matches!(it.as_str().trim_start_matches(['/', '-']), "c" | "C");
    let line = call.arguments.iter().skip_while(|it| !is_switch(it)).nth(1);
    let start = line.map(|it| Action::Start(split_command_line(it)));
    Ok(ordinary(call).into_iter().chain(start).collect())
}

/// cmd's `path` is short for `set PATH=`.
pub(super) fn path(call: &Invocation<'_>) -> Plan {
    let value = Text::join(call.arguments, " ");
    let set = Action::Set {
        name: Text::new("PATH", value.origin(0)),
        value: value.tail(usize::from(value.as_str().starts_with('='))),
        is_certain: false,
    };
    Ok(ordinary(call).into_iter().chain([set]).collect())
}

/// cmd's `set` takes the rest of its line for the value.
pub(super) fn set(call: &Invocation<'_>) -> Plan {
    let line = Text::join(call.arguments, " ");
    let switch = line.as_str().get(..2).map(str::to_ascii_lowercase);
    // `/a` calculates the value, and `/p` reads it.
    let (line, computed) = match switch.as_deref() {
        Some("/a") => (line.tail(2), Some(Text::hole(Hole::Number, line.origin(0)))),
        Some("/p") => (line.tail(2), Some(call.unknown.clone())),
        _ => (line, None),
    };
    let set = line.split_once('=').map(|(name, value)| {
        let start = name.len() - name.as_str().trim_start().len();
        let end = name
            .as_str()
            .trim_end_matches([' ', '+', '-', '*', '/'])
            .len();
        Action::Set {
            name: if computed.is_some() {
                name.slice(start..end.max(start))
            } else {
                name
            },
            value: computed.unwrap_or(value),
            is_certain: true,
        }
    });
    Ok(ordinary(call).into_iter().chain(set).collect())
}
