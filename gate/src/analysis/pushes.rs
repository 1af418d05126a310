//! Works out which branches a push may reach, for the key `protect`.

use super::refs::Setting;
use super::repositories::Call;
use crate::cause::Cause;
use crate::names::matches_wildcards;
use crate::rules::calls::Refusal;
use crate::rules::packs::Pack;
use crate::text::{Hole, Text};

/// What a push depends on besides its words.
pub(super) struct Checkout {
    /// Each branch that may be checked out. A hole stands for any.
    pub(super) branches: Vec<Text>,
    pub(super) settings: Vec<Setting>,
    /// Whether the command may change which branch is another's upstream.
    pub(super) may_retrack: bool,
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
        if refspecs.is_empty() && !call.is(effects.pushing_tags) {
            if self
                .checkout
                .settings
                .iter()
                .any(|it| it.is_among(known.sending_all))
            {
                return self.reaches("*");
            }
            let current = Text::hole(Hole::Branch, 0);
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
        let current = Text::hole(Hole::Branch, 0);
        let target = if self.pack.refs.current.contains(target.as_str()) {
            current.clone()
        } else {
            target
        };
        let names = if target.has(Hole::Branch) {
            let branches = self.checkout.branches.iter().filter(|it| !it.is_empty());
            branches
                .map(|it| target.replace(current.as_str(), it))
                .collect()
        } else {
            vec![target]
        };
        for name in &names {
            if !name.is_known() {
                self.doubt(refspec)?;
            } else if is_mapped {
                self.check_mapping(self.short(name.as_str()), refspec)?;
            }
            self.reaches(name.as_str())?;
        }
        Ok(())
    }

    /// The settings may send a branch to one with another name.
    fn check_mapping(&self, branch: &str, refspec: &Text) -> Check {
        let (known, settings) = (&self.pack.refs, &self.checkout.settings);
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
        } else if self.checkout.may_retrack {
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
            Some(_) if !name.contains(Hole::is_marker) => {
                Err(Refusal::new(Cause::ProtectedBranch, name))
            }
            _ => Ok(()),
        }
    }
}
