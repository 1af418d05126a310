//! Follows which branch is checked out, and refuses a push to one that the policy protects.

use super::{Interpreter, Limited};
use crate::analysis::facts::Facts;
use crate::analysis::ledger::Flag;
use crate::analysis::pushes::{Checkout, Push};
use crate::analysis::refs::Refs;
use crate::analysis::repositories::Call;
use crate::cause::Cause;
use crate::rules::calls::Refusal;
use crate::rules::front_ends::ANY_NAME;
use crate::rules::packs::{Pack, may_have_key};
use crate::text::{Hole, Text};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Seen {
    /// The command switches to it somewhere.
    Anywhere,
    /// It does so at a place that may be reached at any time.
    OutOfLine,
    /// A call may print it as the one that is checked out.
    Printed,
}

/// The branches that a command switches to. In a name, a hole stands for any text.
#[derive(Default)]
pub(super) struct Branches {
    seen: Facts<Seen, Text>,
    /// Those that this walk has come past.
    so_far: Vec<Text>,
    /// How many scripts, loops and children lie around the place being walked. The command is the first.
    depth: usize,
}

impl Branches {
    /// Whether the place is reached once, and before all that stands after it.
    fn is_in_line(&self) -> bool {
        self.depth <= 1
    }

    fn add(&mut self, name: Text) {
        self.seen.add(Seen::Anywhere, name.clone());
        if self.is_in_line() {
            self.so_far.push(name);
        } else {
            self.seen.add(Seen::OutOfLine, name);
        }
    }

    /// Ends a walk. Returns whether all that it read is still true.
    pub(super) fn settle(&mut self) -> bool {
        self.so_far.clear();
        self.seen.settle()
    }
}

fn any_branch() -> Text {
    Text::hole(Hole::Computed, 0)
}

impl Interpreter<'_> {
    /// Walks something that may run again, or later than it stands.
    pub(super) fn out_of_line<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.branches.depth += 1;
        let result = walk(self);
        self.branches.depth -= 1;
        result
    }

    /// Each branch that may be checked out where a call works.
    fn checked_out(&mut self, pack: &'static Pack, call: &Call<'_>) -> Limited<Vec<Text>> {
        let is_here = call.folders.is_empty() && call.paths.is_empty();
        let certain = self.paths.branch.clone().filter(|_| is_here);
        let branches = &mut self.branches;
        let mut names = match certain {
            _ if !branches.is_in_line() => branches.seen.read(&Seen::Anywhere).to_vec(),
            Some(_) => branches.seen.read(&Seen::OutOfLine).to_vec(),
            None => [&branches.so_far, branches.seen.read(&Seen::OutOfLine)].concat(),
        };
        match (certain, self.repositories_for(pack, call)?) {
            (Some(name), Some(_)) => names.push(name),
            (_, repositories) => {
                let name = |refs: Option<Refs<'_>>| Some(Text::new(&refs?.branch()?, 0));
                let repositories = repositories.unwrap_or_else(|| vec![None]).into_iter();
                names.extend(repositories.map(|it| name(it).unwrap_or_else(any_branch)));
            }
        }
        Ok(names)
    }

    /// The name may be used after another branch has been checked out.
    pub(super) fn note_printed_branch(
        &mut self,
        pack: &'static Pack,
        call: &Call<'_>,
    ) -> Limited<()> {
        if !self.policy.settings.protect.is_empty() {
            for name in self.checked_out(pack, call)? {
                self.branches.seen.add(Seen::Printed, name);
            }
        }
        Ok(())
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
        let open = call.words.first().filter(|it| !it.is_known());
        if let Some(word) = open.filter(|_| !self.is_lenient()) {
            return Ok(Err(Refusal::at(Cause::ComputedWord, word)));
        } else if !call.is(pack.effects.sending) {
            return self.note_switch(pack, &call).map(Ok);
        }
        let repositories = self.repositories_for(pack, &call)?.unwrap_or_default();
        let steers = |setting: &Text| may_have_key(pack.refs.steering, setting);
        let is_relocated = (pack.refs.relocating.iter()).any(|it| self.variables.is_set(it));
        let checkout = Checkout {
            branches: self.checked_out(pack, &call)?,
            printed: self.branches.seen.read(&Seen::Printed).to_vec(),
            settings: repositories
                .iter()
                .flatten()
                .flat_map(Refs::settings)
                .collect(),
            may_retrack: self.ledger.is_raised(Flag::Retracked),
            may_reroute: is_relocated
                || self.ledger.is_raised(Flag::Rerouted)
                || call.settings.iter().any(steers),
        };
        let push = Push {
            pack,
            protected,
            checkout,
            doubts: !self.is_lenient(),
        };
        Ok(push.check(&call))
    }

    fn note_switch(&mut self, pack: &'static Pack, call: &Call<'_>) -> Limited<()> {
        let effects = &pack.effects;
        if call.is(effects.naming) {
            self.ledger.raise(Flag::Retracked);
        }
        if call.may_set(pack.refs.steering) {
            self.ledger.raise(Flag::Rerouted);
        }
        let (made, operands) = (call.values(effects.branching), call.operands());
        let has_paths = (call.words.iter().rev().skip(1)).any(|it| it.as_str() == "--");
        let targets = match call.is(effects.switching) {
            true if !made.is_empty() => made.clone(),
            true if has_paths && operands.len() > 1 => Vec::new(),
            true => operands,
            false if call.is(effects.rebasing) => operands.into_iter().skip(1).collect(),
            false if call.is(effects.cloning) || call.is(effects.creating) => vec![any_branch()],
            false => Vec::new(),
        };
        for target in &targets {
            self.paths.branch = None;
            for name in names_for(pack, target, !made.is_empty()) {
                self.branches.add(name);
            }
        }
        let options = call.options_but(effects.branching);
        let is_plain = call
            .words
            .first()
            .is_some_and(|it| effects.switching.contains(it.as_str()))
            && options
                .iter()
                .all(|it| effects.plain_switching.contains(&it.0))
            && call.folders.is_empty()
            && !has_paths;
        if let [target] = targets.as_slice()
            && is_plain
            && let Some([Some(refs)]) = self.repositories_for(pack, call)?.as_deref()
            && (!made.is_empty() || refs.has_branch(target.as_str()))
        {
            self.paths.branch = names_for(pack, target, !made.is_empty()).into_iter().next();
        }
        Ok(())
    }
}

/// What the branch may be called that a switch to `target` checks out, the likeliest first.
fn names_for(pack: &Pack, target: &Text, is_new: bool) -> Vec<Text> {
    let name = target.as_str();
    if name == ANY_NAME || name == "-" || name.contains("@{") || target.may_split() {
        return vec![any_branch()];
    } else if is_new {
        return vec![target.with_holes(Hole::Branch, Hole::Computed)];
    } else if !target.is_known() {
        return vec![any_branch()];
    }
    // A branch that tracks a remote's is called as that one is there.
    let tracked = target.split_once('/').map(|it| it.1);
    let short = name.strip_prefix(pack.refs.branches.unwrap_or_default());
    let names = [target.clone()].into_iter().chain(tracked);
    names.chain(short.map(|it| Text::new(it, 0))).collect()
}
