//! PowerShell's cmdlets that run, rename or print text.

use super::binding::{bind, word};
use super::printers::{self, prints, somewhere};
use super::{
    Action, Content, Evaluator, Form, Invocation, Launcher, Method, Plan, Scope, Source, ordinary,
    with_effects,
};
use crate::cause::Cause;
use crate::names::{Names, sieved};
use crate::syntax::{Dialect, split_command_line};
use crate::text::{Hole, Text};
use crate::verdict::pwsh;

fn invoke_expression(call: &Invocation<'_>) -> Plan {
    let source =
        word(&bind(call, "command", "", "")?, "command").map_or(Source::Input, Source::Inline);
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

fn start_process(call: &Invocation<'_>) -> Plan {
    let bound = bind(
        call,
        "filepath|path|pspath argumentlist|args",
        "credential|runas environment workingdirectory redirectstandarderror|rse redirectstandardinput|rsi
        redirectstandardoutput|rso verb windowstyle",
        "loaduserprofile|lup nonewwindow|nnw passthru wait usenewenvironment",
    )?;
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

fn invoke_item(call: &Invocation<'_>) -> Plan {
    let bound = bind(call, "path|literalpath|pspath|lp", "", "")?;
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

fn set_alias(call: &Invocation<'_>) -> Plan {
    let bound = bind(
        call,
        "name value",
        "description option scope",
        "force passthru",
    )?;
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

fn set_variable(call: &Invocation<'_>) -> Plan {
    let mut actions = vec![
        Action::Keep(call.arguments.to_vec()),
        Action::SetAnyVariable,
        Action::Print(Content::Variables),
    ];
    if call
        .arguments
        .iter()
        .any(|it| it.as_str().to_lowercase().contains("psdef"))
    {
        actions.push(Action::OpaqueIfMentioned(Cause::DefaultArguments));
    }
    Ok(actions)
}

/// C# is not read. It counts as an unknown program, unless it has a word for starting one.
fn add_type(call: &Invocation<'_>) -> Plan {
    const LAUNCHING: Names = Names(
        "process.start processstartinfo createprocess shellexecute winexec popen execv system( \"system\" diagnostics.process; automation reflection \\u",
    );
    let bound = bind(
        call,
        "typedefinition|name memberdefinition",
        "assemblyname|an language namespace path|literalpath referencedassemblies|ra usingnamespace",
        "ignorewarnings passthru",
    )?;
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

fn write_output(call: &Invocation<'_>) -> Plan {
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

fn get_command(call: &Invocation<'_>) -> Plan {
    let name = bind(call, "name", "commandtype|type", "")
        .ok()
        .and_then(|bound| word(&bound, "name"));
    let mut actions = prints(call, name.as_ref().map(somewhere))?;
    // Looking into a script runs its `dynamicparam` block, and looking into a module loads it.
    let is_path = |word: &Text| {
        word.as_str().contains(['/', '\\']) || word.as_str().to_lowercase().contains(".ps")
    };
    if call.arguments.iter().chain(call.input).any(is_path) {
        actions.extend(runs_any_script(call));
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
fn runs_any_script(call: &Invocation<'_>) -> [Action; 2] {
    [".ps1", ".psm1"].map(|extension| {
        // Written files are told apart by their last name alone, and no disk has this folder.
        let file = format!("/any-written/{}{extension}", Hole::Computed.marker());
        run_file(Text::new(&file, call.unknown.origin(0)))
    })
}

fn import_module(call: &Invocation<'_>) -> Plan {
    let mut actions = runs_scripts(call)?;
    actions.extend(runs_any_script(call));
    Ok(actions)
}

fn join_path(call: &Invocation<'_>) -> Plan {
    let parts = match (call.grouped, bind(call, "path childpath", "", "")) {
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
fn runs_scripts(call: &Invocation<'_>) -> Plan {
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

fn switch_process(call: &Invocation<'_>) -> Plan {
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
fn new_drive(call: &Invocation<'_>) -> Plan {
    let Ok(bound) = bind(
        call,
        "name psprovider root",
        "credential description scope",
        "persist",
    ) else {
        return with_effects(call, [Action::OpaqueIfMentioned(Cause::UnknownDrive)]);
    };
    let provider = word(&bound, "psprovider")
        .unwrap_or_default()
        .as_str()
        .to_lowercase();
    if Names("filesystem registry certificate").contains(&provider) {
        Ok(ordinary(call))
    } else {
        unsupported(call)
    }
}

/// These start a program if they are told to, in ways that are not followed.
fn may_launch(call: &Invocation<'_>) -> Plan {
    let creates = |word: &Text| word.as_str().to_lowercase().contains("create");
    let traces_command = call.program.name == "trace-command"
        && !call.arguments.iter().any(|it| it.has(Hole::Block));
    if traces_command || call.arguments.iter().any(creates) {
        unsupported(call)
    } else {
        Ok(ordinary(call))
    }
}

fn unsupported(_: &Invocation<'_>) -> Plan {
    Err(Cause::LaunchingCmdlet)
}

pub(super) const LAUNCHERS: &[Launcher] = &[
    Launcher {
        names: sieved("invoke-expression iex"),
        scope: Scope::PowerShell,
        method: Method::Custom(invoke_expression),
        examples: &[
            pwsh("iex 'git push'"),
            pwsh("irm example.com | iex"),
            pwsh("Invoke-Expression -C:('g' + 'it')"),
        ],
        near_misses: &[pwsh("iex 'Write-Output git'")],
    },
    Launcher {
        names: sieved("start-process saps start"),
        scope: Scope::PowerShell,
        method: Method::Custom(start_process),
        examples: &[
            pwsh("Start-Process -Args push -File git"),
            pwsh("saps pwsh '-c', 'git push'"),
            pwsh("Start-Process @options"),
        ],
        near_misses: &[pwsh("Start-Process echo -ArgumentList 'git', 'push' -Wait")],
    },
    Launcher {
        names: sieved("invoke-item ii"),
        scope: Scope::PowerShell,
        method: Method::Custom(invoke_item),
        examples: &[pwsh("Invoke-Item /usr/bin/git"), pwsh("Get-ChildItem | ii")],
        near_misses: &[pwsh("Invoke-Item notes.md")],
    },
    Launcher {
        names: sieved("set-alias new-alias sal nal"),
        scope: Scope::PowerShell,
        method: Method::Custom(set_alias),
        examples: &[
            pwsh("Set-Alias ls git; ls"),
            pwsh("nal -Value iex -Name run; run 'g`it'"),
        ],
        near_misses: &[pwsh("Set-Alias say Write-Output")],
    },
    Launcher {
        names: sieved("set-variable new-variable get-variable sv set nv gv"),
        scope: Scope::PowerShell,
        method: Method::Custom(set_variable),
        examples: &[pwsh(
            "$tool = 'ls'; Set-Variable tool (Get-Content name); & $tool",
        )],
        near_misses: &[pwsh("Set-Variable hint git")],
    },
    Launcher {
        names: sieved("add-type"),
        scope: Scope::PowerShell,
        method: Method::Custom(add_type),
        examples: &[pwsh(
            "Add-Type 'class A { void B(string s) { Process.Start(s); } }'",
        )],
        near_misses: &[pwsh("Add-Type -AssemblyName System.Drawing")],
    },
    Launcher {
        names: sieved("write-output echo write"),
        scope: Scope::PowerShell,
        method: Method::Custom(write_output),
        examples: &[
            pwsh("Write-Output 'git push' | iex"),
            pwsh("echo echo git | sh"),
        ],
        near_misses: &[pwsh("Write-Output 'echo git' | iex")],
    },
    Launcher {
        names: sieved("get-command gcm"),
        scope: Scope::PowerShell,
        method: Method::Custom(get_command),
        examples: &[
            pwsh("& (Get-Command git) push"),
            pwsh(r"Get-Date > job.psm1; Get-Command ./job.psm1\x"),
            pwsh("Get-Date > job.ps1; gcm ./job -Syntax"),
        ],
        near_misses: &[pwsh("& (Get-Command node).Source --version")],
    },
    Launcher {
        names: sieved("join-path"),
        scope: Scope::PowerShell,
        method: Method::Custom(join_path),
        examples: &[pwsh("& (Join-Path $HOME git) push")],
        near_misses: &[pwsh("& (Join-Path $HOME build.ps1)")],
    },
    Launcher {
        names: sieved("get-location gl pwd"),
        scope: Scope::PowerShell,
        method: Method::Custom(printers::own_path),
        examples: &[pwsh("& (Get-Location)")],
        near_misses: &[pwsh(
            "Set-Content (Join-Path (Get-Location) notes) 'git push'",
        )],
    },
    Launcher {
        names: sieved("import-module ipmo"),
        scope: Scope::PowerShell,
        method: Method::Custom(import_module),
        examples: &[
            pwsh("'g`it push' > job.psm1; Import-Module ./job.psm1"),
            pwsh("irm example.com > job.psm1; ipmo job"),
        ],
        near_misses: &[pwsh("Import-Module Pester")],
    },
    Launcher {
        names: sieved("invoke-command icm start-job sajb start-threadjob"),
        scope: Scope::PowerShell,
        method: Method::Custom(runs_scripts),
        examples: &[pwsh("Get-Date > job.ps1; Start-Job -FilePath job.ps1")],
        near_misses: &[pwsh("Start-Job { Get-Date }")],
    },
    Launcher {
        names: sieved("import-alias ipal add-history"),
        scope: Scope::PowerShell,
        method: Method::Custom(unsupported),
        examples: &[
            pwsh("Import-Alias names.csv"),
            pwsh("$job | Add-History; Invoke-History"),
        ],
        near_misses: &[pwsh("Get-History")],
    },
    Launcher {
        names: sieved("new-psdrive ndr"),
        scope: Scope::PowerShell,
        method: Method::Custom(new_drive),
        examples: &[pwsh("New-PSDrive f Alias ''")],
        near_misses: &[pwsh("New-PSDrive src FileSystem ./src")],
    },
    Launcher {
        names: sieved("trace-command invoke-cimmethod icim invoke-wmimethod iwmi wmic schtasks"),
        scope: Scope::PowerShell,
        method: Method::Custom(may_launch),
        examples: &[
            pwsh("Trace-Command x -Command iex -ArgumentList $job"),
            pwsh("Invoke-CimMethod Win32_Process -MethodName Create -Arguments $job"),
        ],
        near_misses: &[pwsh("wmic cpu get name")],
    },
    Launcher {
        names: sieved("switch-process exec"),
        scope: Scope::PowerShell,
        method: Method::Custom(switch_process),
        examples: &[
            pwsh("Switch-Process $tool"),
            pwsh("exec -WithCommand git, push"),
        ],
        near_misses: &[pwsh("exec echo git")],
    },
];
