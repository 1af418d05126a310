//! Limits on one decision. They count work and depth, never time, so load cannot flip a verdict.

use std::cell::Cell;

use crate::cause::Cause;

/// The longest command that is read, in bytes.
pub(crate) const MAX_COMMAND_BYTES: usize = 1 << 20;

/// How deep brackets, quotes, launchers and nested shells may nest.
const MAX_LEVELS: usize = 64;

/// How deep the decision may recurse. Each nested script may nest to `MAX_LEVELS` by itself, so
/// their sum needs a bound of its own to protect the stack.
const MAX_FRAMES: usize = 6 * MAX_LEVELS;

/// One unit is about the cost of scanning or copying one byte.
pub(crate) const MAX_WORK: usize = 96 * MAX_COMMAND_BYTES;

/// The work for a file in which only evidence is sought. Nobody should notice the wait.
pub(crate) const QUICK_WORK: usize = MAX_WORK / 12;

/// The work on all of a command's files, after which only excerpts of shell scripts are read.
const MAX_TOTAL_WORK: usize = 16 * MAX_WORK;

/// The price of building one node of a tree, in units of work.
pub(crate) const NODE_COST: usize = 256;

/// A limit that a command went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Size,
    Nesting,
    Work,
}

impl From<Limit> for Cause {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Size => Self::TooLong,
            Limit::Nesting => Self::TooDeep,
            Limit::Work => Self::TooMuchWork,
        }
    }
}

/// What one decision has used so far.
#[derive(Debug, Default)]
pub(crate) struct Budget {
    work: Cell<usize>,
    /// The work on files that is done.
    total: Cell<usize>,
    levels: Cell<usize>,
    frames: Cell<usize>,
}

/// One step of depth, given back when dropped.
#[must_use]
pub(crate) struct Depth<'a>(&'a Cell<usize>);

impl Drop for Depth<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

/// Work that is counted by itself until this is dropped.
#[must_use]
pub(crate) struct Apart<'a> {
    budget: &'a Budget,
    outer: usize,
    start: usize,
}

impl Drop for Apart<'_> {
    fn drop(&mut self) {
        let Budget { work, total, .. } = self.budget;
        total.set(
            total
                .get()
                .saturating_add(work.replace(self.outer) - self.start),
        );
    }
}

impl Budget {
    /// Gives a file a budget of its own, so that a large one leaves enough for the next.
    pub(crate) fn apart(&self, work: usize) -> Apart<'_> {
        Apart {
            budget: self,
            outer: self.work.replace(MAX_WORK - work),
            start: MAX_WORK - work,
        }
    }

    #[cfg(test)]
    pub(crate) fn spent(&self) -> usize {
        self.work.get() + self.total.get()
    }

    pub(crate) fn is_overdrawn(&self) -> bool {
        self.total.get() > MAX_TOTAL_WORK
    }

    pub(crate) fn spend(&self, units: usize) -> Result<(), Limit> {
        self.work.set(self.work.get().saturating_add(units));
        if self.work.get() > MAX_WORK {
            return Err(Limit::Work);
        }
        Ok(())
    }

    /// Enters one level of nesting as a person would count it.
    pub(crate) fn nest(&self) -> Result<Depth<'_>, Limit> {
        self.spend(NODE_COST)?;
        Self::deepen(&self.levels, MAX_LEVELS)
    }

    /// Enters one node of a script's tree.
    pub(crate) fn visit(&self) -> Result<Depth<'_>, Limit> {
        self.spend(NODE_COST / 2)?;
        Self::deepen(&self.frames, MAX_FRAMES)
    }

    pub(crate) fn is_in_script(&self) -> bool {
        self.frames.get() > 0
    }

    fn deepen(depth: &Cell<usize>, limit: usize) -> Result<Depth<'_>, Limit> {
        if depth.get() >= limit {
            return Err(Limit::Nesting);
        }
        depth.set(depth.get() + 1);
        Ok(Depth(depth))
    }
}
