//! What a word with wildcards may become.

use crate::cursor::Cursor;
use crate::rules::guard::Guard;
use crate::text::{Hole, Text};

pub(super) fn has_wildcards(word: &Text) -> bool {
    word.as_str().contains(['*', '?'])
        || word
            .as_str()
            .split_once('[')
            .is_some_and(|(_, rest)| rest.contains(']'))
}

/// The word with a hole for each wildcard.
pub(super) fn with_holes(word: &Text) -> Text {
    let mut cursor = Cursor::new(word);
    let mut result = Text::default();
    loop {
        result.append(&cursor.take_while(|next| !matches!(next, '*' | '?' | '[')));
        let origin = cursor.origin();
        match cursor.bump() {
            None => return result,
            Some('[') => {
                // A class may hold brackets, so it is taken to reach the last one in its part.
                let part = cursor.rest().split('/').next().unwrap_or_default();
                cursor.seek(cursor.at() + part.rfind(']').map_or(part.len(), |at| at + 1));
            }
            Some(_) => {}
        }
        result.push_hole(Hole::Words, origin);
        result.push_hole(Hole::Matched, origin);
    }
}

/// The guarded program's path, if the pattern could be aimed at it. A bare `*` matches it too, but
/// that is how anybody names all files.
pub(super) fn aimed_at_guarded(guard: &Guard, word: &Text) -> Option<Text> {
    let folder = word.as_str().rfind(['/', '\\']).map_or(0, |at| at + 1);
    let pattern = word.tail(folder).as_str().to_lowercase();
    let is_aimed = pattern.contains(|character| !matches!(character, '*' | '.'));
    let mut names = guard
        .names()
        .flat_map(|name| [name.to_owned(), format!("{name}.exe")]);
    let name = names.find(|name| {
        // `*.exe` is how anybody names all programs.
        is_aimed && pattern != "*.exe" && may_match(&pattern, name)
    })?;
    let mut path = word.slice(0..folder);
    path.append(&Text::new(&name, word.origin(folder)));
    Some(path)
}

/// Any class is taken to match any character.
fn may_match(pattern: &str, name: &str) -> bool {
    // Bit `n` is set if the pattern so far can match the first `n` letters.
    let mut reached = 1_u64;
    let mut rest = pattern.chars();
    while let Some(next) = rest.next() {
        let is_class = next == '[';
        if is_class {
            let inside = rest.as_str();
            let end = inside.find(":]]").map(|at| at + 3);
            let end = end.or_else(|| inside.get(1..)?.find(']').map(|at| at + 2));
            rest = inside
                .get(end.unwrap_or(inside.len())..)
                .unwrap_or_default()
                .chars();
        }
        let fits = |letter| is_class || next == '?' || next == letter;
        let letters = name.chars().enumerate().filter(|&(_, letter)| fits(letter));
        let steps = letters.fold(0, |steps, (index, _)| steps | 1 << index);
        reached = if next == '*' {
            reached | reached.wrapping_neg()
        } else {
            (reached & steps) << 1
        };
        if reached == 0 {
            return false;
        }
    }
    reached >> name.len() & 1 == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pattern_that_can_pick_out_git_is_aimed_at_it() {
        let is_aimed = |pattern| {
            aimed_at_guarded(&crate::Policy::never().guard, &Text::new(pattern, 0)).is_some()
        };
        assert!(
            ["/bin/g*t", "gi?", "[g]it", "???", "gi[[:lower:]]", "G*.exe"]
                .into_iter()
                .all(is_aimed)
        );
        assert!(
            !["*", "*.*", "src/*.rs", "g??t", "gi?/x", "*.exe"]
                .into_iter()
                .any(is_aimed)
        );
    }
}
