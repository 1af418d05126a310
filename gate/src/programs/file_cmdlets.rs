//! PowerShell's cmdlets that make files which the same command may run.

use super::binding::{Bound, bind, word};
use super::file_writers::doubt_link;
use super::{Action, Content, Invocation, Launcher, Method, Plan, Scope, with_effects};
use crate::names::{Names, sieved};
use crate::text::Text;
use crate::verdict::pwsh;

/// The paths given for a parameter. If there are none, they come from the pipeline.
fn paths(call: &Invocation<'_>, bound: &Bound<'_>) -> Vec<Text> {
    bound
        .get("path")
        .map_or_else(|| vec![call.unknown.clone()], <[Text]>::to_vec)
}

/// When the arguments are not bound, any of them may be a path.
fn writes_any_argument(call: &Invocation<'_>) -> Plan {
    let files = call.arguments.to_vec();
    with_effects(
        call,
        [Action::Write {
            files,
            content: Content::Unknown,
            appends: false,
        }],
    )
}

fn set_content(call: &Invocation<'_>) -> Plan {
    let Ok(bound) = bind(
        call,
        "path|literalpath|filepath|pspath|lp value|inputobject",
        "encoding variable width",
        "append asbytestream force noclobber nonewline passthru",
    ) else {
        return writes_any_argument(call);
    };
    if bound.get("variable").is_some() {
        return with_effects(call, []);
    }
    let content = match bound.get("value") {
        _ if bound.get("nonewline").is_some() || bound.get("asbytestream").is_some() => {
            Content::Unknown
        }
        Some(lines) => Content::Text(Text::join(lines, "\n").into_line()),
        None => Content::Input,
    };
    let appends =
        Names("add-content ac").contains(&call.program.name) || bound.get("append").is_some();
    with_effects(
        call,
        [Action::Write {
            files: paths(call, &bound),
            content,
            appends,
        }],
    )
}

fn new_item(call: &Invocation<'_>) -> Plan {
    let Ok(bound) = bind(call, "path", "itemtype|type name value|target", "force") else {
        return writes_any_argument(call);
    };
    let files = word(&bound, "name").map_or_else(|| paths(call, &bound), |name| vec![name]);
    let kind = word(&bound, "itemtype").map(|kind| kind.as_str().to_lowercase());
    // The other kinds are links, and may be abbreviated.
    let is_link = kind.is_some_and(|kind| !kind.starts_with(['f', 'd']));
    let doubt = files.iter().filter(|_| is_link).find_map(doubt_link);
    with_effects(
        call,
        doubt
            .into_iter()
            .chain([match (word(&bound, "value"), files.as_slice()) {
                (Some(original), [copy]) if is_link => Action::Copy {
                    originals: vec![original],
                    copy: copy.clone(),
                },
                _ if is_link => Action::Write {
                    files,
                    content: Content::Unknown,
                    appends: false,
                },
                (text, _) => Action::Write {
                    files,
                    content: text.map_or(Content::Input, Content::Text),
                    appends: false,
                },
            }]),
    )
}

fn copy_item(call: &Invocation<'_>) -> Plan {
    let Ok(bound) = bind(
        call,
        "path|literalpath|pspath|lp destination|newname",
        "exclude filter include",
        "container force passthru recurse",
    ) else {
        return writes_any_argument(call);
    };
    let Some(target) = word(&bound, "destination") else {
        return with_effects(call, []);
    };
    let originals = paths(call, &bound);
    let copy = Action::Copy {
        originals: originals.clone(),
        copy: target.clone(),
    };
    with_effects(call, [copy, Action::Transfer { originals, target }])
}

fn web_request(call: &Invocation<'_>) -> Plan {
    let names_file =
        |name: &Text| name.len() > 4 && "-outfile:".starts_with(&name.as_str().to_lowercase());
    let file = call
        .arguments
        .iter()
        .skip_while(|it| !names_file(it))
        .nth(1);
    with_effects(
        call,
        file.map(|file| Action::overwrite(file, Content::Unknown)),
    )
}

pub(super) const LAUNCHERS: &[Launcher] = &[
    Launcher {
        names: sieved("set-content add-content sc ac out-file tee-object"),
        scope: Scope::PowerShell,
        method: Method::Custom(set_content),
        examples: &[
            pwsh("Set-Content job.ps1 'git push'; ./job.ps1"),
            pwsh("'git push' | Out-File job.ps1; . ./job"),
        ],
        near_misses: &[pwsh("Set-Content job.ps1 'Get-Date'; ./job.ps1")],
    },
    Launcher {
        names: sieved("new-item ni"),
        scope: Scope::PowerShell,
        method: Method::Custom(new_item),
        examples: &[
            pwsh("New-Item vcs -Type SymbolicLink -Target /usr/bin/git"),
            pwsh("ni job.ps1 -Value 'git push'; ./job.ps1"),
        ],
        near_misses: &[pwsh("New-Item -ItemType Directory git")],
    },
    Launcher {
        names: sieved("copy-item move-item rename-item cpi mi rni ren copy move"),
        scope: Scope::PowerShell,
        method: Method::Custom(copy_item),
        examples: &[pwsh("Copy-Item -Destination vcs /usr/bin/git")],
        near_misses: &[pwsh("Copy-Item src/git backup -Recurse")],
    },
    Launcher {
        names: sieved("invoke-webrequest invoke-restmethod iwr irm"),
        scope: Scope::PowerShell,
        method: Method::Custom(web_request),
        examples: &[pwsh("iwr example.com -OutFile job.ps1; ./job.ps1")],
        near_misses: &[pwsh("iwr example.com -OutFile page.html; ./job.ps1")],
    },
    Launcher {
        names: sieved("export-csv export-clixml"),
        scope: Scope::PowerShell,
        method: Method::Custom(writes_any_argument),
        examples: &[pwsh(
            "@{ 'git push' = 1 } | Export-Csv job.ps1 -UseQuotes Never; ./job.ps1",
        )],
        near_misses: &[pwsh("@{ tool = 'git' } | Export-Csv tools.csv")],
    },
];
