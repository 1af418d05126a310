//! Follows what calls do with refs: which they make, check out, print and push to.

use super::{Interpreter, Limited};
use crate::analysis::disk::LOOK_COST;
use crate::analysis::ledger::Flag;
use crate::analysis::pushes::{Checkout, Push};
use crate::analysis::refs::Refs;
use crate::analysis::repositories::Call;
use crate::cause::Cause;
use crate::rules::calls::{self, Refusal};
use crate::rules::front_ends::ANY_NAME;
use crate::rules::packs::{Output, Pack, Prints};
use crate::text::{Hole, Text};

/// The work of reading one repository's refs or settings.
const READING_COST: usize = 16 * LOOK_COST;

/// The arguments with only the tag where a ref fills a hole, so that shapes take it for a plain
/// operand. Where there may be several refs, a second one follows.
pub(super) fn with_refs(arguments: &[Text]) -> Vec<Text> {
    let several = String::from_iter([Hole::Words, Hole::Ref, Hole::Ref].map(Hole::marker));
    let mut words = Vec::with_capacity(arguments.len());
    for argument in arguments {
        let mut word = argument.clone();
        for tag in [Hole::Ref, Hole::Branch]
            .into_iter()
            .filter(|it| argument.has(*it))
        {
            for hole in [Hole::Computed, Hole::Words] {
                let tagged = String::from_iter([hole.marker(), tag.marker()]);
                word = word.replace(&tagged, &Text::hole(tag, argument.origin(0)));
            }
        }
        words.push(word);
        if argument.as_str().contains(&several) {
            words.push(Text::hole(Hole::Ref, argument.origin(0)));
        }
    }
    words
}

/// Whether a word could give a new ref a name that begins with `+` or `-`.
fn makes_odd_name(word: &str) -> bool {
    let is_refspec = word.contains(':') && !word.contains("://");
    // Where it leads a refspec, a plus has been judged as the option that it stands for.
    let rest = word
        .strip_prefix('+')
        .filter(|_| is_refspec)
        .unwrap_or(word);
    let is_attached = rest.starts_with('-') && !rest.starts_with("--") && rest.contains('+');
    let is_odd = |part: &str| {
        part.starts_with('+') || (is_refspec && part.starts_with('-') && !rest.starts_with(part))
    };
    !word.contains(char::is_whitespace) && (is_attached || rest.split(['/', ':', '=']).any(is_odd))
}

impl Output {
    fn fits(&self, words: &[Text]) -> bool {
        let Some(rest) = self.usage.rest(self.usage.program(), words) else {
            return false;
        };
        // A word that is no revision may be printed as it is, and a range is several lines.
        let is_revision = |word: &Text| {
            let is_inner = |it: char| {
                it.is_ascii_alphanumeric() || "_-./@{}~^".contains(it) || Hole::is_ref(it)
            };
            let text = word.as_str();
            text.chars().all(is_inner)
                && !text.starts_with('-')
                && !text.contains("..")
                && !text.contains("^@")
                && !text.contains("^-")
        };
        let operands = self.usage.operands_in(rest);
        let is_plain = match self.only.0 {
            "" if self.is_list => true,
            "" => operands.len() <= 2 && operands.iter().all(|it| is_revision(it)),
            _ => operands.len() <= 1 && operands.iter().all(|it| self.only.contains(it.as_str())),
        };
        is_plain
            && self.usage.fit(rest, &mut |_| None).is_ok()
            && (self.is_list || rest.iter().all(|it| it.as_str() != "--"))
    }
}

impl<'a> Interpreter<'a> {
    /// The repository at each place where a call may work, or `None` if that cannot be told.
    fn repositories_for(
        &mut self,
        pack: &'static Pack,
        call: &Call<'_>,
    ) -> Limited<Option<Vec<Option<Refs<'a>>>>> {
        let is_moved = !call.paths.is_empty()
            || pack
                .variables
                .locating
                .iter()
                .any(|it| self.variables.is_set(it));
        let Some(folders) = self.working_folders(&call.folders).filter(|_| !is_moved) else {
            return Ok(None);
        };
        self.budget.spend(folders.len() * READING_COST)?;
        let disk = self.paths.disk;
        Ok(Some(
            folders
                .iter()
                .map(|it| Refs::around(disk, pack, it))
                .collect(),
        ))
    }

    /// What a call prints, if that can only be object ids or harmless names of refs.
    pub(super) fn printed_names(
        &mut self,
        pack: &'static Pack,
        arguments: &[Text],
    ) -> Limited<Option<Text>> {
        let call = calls::Call::new(pack, arguments);
        let Some(row) = pack
            .outputs
            .iter()
            .find(|it| !call.has_settings && it.fits(&call.words))
        else {
            return Ok(None);
        };
        if row.prints != Prints::Ids {
            let repositories = self.repositories_for(pack, &Call::new(pack, arguments))?;
            let are_plain =
                repositories.is_some_and(|it| it.iter().flatten().all(Refs::has_only_plain_names));
            if !are_plain || self.ledger.is_raised(Flag::NamedUnknownRef) {
                return Ok(None);
            }
        }
        let holes: &[Hole] = match row.prints {
            _ if row.is_list => &[Hole::Words, Hole::Ref, Hole::Ref],
            Prints::Branch if call.folders.is_empty() => &[Hole::Computed, Hole::Branch],
            _ => &[Hole::Computed, Hole::Ref],
        };
        let markers: String = holes.iter().map(|it| it.marker()).collect();
        Ok(Some(Text::new(&markers, self.ledger.site.start)))
    }

    /// For a permitted call that changes something.
    pub(super) fn check_new_names(
        &mut self,
        pack: &'static Pack,
        arguments: &[Text],
    ) -> Result<(), Refusal> {
        let call = Call::new(pack, arguments);
        if !call.is(pack.effects.naming) {
            return Ok(());
        }
        if !call.words.iter().all(Text::is_known_but_for_refs) {
            self.ledger.raise(Flag::NamedUnknownRef);
        }
        // A push without a colon only names a ref that is there.
        let is_new = |word: &&Text| !call.is(pack.effects.pushing) || word.as_str().contains(':');
        let odd = call
            .words
            .iter()
            .filter(is_new)
            .find(|it| makes_odd_name(it.as_str()));
        odd.map_or(Ok(()), |word| Err(Refusal::at(Cause::OddRefName, word)))
    }

    /// Notes the branches that a call may check out, and refuses a push to a protected one.
    pub(super) fn check_branches(
        &mut self,
        pack: &'static Pack,
        arguments: &[Text],
    ) -> Limited<Result<(), Refusal>> {
        let protected = &self.policy.settings.protect;
        let call = Call::new(pack, arguments);
        if protected.is_empty() || pack.refs.head.is_none() {
            return Ok(Ok(()));
        }
        let is_open = call.words.first().is_some_and(|it| !it.is_known());
        if is_open && !self.is_lenient() {
            return Ok(call
                .words
                .first()
                .map_or(Ok(()), |it| Err(Refusal::at(Cause::ComputedWord, it))));
        } else if !call.is(pack.effects.sending) {
            return self.note_switch(pack, &call).map(Ok);
        }
        let unknown = Text::hole(Hole::Computed, 0);
        let mut checkout = Checkout {
            branches: self.switched_to.read(&()).to_vec(),
            settings: Vec::new(),
            may_retrack: self.ledger.is_raised(Flag::Retracked),
        };
        let is_plain = call.settings.iter().all(|it| pack.is_plain_setting(it));
        let repositories = self.repositories_for(pack, &call)?.filter(|_| is_plain);
        for refs in repositories.unwrap_or_else(|| vec![None]) {
            checkout
                .settings
                .extend(refs.iter().flat_map(Refs::settings));
            if !(self.paths.has_switched && call.folders.is_empty() && is_plain) {
                let branch = refs.and_then(|it| it.branch());
                checkout
                    .branches
                    .push(branch.map_or(unknown.clone(), |it| Text::new(&it, 0)));
            }
        }
        let doubts = !self.is_lenient();
        Ok(Push {
            pack,
            protected,
            checkout,
            doubts,
        }
        .check(&call))
    }

    fn note_switch(&mut self, pack: &'static Pack, call: &Call<'_>) -> Limited<()> {
        let effects = &pack.effects;
        if call.is(effects.naming) || call.is(effects.configuring) {
            self.ledger.raise(Flag::Retracked);
        }
        let made = call.values(effects.branching);
        let has_paths = call
            .words
            .iter()
            .rev()
            .skip(1)
            .any(|it| it.as_str() == "--");
        let is_switch = call.is(effects.switching);
        let targets = match call.operands() {
            operands if call.is(effects.rebasing) => operands.into_iter().skip(1).collect(),
            _ if !is_switch => Vec::new(),
            _ if !made.is_empty() => made.clone(),
            operands if has_paths && operands.len() > 1 => Vec::new(),
            operands => operands,
        };
        for target in &targets {
            let name = target.as_str();
            if name == ANY_NAME || name == "-" || name.contains("@{") || !target.is_known() {
                self.switched_to.add((), Text::hole(Hole::Computed, 0));
                continue;
            }
            // A branch that tracks a remote's is called as that one is there.
            let tracked = target
                .split_once('/')
                .map(|it| it.1)
                .filter(|_| made.is_empty());
            let short = name
                .strip_prefix(pack.refs.branches.unwrap_or_default())
                .map(|it| Text::new(it, 0));
            for name in [target.clone()].into_iter().chain(tracked).chain(short) {
                self.switched_to.add((), name);
            }
        }
        if let [target] = targets.as_slice()
            && is_switch
            && call.folders.is_empty()
            && call.words.len() == 2 + made.len() + call.operands().len().min(made.len())
        {
            let has = |refs: &Option<Refs<'_>>| {
                refs.as_ref()
                    .is_some_and(|it| !made.is_empty() || it.has_branch(target.as_str()))
            };
            self.paths.has_switched = self
                .repositories_for(pack, call)?
                .is_some_and(|it| it.len() == 1 && it.iter().all(has));
        }
        Ok(())
    }
}
