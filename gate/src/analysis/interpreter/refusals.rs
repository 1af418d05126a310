//! Turns the refusal of a call into a finding, with advice.

use super::{Interpreter, Limited};
use crate::analysis::ledger::Finding;
use crate::budget::NODE_COST;
use crate::cause::Cause;
use crate::rules::advice::Adviser;
use crate::rules::calls::Refusal;
use crate::rules::guard::Guarded;
use crate::text::Text;
use crate::verdict::Ground;

/// The work of trying the changes that might make one word pass.
const ADVICE_COST: usize = 16 * NODE_COST;

impl Interpreter<'_> {
    /// `words` are the program's name and its arguments.
    pub(super) fn refusal_of(
        &mut self,
        program: &Guarded,
        words: &[Text],
        refusal: Refusal,
    ) -> Limited<Finding> {
        let finding =
            self.ledger
                .finding_on(&program.name, Ground::Runs, self.ledger.site, refusal.cause);
        let spelled = |_| Text::join(words, " ").filled("…").as_str().to_owned();
        let mut finding = Finding {
            call: self.ledger.script.as_ref().map(spelled),
            word: refusal.word,
            asks: match refusal.cause {
                Cause::AskedCall => true,
                Cause::DeniedCall | Cause::ProtectedBranch | Cause::UnknownBranch => false,
                _ => finding.asks,
            },
            ..finding
        };
        let is_misfit = matches!(
            refusal.cause,
            Cause::GuardedCall
                | Cause::UnlistedCall
                | Cause::IncompleteCall
                | Cause::ForbiddenWord
                | Cause::ComputedWord
                | Cause::MayBePath
        );
        if is_misfit && program.needs_shape() && self.ledger.would_report(&finding) {
            let arguments = words.get(1..).unwrap_or_default();
            self.budget.spend(ADVICE_COST)?;
            let policy = self.policy;
            let is_path = &mut |folders: &[Text], word: &Text| self.is_path(folders, word);
            let mut adviser = Adviser {
                policy,
                program,
                is_path,
            };
            (finding.nearest, finding.pattern) =
                (adviser.nearest(arguments), adviser.pattern(arguments));
        }
        Ok(finding)
    }

    pub(super) fn refuse_call(
        &mut self,
        program: &Guarded,
        words: &[Text],
        refusal: Refusal,
    ) -> Limited<()> {
        let finding = self.refusal_of(program, words, refusal)?;
        self.ledger.record(finding);
        Ok(())
    }
}
