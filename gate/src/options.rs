//! Reads an option from a call's words, as `getopt_long` does. The caller knows which options a
//! program has, and what to make of an unknown one or of a doubtful value.

use std::convert::Infallible;

use crate::names::Names;
use crate::text::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    Nothing,
    /// A value, attached or as the next word.
    Value,
    /// An attached value, or none.
    AttachedValue,
}

/// An option as a call gives it.
pub(crate) struct Given<'n, 'w> {
    /// With its dashes.
    pub(crate) name: &'n str,
    /// `None` if the program is not known to have it.
    pub(crate) takes: Option<Takes>,
    pub(crate) attached: Option<Text>,
    /// The next word, if that is its value.
    pub(crate) next: Option<&'w Text>,
}

impl Given<'_, '_> {
    pub(crate) fn value(self) -> Option<Text> {
        self.attached.or_else(|| self.next.cloned())
    }
}

/// Hands each option in `word` to `take`: a long one, or letters that share a dash, the last of
/// which may have its value attached. A value in the next word is taken off `rest`.
pub(crate) fn read<'w, E>(
    word: &Text,
    rest: &mut &'w [Text],
    takes: impl Fn(&str) -> Option<Takes>,
    mut take: impl FnMut(Given<'_, 'w>) -> Result<(), E>,
) -> Result<(), E> {
    let mut give = |name: &str, takes, attached: Option<Text>| {
        let needs_next = takes == Some(Takes::Value) && attached.is_none();
        let next = needs_next.then(|| rest.split_off_first()).flatten();
        take(Given {
            name,
            takes,
            attached,
            next,
        })
    };
    let name = word.as_str().split('=').next().unwrap_or_default();
    // Some programs write a long option with one dash.
    let long = if name.len() > 2 { takes(name) } else { None };
    if name.starts_with("--") || long.is_some() {
        return give(name, long, word.split_once('=').map(|it| it.1));
    }
    for (at, letter) in word.as_str().char_indices().skip(1) {
        let name = String::from_iter(['-', letter]);
        let takes = takes(&name);
        if takes.is_some_and(|it| it != Takes::Nothing) {
            let attached = word.tail(at + letter.len_utf8());
            return give(&name, takes, Some(attached).filter(|it| !it.is_empty()));
        }
        give(&name, takes, None)?;
    }
    Ok(())
}

/// The same for a program of which it is only known which options take a value.
pub(crate) fn read_any<'w>(
    word: &Text,
    rest: &mut &'w [Text],
    valued: Names,
    mut take: impl FnMut(Given<'_, 'w>),
) {
    let takes = |name: &str| valued.contains(name).then_some(Takes::Value);
    let Ok(()) = read::<Infallible>(word, rest, takes, |option| {
        take(option);
        Ok(())
    });
}
