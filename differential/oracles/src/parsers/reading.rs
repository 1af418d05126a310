//! What a parser found in one text, and the testimony that follows from it.

use std::borrow::Cow;

use crate::Testimony;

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

    pub(super) fn testify(self, oracle: &'static str) -> Testimony {
        match (self.objection, self.call, self.doubt) {
            (Some(reason), _, _) | (None, None, Some(reason)) => {
                Testimony::abstains(oracle, reason)
            }
            (None, Some(call), _) => Testimony::git(oracle, &call),
            (None, None, None) => Testimony::no_git(oracle),
        }
    }
}
