//! Launchers that build commands out of their arguments, their input or the files they find.

use super::archives::hidden_files;
use super::command_options::runs_options;
use super::options::{Options, attached_value, operands};
use super::printers::{prints, somewhere};
use super::wrapper::Wrapper;
use super::{Action, Content, Invocation, Plan, Table, Trait, doubtful};
use crate::cause::Cause;
use crate::names::Names;
use crate::program_name::program_name;
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

pub(super) fn env(call: &Invocation<'_>, wrapper: &Wrapper) -> Plan {
    let splits = Names("S split-string");
    let parsed = wrapper.options.parse_until(call.arguments, splits)?;
    let mut words = vec![Text::new("env", call.unknown.origin(0))];
    if let Some(line) = parsed.values(splits).next() {
        if !line.is_known() || line.as_str().contains(['\\', '\'', '"', '$', '#']) {
            return Err(Cause::SplitString);
        }
        words.extend(
            line.split(char::is_whitespace)
                .into_iter()
                .filter(|word| !word.is_empty()),
        );
    } else if parsed
        .operands
        .first()
        .is_some_and(|first| first.as_str() == "-")
    {
        return Ok(vec![Action::Start(
            [words, parsed.operands.into_iter().skip(1).collect()].concat(),
        )]);
    } else {
        return wrapper.plan(call);
    }
    words.extend(parsed.operands);
    Ok(vec![Action::Start(words)])
}

pub(super) fn xargs(call: &Invocation<'_>, options: &Options) -> Plan {
    let parsed = options.parse(call.arguments)?;
    let replaces = Names("I i J replace");
    let mut placeholders: Vec<&str> = parsed.values(replaces).map(Text::as_str).collect();
    placeholders.extend((placeholders.is_empty() && parsed.has(replaces)).then_some("{}"));
    if placeholders.len() > 1
        || placeholders
            .iter()
            .any(|it| it.is_empty() || it.contains(Hole::is_marker))
    {
        return Err(Cause::UnknownOption);
    }
    let mut words = parsed.operands.clone();
    if words.is_empty() {
        words.push(Text::new("echo", call.unknown.origin(0)));
    }
    let name = Text::name(call.unknown.origin(0));
    let item = match call.input {
        _ if parsed.has(Names("a arg-file")) => call.unknown,
        [count] if count.is(Hole::Number) => count,
        // With another delimiter, an item may have several lines.
        [names] if names.is_names() && !parsed.has(Names("0 d delimiter null")) => &name,
        _ => call.unknown_input,
    };
    for placeholder in placeholders {
        words = substitute(&words, placeholder, item);
    }
    // A later `-L` or `-n` cancels `-I`, so the input may be appended in any case.
    if !parsed.has(replaces) || parsed.has(Names("J L l n max-lines max-args")) {
        words.push(item.with_holes(Hole::Computed, Hole::Words));
    }
    let start = if parsed.has(Names("a arg-file")) {
        Action::Start
    } else {
        Action::StartWithoutInput
    };
    Ok(vec![
        Action::Keep(Vec::new()),
        change_by(&words, call.piped_files()),
        start(words),
        Action::Print(Content::Unknown),
    ])
}

fn may_change_files(command: &[Text]) -> bool {
    let reads = |it: &Text| Table::default().has(Trait::OnlyReads, &program_name(it.as_str()));
    !command.first().is_some_and(reads)
}

/// What a command may do to the files that a runner hands it.
fn change_by(command: &[Text], paths: Vec<Text>) -> Action {
    let paths = if may_change_files(command) {
        paths
    } else {
        Vec::new()
    };
    Action::Change {
        paths,
        is_whole: false,
    }
}

fn substitute(words: &[Text], placeholder: &str, value: &Text) -> Vec<Text> {
    words
        .iter()
        .map(|word| word.replace(placeholder, value))
        .collect()
}

/// The words of `find` that leave no name out.
const UNSELECTIVE: Names = Names("-delete -depth -mindepth -print -type -xdev");

pub(super) fn find(call: &Invocation<'_>) -> Plan {
    let mut actions = vec![Action::Print(Content::Unknown)];
    let (mut own, mut changes) = (Vec::new(), false);
    // A path starts with a starting point, so it is never taken for an option.
    let mut path = Text::hole(Hole::Inherited, call.unknown.origin(0));
    path.append(call.unknown);
    if call.unknown.is(Hole::Computed) && !call.arguments.iter().any(Text::is_computed) {
        path.push_hole(Hole::Named, call.unknown.origin(0));
    }
    let mut rest = call.arguments.iter();
    while let Some(argument) = rest.next() {
        match argument.as_str() {
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let mut words: Vec<Text> = Vec::new();
                for word in rest.by_ref() {
                    let is_batch =
                        word.as_str() == "+" && words.last().is_some_and(|it| it.as_str() == "{}");
                    if is_batch {
                        words.push(path.with_holes(Hole::Computed, Hole::Words));
                    }
                    if is_batch || word.as_str() == ";" {
                        break;
                    }
                    words.push(word.clone());
                }
                changes |= may_change_files(&words);
                // A computed word could be the `;` that ends the command early.
                actions.extend(doubtful(&words));
                actions.push(Action::Start(substitute(&words, "{}", &path)));
            }
            "-fprint" | "-fprint0" | "-fprintf" | "-fls" => {
                actions.extend(
                    rest.clone()
                        .next()
                        .map(|file| Action::overwrite(file, Content::Unknown)),
                );
            }
            _ => own.push(argument.clone()),
        }
    }
    // Only an action that is not spelled out can own such an end of a command.
    let mut after_computed = own.iter().skip_while(|it| !it.may_be_any_option());
    if after_computed.any(|it| matches!(it.as_str(), ";" | "+")) {
        return Err(Cause::UnknownOption);
    }
    // A computed word can be an action only if something later can end its command.
    let mut after_computed = call
        .arguments
        .iter()
        .skip_while(|it| !it.may_be_any_option());
    let may_end = |word: &Text| matches!(word.as_str(), ";" | "+") || word.has_unknown_start();
    if after_computed.next().is_some_and(|it| it.has(Hole::Words)) || after_computed.any(may_end) {
        actions.extend(doubtful(call.arguments));
    }
    let deletes = own.iter().any(|it| it.as_str() == "-delete");
    if changes || deletes {
        let is_filter = |word: &Text| {
            word.as_str().starts_with(['-', '!']) && !UNSELECTIVE.contains(word.as_str())
        };
        let is_whole = !own.iter().any(is_filter);
        let mut paths = call.found_files();
        let hidden: Vec<Text> = paths
            .iter()
            .filter(|_| is_whole && deletes)
            .map(hidden_files)
            .collect();
        paths.extend(hidden);
        actions.push(Action::Change { paths, is_whole });
    }
    actions.push(Action::Use(own));
    Ok(actions)
}

pub(super) fn fd(call: &Invocation<'_>) -> Plan {
    let runs = |(index, argument)| {
        Names("-x -X --exec-batch")
            .iter()
            .any(|it| attached_value(argument, it, index).is_some())
    };
    let Some(at) = call.arguments.iter().enumerate().position(runs) else {
        return Ok(runs_options(call, Names::NONE));
    };
    // Each word with a brace is a template, and the path is appended if there is none.
    let command = call.arguments.iter().skip(at + 1);
    let words = command.map(|word| {
        if word.as_str().contains('{') {
            call.unknown
        } else {
            word
        }
    });
    let words: Vec<Text> = words.chain([call.unknown]).cloned().collect();
    let roots = operands(call.arguments.split_at(at).0)
        .into_iter()
        .skip(1)
        .collect();
    Ok(vec![
        change_by(&words, roots),
        Action::Start(words),
        Action::Unknown(call.arguments.to_vec()),
        Action::Print(Content::Unknown),
    ])
}

/// GNU parallel joins its command for a shell, and runs its arguments if there is no command.
pub(super) fn parallel(call: &Invocation<'_>, options: &Options) -> Plan {
    let parsed = options.parse(call.arguments)?;
    let command = parsed
        .operands
        .iter()
        .take_while(|word| !word.as_str().starts_with(":::"));
    let command = Text::join(command, " ");
    // Arguments arrive quoted, which holds only where the command has no quotes of its own.
    if command.is_empty()
        || command.as_str().contains(['\'', '"', '\\', '`', '\n', '#'])
        || command.as_str().contains("{=")
    {
        return Err(Cause::CommandsFromInput);
    }
    let arguments = Text::new("\"$@\"", command.origin(0));
    let words = command.split(char::is_whitespace);
    let words = words.iter().map(|word| {
        if word.as_str().contains('{') {
            &arguments
        } else {
            word
        }
    });
    let script = Text::join(words.chain([&arguments]), " ");
    Ok(vec![
        Action::Keep(parsed.operands),
        Action::script(Dialect::Bash, script),
        Action::Print(Content::Unknown),
    ])
}

pub(super) fn ssh(call: &Invocation<'_>, wrapper: &Wrapper) -> Plan {
    let mut actions = wrapper.plan(call)?;
    let mut splices = false;
    // `-o ProxyCommand=…` and its kin run here, and may stand before or after the host.
    for argument in call.arguments {
        let setting = argument.as_str().to_ascii_lowercase();
        let keys = Names("proxycommand localcommand remotecommand hostscommand");
        if let Some(end) = keys
            .iter()
            .find_map(|key| Some(setting.find(key)? + key.len()))
        {
            splices |= setting.contains('%');
            let value = argument.tail(end);
            let code =
                value.tail(value.len() - value.as_str().trim_start_matches([' ', '\t', '=']).len());
            actions.push(Action::EvaluateLater(Dialect::Sh, code));
        }
    }
    // `%h` and its kin put other arguments into such a command, and a configuration file may name
    // one too.
    actions.push(Action::Unknown(if splices {
        call.arguments.to_vec()
    } else {
        Vec::new()
    }));
    Ok(actions)
}

pub(super) fn command(call: &Invocation<'_>, wrapper: &Wrapper) -> Plan {
    match call.arguments {
        [option, name] if option.as_str() == "-v" => prints(call, Some(somewhere(name))),
        _ => wrapper.plan(call),
    }
}
