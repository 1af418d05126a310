//! What a run is about, and so which calls its cases are built around.

use arbitrary::Unstructured;
use shellgate_cases::Pattern;

use crate::call::Call;
use crate::{expand, planting, random};

/// The calls that a generator plants.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Subject {
    /// git with any arguments, for a rule that forbids all of it.
    #[default]
    Git,
    /// Real calls from git's manual, mostly written plainly, for a rule that permits some.
    GitCalls,
    /// Calls that fit one of these patterns, and their harmless neighbours.
    Patterns(Vec<Pattern>),
}

impl Subject {
    pub(crate) fn call(&self, entropy: &mut Unstructured<'_>) -> Call {
        match self {
            Self::Git => git("any", entropy),
            Self::GitCalls => git("real", entropy),
            Self::Patterns(patterns) => match random::pick(entropy, patterns) {
                Some(pattern) => planting::call(pattern, entropy),
                None => git("any", entropy),
            },
        }
    }

    /// A file may inspect under every rule, so for git as such its call must change something.
    pub(crate) fn call_for_a_file(&self, entropy: &mut Unstructured<'_>) -> Call {
        match self {
            Self::Git => git("any-change", entropy),
            Self::GitCalls => git("real-in-a-file", entropy),
            Self::Patterns(_) => self.call(entropy),
        }
    }

    /// The rule that makes a script.
    pub(crate) fn aim(&self) -> &'static str {
        match self {
            Self::Git => "start",
            Self::GitCalls => "mostly-plain",
            Self::Patterns(_) => "some-calls",
        }
    }

    /// The rule that makes a project. A file hides a name only where a backstop is sure to be there.
    pub(crate) fn project_aim(&self) -> &'static str {
        match self {
            Self::Git => "git-project",
            _ => "readable-project",
        }
    }

    /// Real git runs each distinct call, and edits would make them countless.
    pub(crate) fn suits_edits(&self) -> bool {
        *self != Self::GitCalls
    }
}

fn git(rule: &str, entropy: &mut Unstructured<'_>) -> Call {
    Call {
        program: "git".to_owned(),
        words: expand::words(rule, entropy).unwrap_or_default(),
    }
}
