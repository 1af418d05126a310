//! Which of a call's words may name the files that it works on.

use super::{Invocation, MAX_JOINED};
use crate::names::Names;
use crate::text::Text;

/// Options, in lower case, whose value is what a program leaves alone.
const EXCLUDING: Names = Names(
    "--exclude --exclude-dir --exclude-dirs --extend-exclude --ignore --ignore-dir --ignore-glob
    --ignore-path --ignore-paths --ignore-pattern --omit --skip --skip-dir --skip-dirs -exclude",
);

/// The tests of `find` that take a name or a path.
const NAME_TESTS: Names = Names("-iname -ipath -iwholename -name -path -wholename");

fn excludes(word: &Text) -> bool {
    let name = word.as_str().split(['=', ':']).next().unwrap_or_default();
    name.starts_with('-') && EXCLUDING.contains(&name.to_ascii_lowercase())
}

/// Each argument is one word, or the words of an array.
pub(crate) fn named_files<'w>(mut arguments: impl Iterator<Item = &'w [Text]>) -> Vec<Text> {
    let mut files = Vec::new();
    while let Some(argument) = arguments.next() {
        match argument {
            // robocopy's takes any number of folders.
            [word] if word.as_str().eq_ignore_ascii_case("/xd") => break,
            [word] if excludes(word) && word.as_str().contains('=') => {}
            [word] if excludes(word) => _ = arguments.next(),
            words => files.extend(words.iter().filter_map(value)),
        }
    }
    files
}

impl Invocation<'_> {
    pub(crate) fn excludes_files(&self) -> bool {
        self.arguments.iter().any(excludes)
    }

    /// Its operands and the values of its options, but for those that it is told to leave out.
    pub(crate) fn named_files(&self) -> Vec<Text> {
        match self.grouped {
            [] => named_files(self.arguments.chunks(1)),
            groups => named_files(groups.iter().map(|it| it.words.as_slice())),
        }
    }

    /// The words of its input, as far as that is known.
    pub(crate) fn piped_files(&self) -> Vec<Text> {
        let known = self.input.iter().filter(|it| it.is_known());
        let words = known.flat_map(|it| it.split(char::is_whitespace));
        words.filter(|it| !it.is_empty()).collect()
    }

    /// For `find`: where it starts, and what its tests pick there.
    pub(crate) fn found_files(&self) -> Vec<Text> {
        let is_start = |word: &&Text| !word.as_str().starts_with(['-', '!', '(']);
        let words = self
            .arguments
            .iter()
            .skip_while(|it| Names("-E -H -L -P -x").contains(it.as_str()));
        let mut starts: Vec<Text> = words.take_while(is_start).cloned().collect();
        if starts.is_empty() {
            starts.push(Text::new(".", self.unknown.origin(0)));
        }
        let (mut picks, mut is_pruned, mut is_negated) = (Vec::new(), false, false);
        // Whether each open bracket is negated.
        let mut brackets = Vec::new();
        let mut words = self.arguments.iter();
        while let Some(word) = words.next() {
            let was_negated = std::mem::take(&mut is_negated);
            match word.as_str() {
                "!" | "-not" => is_negated = !was_negated,
                "(" => brackets.push(was_negated != (brackets.last() == Some(&true))),
                ")" => _ = brackets.pop(),
                "-prune" => is_pruned = true,
                "-o" | "-or" if std::mem::take(&mut is_pruned) => picks.clear(),
                test if NAME_TESTS.contains(test) => {
                    let is_picked = was_negated == (brackets.last() == Some(&true));
                    picks.extend(words.next().filter(|_| is_picked).map(|it| (test, it)));
                }
                _ => is_pruned = false,
            }
        }
        let mut files = starts.clone();
        for (test, pick) in picks.into_iter().take(MAX_JOINED) {
            let anywhere = pick.as_str().len() - pick.as_str().trim_start_matches("*/").len();
            if test.ends_with("name") || anywhere > 0 {
                let starts = starts.iter().take(MAX_JOINED);
                files.extend(starts.map(|start| Text::join([start, &pick.tail(anywhere)], "/")));
            } else {
                files.push(pick.clone());
            }
        }
        files
    }
}

/// The word, or the value in `of=FILE`, `--output=FILE` and `-o./FILE`.
fn value(word: &Text) -> Option<Text> {
    match (word.split_once('='), word.as_str().as_bytes()) {
        (Some((_, value)), _) => Some(value),
        (_, [b'-', b'-', ..]) => None,
        (_, [b'-', ..]) => word.as_str().find(['.', '/', '~']).map(|at| word.tail(at)),
        _ => Some(word.clone()),
    }
}
