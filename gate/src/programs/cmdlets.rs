//! PowerShell's cmdlets that run, rename or print text.

use super::binding::{Signature, word};
use super::printers::{prints, somewhere};
use super::{Action, Content, Evaluator, Form, Invocation, Plan, Source, ordinary, with_effects};
use crate::cause::Cause;
use crate::names::Names;
use crate::syntax::{Dialect, split_command_line};
use crate::text::{Hole, Text};

pub(super) fn invoke_expression(call: &Invocation<'_>, signature: &Signature) -> Plan {
    let source = word(&signature.bind(call)?, "command").map_or(Source::Input, Source::Inline);
    Ok(vec![Action::evaluate(
        Evaluator::Shell(Dialect::PowerShell),
        source,
        &[],
    )])
}

fn is_for_a_browser(target: &Text) -> bool {
    // With a folder named `https:`, an address is also a path, and can climb out to any program.
    let may_climb = target.is_computed() || target.as_str().contains("..");
    let target = target.as_str();
    let is_address = ["http://", "https://"]
        .iter()
        .any(|scheme| target.starts_with(scheme));
    (is_address && !may_climb) || [".htm", ".html"].iter().any(|it| target.ends_with(it))
}

pub(super) fn start_process(call: &Invocation<'_>, signature: &Signature) -> Plan {
    let bound = signature.bind(call)?;
    let program = word(&bound, "filepath").unwrap_or_else(|| call.unknown.clone());
    if is_for_a_browser(&program) {
        return Ok(ordinary(call));
    }
    // The arguments are joined as they are, and the program cuts them up again.
    let line = word(&bound, "argumentlist")
        .unwrap_or_default()
        .with_holes(Hole::Computed, Hole::Words);
    let words = [vec![program], split_command_line(&line)].concat();
    let mut actions = match word(&bound, "redirectstandardinput") {
        // The file becomes the program's input, as it would through a pipe.
        Some(_) => vec![Action::Opaque(Cause::FileAsInput), Action::Start(words)],
        // With a verb it gets a window of its own.
        None if bound.get("verb").is_some() => vec![Action::StartWithoutInput(words)],
        None => vec![Action::Start(words)],
    };
    actions.insert(
        0,
        Action::Settings(Vec::from_iter(word(&bound, "workingdirectory"))),
    );
    if let Some(table) = word(&bound, "environment") {
        actions.extend([Action::Unknown(vec![table]), Action::SetAnyVariable]);
    }
    for stream in ["redirectstandardoutput", "redirectstandarderror"] {
        actions.extend(word(&bound, stream).map(|file| Action::overwrite(&file, Content::Unknown)));
    }
    Ok(actions)
}

pub(super) fn invoke_item(call: &Invocation<'_>, signature: &Signature) -> Plan {
    let bound = signature.bind(call)?;
    let paths = bound
        .get("path")
        .unwrap_or(std::slice::from_ref(call.unknown));
    if paths.iter().all(is_for_a_browser) {
        return Ok(ordinary(call));
    }
    Ok(paths
        .iter()
        .map(|path| Action::Start(vec![path.clone()]))
        .collect())
}

pub(super) fn set_alias(call: &Invocation<'_>, signature: &Signature) -> Plan {
    let bound = signature.bind(call)?;
    match (word(&bound, "name"), word(&bound, "value")) {
        // Built-in aliases and the implied `Get-` lead to such names without spelling them.
        (Some(name), Some(program))
            if name.as_str().contains('-') && !program.as_str().starts_with("Get-") =>
        {
            Err(Cause::AliasAsCmdlet)
        }
        (Some(name), Some(program)) if name.is_known() && program.is_known() => {
            Ok(vec![Action::Rename { name, program }])
        }
        _ => Err(Cause::ComputedAlias),
    }
}

/// C# is not read. It counts as an unknown program, unless it has a word for starting one.
pub(super) fn add_type(call: &Invocation<'_>, signature: &Signature) -> Plan {
    const LAUNCHING: Names = Names(
        "process.start processstartinfo createprocess shellexecute winexec popen execv system( \"system\" diagnostics.process; automation reflection \\u",
    );
    let bound = signature.bind(call)?;
    let is_from_input = ["typedefinition", "assemblyname", "path"]
        .iter()
        .all(|key| bound.get(key).is_none());
    let code: Vec<Text> = ["typedefinition", "memberdefinition"]
        .iter()
        .filter_map(|key| word(&bound, key))
        .collect();
    let code = Text::join(&code, "\n");
    let squeezed: String = code.as_str().to_lowercase().split_whitespace().collect();
    if is_from_input
        || !code.is_known()
        || squeezed.contains(".start(")
        || LAUNCHING.iter().any(|it| squeezed.contains(it))
    {
        return Err(Cause::CompiledCode);
    }
    // Its methods could have any name, even that of a harmless one.
    with_effects(
        call,
        (!code.is_empty()).then_some(Action::OpaqueIfMentioned(Cause::CompiledCode)),
    )
}

pub(super) fn write_output(call: &Invocation<'_>) -> Plan {
    let is_plain = !call.grouped.is_empty()
        && call
            .grouped
            .iter()
            .all(|it| matches!(it.form, Form::Plain | Form::List));
    prints(
        call,
        is_plain.then(|| Text::join(call.arguments, "\n").into_line()),
    )
}

pub(super) fn get_command(call: &Invocation<'_>, signature: &Signature) -> Plan {
    let name = signature
        .bind(call)
        .ok()
        .and_then(|bound| word(&bound, "name"));
    let mut actions = prints(call, name.as_ref().map(somewhere))?;
    // Looking into a script runs its `dynamicparam` block, and looking into a module loads it.
    let is_path = |word: &Text| {
        word.as_str().contains(['/', '\\']) || word.as_str().to_lowercase().contains(".ps")
    };
    if call.arguments.iter().chain(call.input).any(is_path) {
        actions.extend(runs_any_script());
        actions.push(Action::Unknown(Vec::new()));
    }
    Ok(actions)
}

fn run_file(file: Text) -> Action {
    Action::evaluate(
        Evaluator::Shell(Dialect::PowerShell),
        Source::Included(file),
        &[],
    )
}

/// Runs whichever scripts the command writes. A path may have wildcards, lack its extension, or
/// lead to a manifest that names others.
fn runs_any_script() -> [Action; 2] {
    let evaluator = Evaluator::Shell(Dialect::PowerShell);
    [".ps1", ".psm1"].map(|ending| Action::evaluate(evaluator, Source::Written(ending), &[]))
}

pub(super) fn import_module(call: &Invocation<'_>) -> Plan {
    let mut actions = runs_scripts(call)?;
    actions.extend(runs_any_script());
    Ok(actions)
}

pub(super) fn join_path(call: &Invocation<'_>, signature: &Signature) -> Plan {
    let parts = match (call.grouped, signature.bind(call)) {
        (parts @ [_, _, ..], _) if parts.iter().all(|it| it.form == Form::Plain) => {
            Some(call.arguments.to_vec())
        }
        (parts, Ok(bound))
            if parts
                .iter()
                .all(|it| matches!(it.form, Form::Plain | Form::Parameter)) =>
        {
            ["path", "childpath"]
                .iter()
                .map(|key| word(&bound, key))
                .collect()
        }
        _ => None,
    };
    prints(
        call,
        parts.map(|it| Text::join(&it, "/").with_holes(Hole::Words, Hole::Computed)),
    )
}

/// These run the script that an argument names, or a script block, which is judged where it stands.
pub(super) fn runs_scripts(call: &Invocation<'_>) -> Plan {
    let imports = Names("import-module ipmo").contains(&call.program.name);
    let is_script = |word: &&Text| {
        let path = word.as_str().to_lowercase();
        matches!(path.rsplit_once('.'), Some((_, "ps1" | "psm1")))
            || (imports && path.contains(['/', '\\']))
    };
    let files = call.arguments.iter().filter(is_script);
    let scripts = files.cloned().map(run_file);
    let (blocks, others) = call
        .arguments
        .iter()
        .cloned()
        .partition(|it| it.has(Hole::Block));
    Ok([
        Action::Keep(blocks),
        Action::Use(others),
        Action::Print(Content::Unknown),
    ]
    .into_iter()
    .chain(scripts)
    .collect())
}

pub(super) fn switch_process(call: &Invocation<'_>) -> Plan {
    let names_parameter = call
        .grouped
        .first()
        .is_some_and(|first| first.form == Form::Parameter);
    Ok(vec![Action::Start(
        call.arguments
            .iter()
            .skip(names_parameter.into())
            .cloned()
            .collect(),
    )])
}

/// A drive on another provider would be a new name for `function:` or `alias:`.
pub(super) fn new_drive(call: &Invocation<'_>, signature: &Signature) -> Plan {
    let Ok(bound) = signature.bind(call) else {
        return with_effects(call, [Action::OpaqueIfMentioned(Cause::UnknownDrive)]);
    };
    let provider = word(&bound, "psprovider")
        .unwrap_or_default()
        .as_str()
        .to_lowercase();
    if Names("filesystem registry certificate").contains(&provider) {
        Ok(ordinary(call))
    } else {
        Err(Cause::LaunchingCmdlet)
    }
}

/// Without a script block, it starts the command that its arguments name.
pub(super) fn trace_command(call: &Invocation<'_>) -> Plan {
    let creates = |word: &Text| word.as_str().to_lowercase().contains("create");
    if call.arguments.iter().any(creates) || !call.arguments.iter().any(|it| it.has(Hole::Block)) {
        return Err(Cause::LaunchingCmdlet);
    }
    Ok(ordinary(call))
}
