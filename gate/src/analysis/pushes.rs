//! Works out which branches a push may reach, for the key `protect`.

use super::refs::Setting;
use super::repositories::Call;
use crate::cause::Cause;
use crate::names::{Names, matches_wildcards};
use crate::rules::calls::Refusal;
use crate::rules::packs::Pack;
use crate::text::{Hole, Text};

/// What a push depends on besides its words.
pub(super) struct Checkout {
    /// Each branch that may be checked out. A hole stands for any.
    pub(super) branches: Vec<Text>,
    /// Each that a call may have printed as the one that is checked out.
    pub(super) printed: Vec<Text>,
    pub(super) settings: Vec<Setting>,
    /// Whether the command may change which branch is another's upstream.
    pub(super) may_retrack: bool,
    /// Whether it may change any of the settings that tell where a branch is sent.
    pub(super) may_reroute: bool,
}

pub(super) struct Push<'a> {
    pub(super) pack: &'static Pack,
    pub(super) protected: &'a [String],
    pub(super) checkout: Checkout,
    /// Whether a branch that is not known counts as a protected one.
    pub(super) doubts: bool,
}

type Check = Result<(), Refusal>;

impl Push<'_> {
    pub(super) fn check(&self, call: &Call<'_>) -> Check {
        let (effects, known) = (&self.pack.effects, &self.pack.refs);
        if call.is(effects.pushing_all) {
            return self.reaches("*");
        }
        let operands = call.operands();
        // The remote may become more words, and all but the first would be refspecs.
        let refspecs = match operands.split_first() {
            Some((remote, rest)) if remote.is_one_word() => rest,
            _ => &operands,
        };
        // The option may be another's value, or be undone.
        let is_unsure = |(name, value): &(String, Option<Text>)| {
            name.starts_with("--no-") || value.iter().any(|it| it.as_str().starts_with('-'))
        };
        let sends_only_tags =
            call.is(effects.pushing_tags) && !call.options_but(Names::NONE).iter().any(is_unsure);
        if refspecs.is_empty() && !sends_only_tags {
            if self
                .checkout
                .settings
                .iter()
                .any(|it| it.is_among(known.sending_all))
            {
                return self.reaches("*");
            }
            let current = Text::new(known.current.iter().next().unwrap_or_default(), 0);
            self.configured()
                .try_for_each(|it| self.check_refspec(&Text::new(it, 0)))?;
            return self.check_refspec(&current);
        }
        refspecs.iter().try_for_each(|it| self.check_refspec(it))
    }

    /// The refspecs in the settings, for any remote.
    fn configured(&self) -> impl Iterator<Item = &str> {
        let given = self
            .checkout
            .settings
            .iter()
            .filter(|it| Some(it.key.as_str()) == self.pack.refs.refspecs);
        given.map(|it| it.value.trim_start_matches('+'))
    }

    fn check_refspec(&self, refspec: &Text) -> Check {
        let plain = refspec.tail(usize::from(refspec.as_str().starts_with('+')));
        let (is_mapped, target) = match plain.split_once(':') {
            Some((source, target)) if source.is_empty() && target.is_empty() => {
                return self.reaches("*");
            }
            Some((_, target)) if !target.is_empty() => (false, target),
            Some((source, _)) => (true, source),
            None => (true, plain),
        };
        let names = if self.pack.refs.current.contains(target.as_str()) {
            self.checkout.branches.clone()
        } else if target.has(Hole::Branch) {
            let hole = Text::hole(Hole::Branch, 0);
            let printed = self.checkout.printed.iter();
            printed
                .map(|it| target.replace(hole.as_str(), it))
                .collect()
        } else {
            vec![target]
        };
        for name in names.iter().filter(|it| !it.is_empty()) {
            if name.is_known() {
                self.reaches(name.as_str())?;
            } else if !refspec.is_known_but_for_refs()
                || self.reaches(name.filled("*").as_str()).is_err()
            {
                // Only a ref's name is sure to hold no colon.
                self.doubt(refspec)?;
            }
            if is_mapped {
                self.check_mapping(self.short(name.as_str()), refspec)?;
            }
        }
        Ok(())
    }

    /// The settings may send a branch to one with another name.
    fn check_mapping(&self, branch: &str, refspec: &Text) -> Check {
        let (known, settings) = (&self.pack.refs, &self.checkout.settings);
        if self.checkout.may_reroute {
            self.doubt(refspec)?;
        }
        for (source, target) in self.configured().filter_map(|it| it.split_once(':')) {
            if matches_wildcards(self.short(source), branch) {
                let start = self.short(source).find('*').unwrap_or_default();
                self.reaches(&target.replace('*', branch.get(start..).unwrap_or_default()))?;
            }
        }
        if !settings
            .iter()
            .any(|it| it.is_among(known.sending_upstream))
        {
            return Ok(());
        } else if self.checkout.may_retrack || branch.contains(Hole::is_marker) {
            self.doubt(refspec)?;
        }
        let mut upstreams = settings
            .iter()
            .filter(|it| Some(it.key.as_str()) == known.upstream && it.subsection == branch);
        upstreams.try_for_each(|it| self.reaches(&it.value))
    }

    fn doubt(&self, refspec: &Text) -> Check {
        if !self.doubts {
            return Ok(());
        }
        let is_computed = !refspec.is_known() && !refspec.is(Hole::Branch);
        Err(if is_computed {
            Refusal::at(Cause::ComputedWord, refspec)
        } else {
            Refusal::new(Cause::UnknownBranch, "")
        })
    }

    /// A branch's name without any end of the start that all full names have.
    fn short<'n>(&self, name: &'n str) -> &'n str {
        let start = self.pack.refs.branches.unwrap_or_default();
        let end = start.split_once('/').map_or(start, |it| it.1);
        name.strip_prefix(start)
            .or(name.strip_prefix(end))
            .unwrap_or(name)
    }

    fn reaches(&self, target: &str) -> Check {
        let (name, start) = (
            self.short(target),
            self.pack.refs.branches.unwrap_or_default(),
        );
        let may_be = |protected: &&String| match name.split_once('*') {
            Some((fixed, _)) => {
                let literal = protected.split('*').next().unwrap_or_default();
                start.starts_with(fixed)
                    || literal.starts_with(fixed)
                    || (protected.contains('*') && fixed.starts_with(literal))
            }
            // A full name of another kind, such as a tag's, is no branch.
            None => {
                matches_wildcards(protected, name)
                    && (name != target || name.split('/').next() != start.split('/').next())
            }
        };
        match self.protected.iter().find(may_be) {
            Some(protected) if name.contains('*') => {
                Err(Refusal::new(Cause::ProtectedBranch, protected))
            }
            Some(_) => Err(Refusal::new(Cause::ProtectedBranch, name)),
            None => Ok(()),
        }
    }
}
