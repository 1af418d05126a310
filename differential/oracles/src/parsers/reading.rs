//! What a parser found in one text, and the evidence that follows from it.

use std::borrow::Cow;

use crate::{Call, Evidence, Observation, Rule};

#[derive(Default)]
pub(super) struct Reading {
    /// Why nothing that was found can be trusted.
    objection: Option<Cow<'static, str>>,
    /// The first forbidden call, as it is written and as words.
    call: Option<(String, Call)>,
    /// The first thing that could start a program.
    doubt: Option<Cow<'static, str>>,
}

impl Reading {
    pub(super) fn object(&mut self, reason: impl Into<Cow<'static, str>>) {
        self.objection.get_or_insert_with(|| reason.into());
    }

    /// A call of a program that the rule watches. An argument that is not literal is `None`.
    pub(super) fn see_call(
        &mut self,
        rule: &Rule,
        name: &str,
        arguments: &[Option<String>],
        text: impl FnOnce() -> String,
    ) {
        let known = arguments.iter().map(|it| it.clone().unwrap_or_default());
        let call: Call = [name.to_owned()].into_iter().chain(known).collect();
        match rule.judge_words(&call) {
            Observation::Git => _ = self.call.get_or_insert_with(|| (text(), call)),
            Observation::NoGit if !arguments.contains(&None) => {}
            _ => self.doubt("it cannot tell whether the call is forbidden"),
        }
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
            (None, Some((text, call)), _) => Evidence::written(oracle, &text, call),
            (None, None, None) => Evidence::no_git(oracle),
        }
    }
}
