//! Wrappers that do a little more than a row can say.

use super::options::Options;
use super::wrapper::Wrapper;
use super::{Action, Invocation, Plan, Source};
use crate::names::Names;
use crate::syntax::Dialect;
use crate::text::Text;

/// The wrapper's plan, with `change` applied to the command that it starts.
fn with_command(
    call: &Invocation<'_>,
    wrapper: &Wrapper,
    change: impl Fn(Vec<Text>) -> Vec<Action>,
) -> Plan {
    let actions = wrapper.plan(call)?.into_iter();
    let changed = actions.flat_map(|action| match action {
        Action::Start(words) => change(words),
        other => vec![other],
    });
    Ok(changed.collect())
}

/// BSD's takes a command after the file. That of Linux looks for `-c` among all its arguments.
pub(super) fn script(call: &Invocation<'_>, wrapper: &Wrapper) -> Plan {
    let anywhere = Options {
        permutes: true,
        ..wrapper.options
    };
    let parsed = anywhere.parse(call.arguments).unwrap_or_default();
    let mut actions = wrapper.plan(call)?;
    if parsed.operands.len() > 1 {
        let scripts = parsed.values(wrapper.scripts).cloned();
        actions.extend(scripts.map(|code| Action::script(Dialect::Sh, code)));
    }
    Ok(actions)
}

/// `uv tool run` is `uv run`, and some options hand the command to Python.
pub(super) fn uv(call: &Invocation<'_>, wrapper: &Wrapper) -> Plan {
    let arguments = match call.arguments {
        [first, rest @ ..] if first.as_str() == "tool" => rest,
        all => all,
    };
    with_command(&Invocation { arguments, ..*call }, wrapper, |words| {
        let own = arguments.iter().take(arguments.len() - words.len());
        let has = |names| own.clone().any(|it| Names(names).contains(it.as_str()));
        let is_input = words.first().is_some_and(|it| it.as_str() == "-");
        let python = if has("-m --module") {
            "python -m"
        } else if has("-s --script --gui-script") || is_input {
            "python"
        } else {
            ""
        };
        let python = Names(python).iter();
        let python = python.map(|it| Text::new(it, call.unknown.origin(0)));
        vec![Action::Start(python.chain(words).collect())]
    })
}

/// It stands in for the program that it is given. A few verbs of its own take a command.
pub(super) fn rtk(call: &Invocation<'_>, wrapper: &Wrapper) -> Plan {
    with_command(call, wrapper, |words| match words.split_first() {
        Some((verb, rest)) if Names("err proxy run summary test").contains(verb.as_str()) => {
            let command = rest.iter().skip_while(|it| it.as_str().starts_with('-'));
            let command: Vec<Text> = command.cloned().collect();
            // Whether a shell joins the words differs between verbs and releases.
            let is_joined = verb.as_str() != "proxy" || command.len() == 1;
            let script = is_joined.then(|| Action::script(Dialect::Sh, Text::join(&command, " ")));
            script.into_iter().chain([Action::Start(command)]).collect()
        }
        Some((verb, rest)) if verb.as_str() == "read" => {
            vec![Action::Start(
                [&[Text::new("cat", verb.origin(0))], rest].concat(),
            )]
        }
        _ => vec![Action::Start(words)],
    })
}

/// `npm:build` is short for `npm run build`.
pub(super) fn concurrently(call: &Invocation<'_>, wrapper: &Wrapper) -> Plan {
    let mut actions = wrapper.plan(call)?;
    for action in &mut actions {
        if let Action::Evaluate {
            source: Source::Inline(code),
            ..
        } = action
            && let Some((manager, script)) = code.split_once(':')
            && Names("bun npm pnpm yarn").contains(manager.as_str())
        {
            // Brackets after a wildcard leave some scripts out.
            let script = script.split_once('(').map_or(script, |it| it.0);
            *code = Text::join([&manager, &script], " run ");
        }
    }
    Ok(actions)
}
