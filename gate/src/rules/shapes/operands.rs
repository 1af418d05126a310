//! What the operands of a permitted call may be.

use super::Operands;
use super::usage::{Mismatch, Sorted, may_be_option};
use crate::cause::Cause;
use crate::names::Names;
use crate::text::{Hole, Text};

/// Whether a word names something on disk, or `None` if that cannot be told.
pub(crate) type IsPath<'a> = &'a mut dyn FnMut(&Text) -> Option<bool>;

impl Operands {
    /// Whether it matters how many there are, or where.
    pub(crate) fn are_counted(self) -> bool {
        matches!(
            self,
            Self::None | Self::Reference | Self::Paths | Self::One | Self::Key | Self::Last
        )
    }

    pub(super) fn check<'w>(
        self,
        sorted: &Sorted<'w>,
        is_path: IsPath<'_>,
    ) -> Result<(), Mismatch<'w>> {
        let (before, after) = (&sorted.before_dashes, &sorted.after_dashes);
        let all = || before.iter().chain(after).copied();
        let refuse =
            |word: Option<&'w Text>, cause| word.map_or(Ok(()), |it| Err((Some(it), cause)));
        let is_one_file = self == Self::Revised
            && matches!(after.as_slice(), [file] if !file.may_split() && !file.has(Hole::Words));
        let heeds_dashes = matches!(self, Self::Any | Self::Paths | Self::Named | Self::Unstaged);
        if !(is_one_file || heeds_dashes) {
            let is_open = |word: &&Text| may_be_option(word) || word.may_split();
            refuse(all().find(is_open), Cause::ComputedWord)?;
        }
        let first = before.first().copied();
        match self {
            Self::Any | Self::Plain | Self::Revised => Ok(()),
            Self::Reference => {
                let is_open = |word: &&Text| {
                    !word.is_known() || Names("delete drop expire write").contains(word.as_str())
                };
                refuse(all().find(is_open).or(all().nth(1)), Cause::ForbiddenWord)
            }
            Self::None => refuse(all().next(), Cause::ForbiddenWord),
            Self::Paths => refuse(first, Cause::ForbiddenWord),
            Self::Last => refuse(first.filter(|_| sorted.is_permuted), Cause::ForbiddenWord),
            Self::One | Self::Key => {
                refuse(all().nth(1), Cause::ForbiddenWord)?;
                refuse(
                    all().find(|word| word.has(Hole::Words)),
                    Cause::ComputedWord,
                )?;
                let is_key = |word: &Text| word.as_str().contains('.') && !sorted.is_permuted;
                let is_alone = |word: &Text| is_key(word) && first.is_some() && !sorted.has_dashes;
                refuse(
                    all().find(|it| self == Self::Key && !is_alone(it)),
                    Cause::ForbiddenWord,
                )
            }
            Self::Refspecs => {
                refuse(
                    all().find(|word| !word.is_known_but_for_refs()),
                    Cause::ComputedWord,
                )?;
                refuse(
                    all().find(|word| !is_plain_refspec(word.as_str())),
                    Cause::ForbiddenWord,
                )
            }
            Self::Addresses => {
                refuse(all().find(|it| has_open_scheme(it)), Cause::ComputedWord)?;
                refuse(
                    all().find(|it| starts_helper(it.as_str())),
                    Cause::ForbiddenWord,
                )
            }
            Self::Named => {
                all().next().ok_or((None, Cause::IncompleteCall))?;
                // Brackets make a pattern too, but some frameworks name their files with them.
                let is_open = |word: &&Text| {
                    is_sweeping(word.as_str())
                        || (word.as_str().contains('[') && is_path(word) != Some(true))
                };
                refuse(all().find(is_open), Cause::ForbiddenWord)
            }
            Self::Branch => {
                refuse(
                    before.iter().skip(1).chain(after).next().copied(),
                    Cause::MayBePath,
                )?;
                // These make a pathspec, and none can be in a branch's name.
                let is_pattern = |name: &Text| {
                    let name = name.as_str();
                    name.contains(['*', '?', '[', ':', '\\'])
                        || name.starts_with(['.', '/'])
                        || name.ends_with('/')
                };
                // A revision comes before a path of its name. In a folder that is known, one that
                // a call has printed is no path which was only echoed.
                let is_revision =
                    |name: &Text| name.len() == 1 && name.as_str().starts_with(Hole::is_ref);
                let may_be_path = |name: &&Text| {
                    if is_revision(name) {
                        return is_path(&Text::new(".", 0)).is_none();
                    }
                    is_pattern(name) || is_path(name) != Some(false)
                };
                refuse(first.filter(may_be_path), Cause::MayBePath)
            }
            Self::Unstaged => {
                // A name that is both a path and a commit is refused, unless `--` follows.
                let mut is_file = |word: &Text| {
                    !sorted.has_dashes && (word.has(Hole::Matched) || is_path(word) == Some(true))
                };
                refuse(
                    first.filter(|it| it.as_str() != "HEAD" && !is_file(it)),
                    Cause::ForbiddenWord,
                )
            }
        }
    }
}

/// A plus forces, an empty or a null source deletes, and a pattern lets `--prune` delete local
/// branches. A call that should print a ref may print nothing.
fn is_plain_refspec(word: &str) -> bool {
    let source = word.split_once(':').map(|(source, _)| source);
    let deletes =
        source.is_some_and(|source| source.chars().all(|it| it == '0' || Hole::is_ref(it)));
    let forces = word.trim_start_matches(Hole::is_ref).starts_with('+');
    !(deletes || forces || word.contains('*') || starts_helper(word))
}

/// For `name::` and for a scheme that it does not know, git starts `git-remote-name`.
fn starts_helper(address: &str) -> bool {
    let is_foreign = |(scheme, _)| !Names("file git http https ssh").contains(scheme);
    address.contains("::") || address.split_once("://").is_some_and(is_foreign)
}

/// Whether the unknown part of an address could complete a helper's name.
fn has_open_scheme(address: &Text) -> bool {
    let is_open = |(start, _): (&str, _)| !start.trim_end_matches(":/").contains(['/', '\\', '@']);
    (address.as_str().split_once(Hole::is_marker)).is_some_and(is_open)
}

/// Whether git takes a path for a pattern, or for all that lies in the working folder.
fn is_sweeping(path: &str) -> bool {
    let last = path
        .trim_end_matches(['/', '\\'])
        .rsplit(['/', '\\'])
        .next();
    path.starts_with(':') || path.contains(['*', '?']) || matches!(last, Some("." | ".."))
}
