//! Lets the name of a ref that a call prints be an operand, and keeps such names harmless.

use super::{Interpreter, Limited};
use crate::analysis::disk::LOOK_COST;
use crate::analysis::ledger::Flag;
use crate::analysis::refs::Refs;
use crate::analysis::repositories::Call;
use crate::cause::Cause;
use crate::path::Path;
use crate::rules::calls::{self, Refusal};
use crate::rules::front_ends::ANY_NAME;
use crate::rules::packs::{Output, Pack, Prints};
use crate::text::{Hole, Text};

/// The work of reading one repository's refs or settings.
const READING_COST: usize = 16 * LOOK_COST;

/// The holes that stand for a list of refs.
pub(super) fn several_refs() -> String {
    String::from_iter([Hole::Words, Hole::Ref, Hole::Ref].map(Hole::marker))
}

/// The arguments with only the tag where a ref fills a hole, so that shapes take it for a plain
/// operand. Where there may be several refs, a second one follows.
pub(super) fn with_refs(arguments: &[Text]) -> Vec<Text> {
    let several = several_refs();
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
    let is_odd = |part: &str| part.starts_with('+') || (is_refspec && part.starts_with('-'));
    let is_like_option = rest.len() > 1 && rest.starts_with('-');
    !word.contains(char::is_whitespace) && (is_like_option || rest.split(['/', ':']).any(is_odd))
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
                && !text.starts_with(['-', '.', '/'])
                && !text.contains("/.")
                && !text.contains("..")
                && !text.contains("^@")
                && !text.contains("^-")
        };
        let operands = self.usage.operands_in(rest);
        let is_plain = match self.only.0 {
            "" if self.is_list => true,
            "" => {
                (operands.len() <= 1 || self.combines) && operands.iter().all(|it| is_revision(it))
            }
            _ => operands.len() <= 1 && operands.iter().all(|it| self.only.contains(it.as_str())),
        };
        is_plain
            && self.usage.fit(rest, &mut |_| None).is_ok()
            && (self.is_list || rest.iter().all(|it| it.as_str() != "--"))
    }
}

impl<'a> Interpreter<'a> {
    /// The repository at each place where a call may work, or `None` if that cannot be told.
    pub(super) fn repositories_for(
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
        // The command makes a folder that is missing, perhaps with a repository of its own.
        let is_there = |folder: &Path| call.folders.is_empty() || disk.find(folder).is_some();
        let around = |folder| is_there(folder).then(|| Refs::around(disk, pack, folder));
        Ok(folders.iter().map(around).collect())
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
        let whole = Call::new(pack, arguments);
        // It prints the name of a file as it is.
        let operands = whole.operands();
        let mut may_echo = |word: &Text| {
            let is_made = self.written.may_make(word);
            is_made || self.is_path(&call.folders, word) == Some(true)
        };
        if !row.is_list
            && !row.combines
            && row.only.0.is_empty()
            && operands.iter().any(&mut may_echo)
        {
            return Ok(None);
        }
        if row.prints != Prints::Ids {
            let repositories = self.repositories_for(pack, &whole)?;
            let are_plain =
                repositories.is_some_and(|it| it.iter().flatten().all(Refs::has_only_plain_names));
            if !are_plain
                || self.ledger.is_raised(Flag::NamedUnknownRef)
                || (row.prints == Prints::Names && self.ledger.is_raised(Flag::Fetched))
            {
                return Ok(None);
            }
        }
        let one = |tag: Hole| String::from_iter([Hole::Computed.marker(), tag.marker()]);
        let markers = match row.prints {
            _ if row.is_list => several_refs(),
            Prints::Branch if call.folders.is_empty() => {
                self.note_printed_branch(pack, &whole)?;
                one(Hole::Branch)
            }
            _ => one(Hole::Ref),
        };
        Ok(Some(Text::new(&markers, self.ledger.site.start)))
    }

    /// For a permitted call that changes something.
    pub(super) fn check_new_names(
        &mut self,
        pack: &'static Pack,
        arguments: &[Text],
    ) -> Result<(), Refusal> {
        let call = Call::new(pack, arguments);
        let effects = &pack.effects;
        if call.is(effects.fetching) {
            self.ledger.raise(Flag::Fetched);
        }
        if !call.is(effects.naming) {
            return Ok(());
        }
        let values = call.options_but(effects.messages).into_iter();
        let mut words = call.operands();
        words.extend(values.filter_map(|it| it.1));
        let is_unknown = |word: &Text| {
            !word.is_known_but_for_refs()
                || (word.as_str() == ANY_NAME && call.is(effects.switching))
        };
        if call.is(effects.cloning) || words.iter().any(is_unknown) {
            self.ledger.raise(Flag::NamedUnknownRef);
        }
        // A push without a colon only names a ref that is there.
        let is_new = |word: &&Text| !call.is(effects.pushing) || word.as_str().contains(':');
        let odd = (words.iter().filter(is_new)).find(|it| makes_odd_name(it.as_str()));
        odd.map_or(Ok(()), |word| Err(Refusal::at(Cause::OddRefName, word)))
    }
}
