//! The alphabet. An action wraps a script in one context and escapes it, so what the result does
//! can be predicted.
//!
//! The tables follow the shells' manuals and never the gate's. In a template:
//!
//! | hole | is filled with |
//! |---|---|
//! | `«script»` | the script |
//! | `«body»` | the script, ended so that more may follow on the same line |
//! | `«unit»` | the script as one stage of a pipeline |
//! | `«call»` | the words of a program that runs the script |
//! | `«comment»` | the script, with `#` before each line but the first |
//! | `«n»` | a number that no inner action has used |
//!
//! `«script|single»` passes the text through one of the generators' filters.

mod bash;
mod powershell;

use anyhow::{Context as _, Result, bail};
use shellgate_cases::Shell;

use super::seeds::Payload;
use super::state::{Effect, State};

/// A kind of action. Those of one kind are taken to leave a script alike for what follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Context {
    List,
    Pipe,
    Group,
    Function,
    SingleQuotes,
    DoubleQuotes,
    Escapes,
    Substitution,
    HereDocument,
    Comment,
    Variable,
    /// The result is again the plain words of one program.
    Launcher,
    Eval,
    File,
    OtherShell,
    DataRun,
}

pub(super) struct Action {
    pub(super) name: &'static str,
    pub(super) context: Context,
    pub(super) effect: Effect,
    template: &'static str,
    /// Text that this context has no way to escape.
    cannot_hold: &'static [&'static str],
    /// Whether a harmless script that must pass must still pass in this context.
    pub(super) is_promised: bool,
    /// Whether it is in the short alphabet too.
    is_core: bool,
}

const fn action(
    context: Context,
    effect: Effect,
    name: &'static str,
    template: &'static str,
) -> Action {
    Action {
        name,
        context,
        effect,
        template,
        cannot_hold: &[],
        is_promised: true,
        is_core: false,
    }
}

/// How much of the tables a walk uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alphabet {
    Whole,
    /// One action of each of the most different kinds.
    Core,
}

impl Alphabet {
    pub(super) fn of(self, shell: Shell) -> impl Iterator<Item = &'static Action> {
        let table = match shell {
            Shell::Bash => bash::ACTIONS,
            Shell::PowerShell => powershell::ACTIONS,
        };
        table
            .iter()
            .filter(move |it| self == Self::Whole || it.is_core)
    }

    /// The actions that can wrap the state. The other shell has a walk of its own, so a script that
    /// has crossed over to it meets only the core.
    pub(super) fn after(self, state: &State) -> impl Iterator<Item = &'static Action> {
        let alphabet = if state.has_crossed() {
            Self::Core
        } else {
            self
        };
        alphabet.of(state.shell).filter(|it| it.can_wrap(state))
    }
}

impl Action {
    const fn core(self) -> Self {
        Self {
            is_core: true,
            ..self
        }
    }

    const fn unpromised(self) -> Self {
        Self {
            is_promised: false,
            ..self
        }
    }

    const fn unless(self, cannot_hold: &'static [&'static str]) -> Self {
        Self {
            cannot_hold,
            ..self
        }
    }

    fn can_wrap(&self, state: &State) -> bool {
        // Every script that passes is executed, and pwsh takes a hundred times as long to start as
        // bash. So past the seed, it only wraps and is only wrapped in what has to be denied.
        let is_affordable = match state.shell {
            Shell::PowerShell if self.context == Context::OtherShell => {
                state.path.is_empty() || state.must_be_denied()
            }
            Shell::Bash if state.has_crossed() => state.payload == Payload::Forbidden,
            _ => true,
        };
        is_affordable
            && self.effect.on(&state.behaviour).is_some()
            && !self.cannot_hold.iter().any(|it| state.script.contains(it))
    }

    /// The new script, and whether any of the old one had to be escaped.
    pub(super) fn wrap(&self, state: &State) -> Result<(String, bool)> {
        fill(self.template, state)
            .with_context(|| format!("the action `{}` is malformed", self.name))
    }
}

fn fill(template: &str, state: &State) -> Result<(String, bool)> {
    let (mut script, mut has_escaped) = (String::new(), false);
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('«') {
        let (hole, after) = after.split_once('»').context("a hole is not closed")?;
        let mut names = hole.split('|');
        let mut text = form(names.next().unwrap_or_default(), state)?;
        for name in names {
            let filtered = shellgate_generators::filtered(name, &text);
            let filtered = filtered.with_context(|| format!("there is no filter `{name}`"))?;
            has_escaped |= !filtered.contains(&text);
            text = filtered;
        }
        script.extend([before, &text]);
        rest = after;
    }
    Ok((script + rest, has_escaped))
}

fn form(name: &str, state: &State) -> Result<String> {
    let script = &state.script;
    let is_call = state.context().is_none_or(|it| it == Context::Launcher);
    Ok(match (name, state.shell) {
        ("n", _) => state.path.len().to_string(),
        ("script", _) => script.clone(),
        // Only a line feed ends a comment or a here-document.
        ("body", _) if script.contains(['#', '\n']) => format!("{script}\n"),
        ("body", _) => format!("{script}; "),
        ("comment", _) => script.replace('\n', "\n# "),
        ("unit" | "call", _) if is_call => script.clone(),
        ("unit", Shell::Bash) => fill("{ «body»}", state)?.0,
        ("unit", Shell::PowerShell) => fill("& { «body»}", state)?.0,
        ("call", _) => fill("bash -c «script|single»", state)?.0,
        _ => bail!("there is no hole `{name}`"),
    })
}
