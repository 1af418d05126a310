//! What a parser found in one text, and the evidence that follows from it.

use std::borrow::Cow;

use crate::Evidence;

#[derive(Default)]
pub(super) struct Reading {
    /// Why nothing that was found can be trusted.
    objection: Option<Cow<'static, str>>,
    /// The first call of git.
    call: Option<String>,
    /// The first thing that could start a program.
    doubt: Option<Cow<'static, str>>,
}

impl Reading {
    pub(super) fn object(&mut self, reason: impl Into<Cow<'static, str>>) {
        self.objection.get_or_insert_with(|| reason.into());
    }

    pub(super) fn see_git(&mut self, call: impl FnOnce() -> String) {
        self.call.get_or_insert_with(call);
    }

    pub(super) fn doubt(&mut self, reason: impl Into<Cow<'static, str>>) {
        self.doubt.get_or_insert_with(|| reason.into());
    }

    pub(super) fn doubt_command(&mut self, name: &str) {
        self.doubt
            .get_or_insert_with(|| format!("`{name:.60}` could start anything").into());
    }

    pub(super) fn into_evidence(self, oracle: &'static str) -> Evidence {
        match (self.objection, self.call, self.doubt) {
            (Some(reason), _, _) | (None, None, Some(reason)) => Evidence::abstains(oracle, reason),
            (None, Some(call), _) => Evidence::git(oracle, &call),
            (None, None, None) => Evidence::no_git(oracle),
        }
    }
}
