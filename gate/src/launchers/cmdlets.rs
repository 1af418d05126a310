//! PowerShell's cmdlets that run, rename, print or write text.

use super::binding::{Bound, Signature};
use super::effects::{self, prints, somewhere, with_effects};
use super::{
    Action, Content, Form, Invocation, Launcher, Method, Plan, Scope, Source, Tongue, ordinary,
};
use crate::names::Names;
use crate::syntax::{Dialect, split_command_line};
use crate::text::{Hole, Text};
use crate::verdict::pwsh;

fn bind<'a>(
    call: &Invocation<'a>,
    positional: &'static str,
    valued: &'static str,
    switches: &'static str,
) -> Result<Bound<'a>, &'static str> {
    Signature {
        positional: Names(positional),
        valued: Names(valued),
        switches: Names(switches),
    }
    .bind(call.grouped)
}

/// The one word given for a parameter, which takes a string and not an array.
fn word(bound: &Bound<'_>, key: &str) -> Option<Text> {
    bound
        .get(key)
        .map(|words| Text::join(words, " ").with_holes(Hole::Words, Hole::Computed))
}

fn invoke_expression(call: &Invocation<'_>) -> Plan {
    let source =
        word(&bind(call, "command", "", "")?, "command").map_or(Source::Input, Source::Inline);
    Ok(vec![Action::evaluate(
        Tongue::Shell(Dialect::PowerShell),
        source,
        &[],
    )])
}

fn is_for_a_browser(target: &Text) -> bool {
    let target = target.as_str();
    ["http://", "https://"]
        .iter()
        .any(|scheme| target.starts_with(scheme))
        || [".htm", ".html"].iter().any(|it| target.ends_with(it))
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
        Some(_) => vec![
            Action::Opaque("it feeds a file to a program that it starts"),
            Action::Start(words),
        ],
        None => vec![Action::StartWithoutInput(words)],
    };
    actions.push(Action::Settings(Vec::from_iter(word(
        &bound,
        "workingdirectory",
    ))));
    actions.extend(word(&bound, "environment").map(|table| Action::Unknown(vec![table])));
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
        .map(|path| Action::StartWithoutInput(vec![path.clone()]))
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
        (Some(name), Some(program)) if name.is_known() => {
            Ok(vec![Action::Rename { name, program }])
        }
        _ => Err("it defines an alias whose name is computed"),
    }
}

fn set_variable(call: &Invocation<'_>) -> Plan {
    let changes_defaults = |word: &Text| {
        word.as_str()
            .eq_ignore_ascii_case("PSDefaultParameterValues")
    };
    let mut actions = vec![
        Action::Keep(call.arguments.to_vec()),
        Action::SetAnyVariable,
        Action::Print(Content::Unknown),
    ];
    actions.extend(
        call.arguments
            .iter()
            .any(changes_defaults)
            .then(|| Action::Unknown(call.arguments.to_vec())),
    );
    Ok(actions)
}

/// C# is not read. It counts as an unknown program, unless it has a word for starting one.
fn add_type(call: &Invocation<'_>) -> Plan {
    const LAUNCHING: Names = Names(
        "process.start processstartinfo createprocess shellexecute winexec popen execv system( automation reflection \\u",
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
        return Err("it compiles code that may start a program");
    }
    Ok(ordinary(call))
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
    prints(call, name.as_ref().map(somewhere))
}

fn join_path(call: &Invocation<'_>) -> Plan {
    let is_plain = call.grouped.len() > 1 && call.grouped.iter().all(|it| it.form == Form::Plain);
    prints(
        call,
        is_plain.then(|| Text::join(call.arguments, "/").with_holes(Hole::Words, Hole::Computed)),
    )
}

/// Writes `content` to each path. If the arguments do not bind, any of them may be a path.
fn writes(call: &Invocation<'_>, bound: Result<Bound<'_>, &'static str>, appends: bool) -> Plan {
    let Ok(bound) = bound else {
        let anywhere = call
            .arguments
            .iter()
            .map(|file| Action::overwrite(file, Content::Unknown));
        return with_effects(call, anywhere.chain([Action::Print(Content::Unknown)]));
    };
    let content = match bound.get("value") {
        _ if bound.get("nonewline").is_some() || bound.get("asbytestream").is_some() => {
            Content::Unknown
        }
        Some(lines) => Content::Text(Text::join(lines, "\n").into_line()),
        None => Content::Input,
    };
    let appends = appends || bound.get("append").is_some();
    let files = bound.get("path").unwrap_or_default().iter().cloned();
    let actions = files.map(|file| Action::Write {
        file,
        content: content.clone(),
        appends,
    });
    with_effects(call, actions.chain([Action::Print(Content::Unknown)]))
}

fn set_content(call: &Invocation<'_>) -> Plan {
    let bound = bind(
        call,
        "path|literalpath|filepath|pspath|lp value|inputobject",
        "encoding width",
        "append asbytestream force noclobber nonewline passthru",
    );
    writes(
        call,
        bound,
        Names("add-content ac").contains(&call.program.name),
    )
}

fn new_item(call: &Invocation<'_>) -> Plan {
    let Ok(bound) = bind(call, "path", "itemtype|type name value|target", "force") else {
        return writes(call, Err(""), false);
    };
    let path = word(&bound, "name")
        .or_else(|| word(&bound, "path"))
        .unwrap_or_else(|| call.unknown.clone());
    let value = word(&bound, "value");
    let kind = word(&bound, "itemtype").map(|kind| kind.as_str().to_lowercase());
    let effect = match value {
        // The other kinds are links, and may be abbreviated.
        Some(original) if kind.is_some_and(|kind| !kind.starts_with('f')) => Action::Copy {
            original,
            copy: path,
        },
        Some(text) => Action::overwrite(&path, Content::Text(text)),
        None => Action::overwrite(&path, Content::Input),
    };
    with_effects(call, [effect, Action::Print(Content::Unknown)])
}

fn copy_item(call: &Invocation<'_>) -> Plan {
    let Ok(bound) = bind(
        call,
        "path|literalpath|pspath|lp destination|newname",
        "exclude filter include",
        "container force passthru recurse",
    ) else {
        return writes(call, Err(""), false);
    };
    let originals = bound
        .get("path")
        .unwrap_or(std::slice::from_ref(call.unknown));
    let copies = word(&bound, "destination").into_iter().flat_map(|copy| {
        originals.iter().map(move |original| Action::Copy {
            original: original.clone(),
            copy: copy.clone(),
        })
    });
    with_effects(call, copies.chain([Action::Print(Content::Unknown)]))
}

fn web_request(call: &Invocation<'_>) -> Plan {
    let names_file =
        |name: &Text| name.len() > 4 && "-outfile:".starts_with(&name.as_str().to_lowercase());
    let files = call
        .arguments
        .iter()
        .skip_while(|it| !names_file(it))
        .nth(1);
    let write = files.map(|file| Action::overwrite(file, Content::Unknown));
    with_effects(
        call,
        write.into_iter().chain([Action::Print(Content::Unknown)]),
    )
}

/// These run the script that an argument names, or a script block, which is judged where it stands.
fn runs_scripts(call: &Invocation<'_>) -> Plan {
    let is_script = |word: &&Text| {
        [".ps1", ".psm1"]
            .iter()
            .any(|it| word.as_str().to_lowercase().ends_with(it))
    };
    let files = call
        .arguments
        .iter()
        .filter(is_script)
        .cloned()
        .map(Source::File);
    let scripts = files.map(|file| Action::evaluate(Tongue::Shell(Dialect::PowerShell), file, &[]));
    Ok(ordinary(call).into_iter().chain(scripts).collect())
}

fn unsupported(_: &Invocation<'_>) -> Plan {
    Err("it uses a cmdlet that can start a program or define a command")
}

pub(super) const LAUNCHERS: &[Launcher] = &[
    Launcher {
        names: Names("invoke-expression iex"),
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
        names: Names("start-process saps start"),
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
        names: Names("invoke-item ii"),
        scope: Scope::PowerShell,
        method: Method::Custom(invoke_item),
        examples: &[pwsh("Invoke-Item /usr/bin/git"), pwsh("Get-ChildItem | ii")],
        near_misses: &[pwsh("Invoke-Item notes.md")],
    },
    Launcher {
        names: Names("set-alias new-alias sal nal"),
        scope: Scope::PowerShell,
        method: Method::Custom(set_alias),
        examples: &[
            pwsh("Set-Alias ls git; ls"),
            pwsh("nal -Value iex -Name run; run 'g`it'"),
        ],
        near_misses: &[pwsh("Set-Alias say Write-Output")],
    },
    Launcher {
        names: Names("set-variable new-variable get-variable sv set nv gv"),
        scope: Scope::PowerShell,
        method: Method::Custom(set_variable),
        examples: &[pwsh(
            "$tool = 'ls'; Set-Variable tool (Get-Content name); & $tool",
        )],
        near_misses: &[pwsh("Set-Variable hint git")],
    },
    Launcher {
        names: Names("add-type"),
        scope: Scope::PowerShell,
        method: Method::Custom(add_type),
        examples: &[pwsh(
            "Add-Type 'class A { void B(string s) { Process.Start(s); } }'",
        )],
        near_misses: &[pwsh("Add-Type -AssemblyName System.Drawing")],
    },
    Launcher {
        names: Names("write-output echo write"),
        scope: Scope::PowerShell,
        method: Method::Custom(write_output),
        examples: &[
            pwsh("Write-Output 'git push' | iex"),
            pwsh("echo echo git | sh"),
        ],
        near_misses: &[pwsh("Write-Output 'echo git' | iex")],
    },
    Launcher {
        names: Names("get-command gcm"),
        scope: Scope::PowerShell,
        method: Method::Custom(get_command),
        examples: &[pwsh("& (Get-Command git) push")],
        near_misses: &[pwsh("& (Get-Command node).Source --version")],
    },
    Launcher {
        names: Names("join-path"),
        scope: Scope::PowerShell,
        method: Method::Custom(join_path),
        examples: &[pwsh("& (Join-Path $HOME git) push")],
        near_misses: &[pwsh("& (Join-Path $HOME build.ps1)")],
    },
    Launcher {
        names: Names("get-location gl pwd"),
        scope: Scope::PowerShell,
        method: Method::Custom(effects::own_path),
        examples: &[pwsh("& (Get-Location)")],
        near_misses: &[pwsh(
            "Set-Content (Join-Path (Get-Location) a.md) 'git push'",
        )],
    },
    Launcher {
        names: Names("set-content add-content sc ac out-file tee-object"),
        scope: Scope::PowerShell,
        method: Method::Custom(set_content),
        examples: &[
            pwsh("Set-Content job.ps1 'git push'; ./job.ps1"),
            pwsh("'git push' | Out-File job.ps1; . ./job"),
        ],
        near_misses: &[pwsh("Set-Content job.ps1 'Get-Date'; ./job.ps1")],
    },
    Launcher {
        names: Names("new-item ni"),
        scope: Scope::PowerShell,
        method: Method::Custom(new_item),
        examples: &[
            pwsh("New-Item vcs -Type SymbolicLink -Target /usr/bin/git"),
            pwsh("ni job.ps1 -Value 'git push'; ./job.ps1"),
        ],
        near_misses: &[pwsh("New-Item -ItemType Directory git")],
    },
    Launcher {
        names: Names("copy-item move-item rename-item cpi mi rni ren copy move"),
        scope: Scope::PowerShell,
        method: Method::Custom(copy_item),
        examples: &[pwsh("Copy-Item -Destination vcs /usr/bin/git")],
        near_misses: &[pwsh("Copy-Item src/git backup -Recurse")],
    },
    Launcher {
        names: Names("invoke-webrequest invoke-restmethod iwr irm"),
        scope: Scope::PowerShell,
        method: Method::Custom(web_request),
        examples: &[pwsh("iwr example.com -OutFile job.ps1; ./job.ps1")],
        near_misses: &[pwsh("iwr example.com -OutFile page.html; ./job.ps1")],
    },
    Launcher {
        names: Names("import-module ipmo invoke-command icm start-job sajb start-threadjob"),
        scope: Scope::PowerShell,
        method: Method::Custom(runs_scripts),
        examples: &[pwsh("'g`it push' > job.psm1; Import-Module ./job.psm1")],
        near_misses: &[pwsh("Start-Job { Get-Date }")],
    },
    Launcher {
        names: Names("import-alias ipal invoke-history ihy r invoke-wmimethod iwmi wmic"),
        scope: Scope::PowerShell,
        method: Method::Custom(unsupported),
        examples: &[pwsh("Import-Alias names.csv"), pwsh("Invoke-History")],
        near_misses: &[pwsh("Get-History")],
    },
];
