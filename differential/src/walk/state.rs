//! A script that the walk has built, what it is predicted to do, and the abstraction of it.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use shellgate_cases::{Case, Shell};

use super::actions::{Action, Context};
use super::seeds::{Payload, Seed};
use crate::gates::Answer;

/// The characters that some context has to escape, or that decide where it ends, by kind.
const SPECIAL: [&[char]; 3] = [&['\'', '"'], &['$', '`'], &['\n']];

/// What becomes of the payload when the script is executed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Role {
    Runs,
    /// It is code that is not reached.
    Dormant,
    Data,
}

#[derive(Clone)]
pub(super) struct Behaviour {
    pub(super) role: Role,
    /// If all that it prints is another script of the walk, what that one does.
    output: Option<Arc<Behaviour>>,
}

/// What an action does with the script that it wraps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// Runs it, and prints what it prints.
    Keeps,
    /// Runs it, and does not pass on its output as a script.
    Captures,
    Skips,
    Prints,
    Stores,
    /// Runs it, and then what it printed.
    RunsOutput,
}

impl Effect {
    /// `None` if the result cannot be predicted.
    pub(super) fn on(self, inner: &Behaviour) -> Option<Behaviour> {
        let (role, output) = match (self, inner.role) {
            (Self::Keeps, _) => return Some(inner.clone()),
            (Self::RunsOutput, _) => return inner.output.as_deref().cloned(),
            (Self::Skips, Role::Runs) => (Role::Dormant, None),
            (Self::Skips | Self::Captures, role) => (role, None),
            (Self::Prints, _) => (Role::Data, Some(Arc::new(inner.clone()))),
            (Self::Stores, _) => (Role::Data, None),
        };
        Some(Behaviour { role, output })
    }
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) shell: Shell,
    pub(super) script: String,
    pub(super) payload: Payload,
    pub(super) behaviour: Behaviour,
    /// The actions that built it, from the innermost.
    pub(super) path: Vec<&'static Action>,
    /// Whether the gate has to pass it.
    pub(super) is_promised: bool,
    is_escaped: bool,
}

/// All of a state that is taken to matter for what further actions make of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    shell: Shell,
    has_crossed: bool,
    /// `None` for a harmless payload, whose role changes no verdict.
    role: Option<Role>,
    /// If it prints a script, whether that one has to be denied.
    prints_forbidden: Option<bool>,
    contexts: Vec<Context>,
    special: [bool; SPECIAL.len()],
    /// The depth of escapes, capped at one.
    is_escaped: bool,
    /// The gate's ground, or the shape that it passed by.
    label: String,
}

impl State {
    pub(super) fn of(seed: &Seed) -> Self {
        Self {
            shell: seed.shell,
            script: seed.script.clone(),
            payload: seed.payload,
            behaviour: Behaviour {
                role: Role::Runs,
                output: None,
            },
            path: Vec::new(),
            is_promised: seed.payload != Payload::Forbidden,
            is_escaped: false,
        }
    }

    pub(super) fn then(&self, action: &'static Action) -> Result<Self> {
        let (script, has_escaped) = action.wrap(self)?;
        let behaviour = action.effect.on(&self.behaviour);
        // Text that is only printed or stored is harmless, whatever it says.
        let is_inert = matches!(action.effect, Effect::Prints | Effect::Stores);
        Ok(Self {
            shell: match (action.context, self.shell) {
                (Context::OtherShell, Shell::Bash) => Shell::PowerShell,
                (Context::OtherShell, Shell::PowerShell) => Shell::Bash,
                (_, shell) => shell,
            },
            script,
            payload: self.payload,
            behaviour: behaviour.context("an action was taken where it does not apply")?,
            path: [&self.path[..], &[action]].concat(),
            is_promised: action.is_promised && (self.is_promised || is_inert),
            is_escaped: self.is_escaped || has_escaped,
        })
    }

    pub(super) fn must_be_denied(&self) -> bool {
        self.payload == Payload::Forbidden && self.behaviour.role == Role::Runs
    }

    /// The outermost context.
    pub(super) fn context(&self) -> Option<Context> {
        self.path.last().map(|action| action.context)
    }

    pub(super) fn has_crossed(&self) -> bool {
        self.path.iter().any(|it| it.context == Context::OtherShell)
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.path.iter().map(|it| it.name.to_owned()).collect()
    }

    pub(super) fn case(&self) -> Case {
        Case::made_up(self.shell, self.script.clone())
    }

    /// The signature that remembers the last `contexts` contexts.
    pub(super) fn signature(&self, answer: &Answer, contexts: usize) -> Signature {
        let outermost = self.path.iter().rev().take(contexts);
        let output = self.behaviour.output.as_ref();
        Signature {
            shell: self.shell,
            has_crossed: self.has_crossed(),
            role: (self.payload != Payload::Harmless).then_some(self.behaviour.role),
            prints_forbidden: output
                .map(|it| self.payload == Payload::Forbidden && it.role == Role::Runs),
            contexts: outermost.map(|action| action.context).collect(),
            special: SPECIAL.map(|it| self.script.contains(it)),
            is_escaped: self.is_escaped,
            label: answer.label().to_owned(),
        }
    }
}
