//! Ordinary programs that have an option whose value is a command.

use super::file_writers::{copy, output_files};
use super::{
    Action, Content, Invocation, Launcher, Method, Plan, Scope, doubtful, ordinary, with_effects,
};
use crate::cause::Cause;
use crate::names::{Names, sieved};
use crate::syntax::Dialect;
use crate::text::{Hole, Text};
use crate::verdict::{bash, pwsh};

/// An ordinary program, unless it is given one of `options`. Its other options need not be known,
/// so a word is taken for one of these whenever it could be.
pub(super) fn runs_options(call: &Invocation<'_>, options: Names) -> Vec<Action> {
    let mut scripts = Vec::new();
    for (index, argument) in call.arguments.iter().enumerate() {
        if let Some(attached) = options
            .iter()
            .find_map(|option| attached_value(argument, option, index))
        {
            let following = call
                .arguments
                .get(index + 1)
                .filter(|_| attached.is_empty());
            let code = following.unwrap_or(&attached);
            // tar's checkpoint action has this prefix.
            let code = code.tail(if code.as_str().starts_with("exec=") {
                5
            } else {
                0
            });
            scripts.push(Action::EvaluateLater(Dialect::Sh, code));
        }
    }
    let mut actions = ordinary(call);
    actions.extend(doubtful(call.arguments));
    actions.extend((!scripts.is_empty()).then(|| Action::Unknown(call.arguments.to_vec())));
    actions.extend(scripts);
    actions
}

/// It finds its compressors on the `PATH`, and unpacks files whose names are not known.
fn tar(call: &Invocation<'_>) -> Plan {
    const OPTIONS: Names = Names(
        "+I +F --use-compress-program --to-command --checkpoint-action --info-script
        --new-volume-script --rmt-command --rsh-command --transform --xform",
    );
    Ok([
        runs_options(call, OPTIONS),
        vec![Action::Unknown(Vec::new())],
    ]
    .concat())
}

/// Its settings name the programs that it calls, and may come from a file that a variable names.
fn apt_cache(call: &Invocation<'_>) -> Plan {
    let mut actions = runs_options(call, Names("-o --option"));
    actions.push(Action::Unknown(Vec::new()));
    Ok(actions)
}

fn sort(call: &Invocation<'_>) -> Plan {
    Ok([
        runs_options(call, Names("--compress-program")),
        output_files(call),
    ]
    .concat())
}

fn install(call: &Invocation<'_>) -> Plan {
    Ok([runs_options(call, Names("--strip-program")), copy(call)?].concat())
}

/// The words after `-W` are expanded once more.
fn compgen(call: &Invocation<'_>) -> Plan {
    let mut actions = runs_options(call, Names("-C -F"));
    let has_list = call
        .arguments
        .iter()
        .any(|it| it.as_str().starts_with('-') && it.as_str().contains('W'));
    if has_list
        && call
            .arguments
            .iter()
            .any(|it| !it.is_known() || it.as_str().contains(['$', '`', '(']))
    {
        actions.push(Action::Opaque(Cause::ExpandedWordList));
    }
    Ok(actions)
}

/// Some systems have these as scripts, which take the programs that they call from the environment.
fn script_on_disk(call: &Invocation<'_>) -> Plan {
    with_effects(
        call,
        [Action::Unknown(Vec::new()), Action::Print(Content::Unknown)],
    )
}

/// What is attached to `option`, if `argument` may be that option.
pub(super) fn attached_value(argument: &Text, option: &str, index: usize) -> Option<Text> {
    let word = argument.as_str();
    if option.starts_with("--") {
        let (name, value) = argument
            .split_once('=')
            .unwrap_or_else(|| (argument.clone(), Text::default()));
        let name = name
            .as_str()
            .split(Hole::is_marker)
            .next()
            .unwrap_or_default();
        return (name.len() > 3 && option.starts_with(name)).then_some(value);
    }
    // tar takes its first argument for letters even without a dash.
    let is_cluster = !word.starts_with("--")
        && (word.starts_with('-') || (index == 0 && option.starts_with('+')));
    let letters = word
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-');
    let at = letters
        .into_iter()
        .position(|byte| option.as_bytes().last() == Some(&byte));
    at.filter(|_| is_cluster).map(|at| argument.tail(at + 1))
}

pub(super) const LAUNCHERS: &[Launcher] = &[
    Launcher {
        names: sieved("rg"),
        scope: Scope::Any,
        method: Method::RunsOptions(Names("--pre --hostname-bin")),
        examples: &[
            bash("rg --pre git x"),
            bash(r#"rg "$(cat option)" git"#),
            bash("rg --hostname-bin git x"),
        ],
        near_misses: &[bash("rg --pretty git")],
    },
    Launcher {
        names: sieved("ag"),
        scope: Scope::Any,
        method: Method::RunsOptions(Names("--pager")),
        examples: &[bash("ag --pager git x")],
        near_misses: &[bash("ag git src")],
    },
    Launcher {
        names: sieved("apt-cache"),
        scope: Scope::Any,
        method: Method::Custom(apt_cache),
        examples: &[
            bash("apt-cache -o Dir::Bin::dpkg=git policy"),
            bash("echo 'Dir::Bin::dpkg git;' > c; APT_CONFIG=c apt-cache policy"),
        ],
        near_misses: &[bash("apt-cache policy git")],
    },
    Launcher {
        names: sieved("sort"),
        scope: Scope::Any,
        method: Method::Custom(sort),
        examples: &[bash("sort --compress-prog=git big")],
        near_misses: &[pwsh("sort git")],
    },
    Launcher {
        names: sieved("split"),
        scope: Scope::Any,
        method: Method::RunsOptions(Names("--filter")),
        examples: &[
            bash("split --filter='git push'"),
            bash(r#"split --filter="$(cat job)" log"#),
        ],
        near_misses: &[bash("split -l 9 notes")],
    },
    Launcher {
        names: sieved("tar gtar"),
        scope: Scope::Any,
        method: Method::Custom(tar),
        examples: &[
            bash("tar -xf a --to-command='git push'"),
            bash("tar cIf git a b"),
        ],
        near_misses: &[bash("tar -czf a.tgz git")],
    },
    Launcher {
        names: sieved("rsync"),
        scope: Scope::Any,
        method: Method::RunsOptions(Names("-e --rsh --rsync-path")),
        examples: &[
            bash("rsync -e 'git push' a host:b"),
            bash(r#"rsync -e"$(cat job)" a host:b"#),
            bash(r#"rsync --rsh="$(cat job)" a host:b"#),
            bash(r#"rsync --rsync-path="$(cat job)" a host:b"#),
        ],
        near_misses: &[bash("rsync -e 'ssh -p 22' a host:b")],
    },
    Launcher {
        names: sieved("compgen complete"),
        scope: Scope::Posix,
        method: Method::Custom(compgen),
        examples: &[
            bash("compgen -C 'git push' x"),
            bash("compgen -W '$(git push)'"),
        ],
        near_misses: &[bash("compgen -c git")],
    },
    Launcher {
        names: sieved("egrep fgrep zgrep zcat gunzip shasum"),
        scope: Scope::Any,
        method: Method::Custom(script_on_disk),
        examples: &[bash("GREP=git zgrep x log")],
        near_misses: &[bash("zgrep git log")],
    },
    Launcher {
        names: sieved("install ginstall"),
        scope: Scope::Any,
        method: Method::Custom(install),
        examples: &[
            bash(r#"install -s --strip-program="$(cat tool)" a b"#),
            bash(r#"install /bin/sh run; ./run -c "$job""#),
        ],
        near_misses: &[bash("install -m 755 app bin/app")],
    },
];
