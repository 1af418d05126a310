//! Scans Perl for the operators that start programs or evaluate text.

use crate::cursor::Cursor;
use crate::languages::common::literal;
use crate::languages::common::words::Effect::{self, Opaque, Reaches, Spawns};
use crate::languages::common::words::{
    Table, Word, backquotes, index, is_word_character, reach_if_listed, words,
};
use crate::languages::{Reach, ReadResult, Reading};
use crate::names::Names;
use crate::text::Text;

const SIGILS: &str = "$@";
const PRAGMAS: Names = Names("strict warnings utf8 feature v5");
/// The flags of a substitution, besides the `e` that makes its replacement code.
const FLAGS: &str = "msixpodualngcr";

pub(super) const SPAWNING: Names = Names("system exec readpipe");

const WORDS: &Table<Effect> = &[
    (Spawns, SPAWNING.0),
    (Opaque, "evalbytes syscall CORE IPC open2 open3"),
    // `<>` opens each name in `@ARGV` as two-argument `open` does, and `@INC` holds hooks that
    // give `use` its code.
    (
        Reaches(Reach::Anything),
        "require fork glob dbmopen tie ARGV INC",
    ),
    (
        Reaches(Reach::Writes),
        "sysopen rename unlink link symlink chmod mkdir rmdir truncate",
    ),
];

pub(super) fn read(code: &Text, reading: &mut Reading) -> ReadResult {
    let mut start = Cursor::new(code);
    while let Some(next) = skip_plain_substitution(start) {
        start = next;
    }
    let effects = index(WORDS);
    let mut may_substitute = false;
    for word in words(start) {
        if may_substitute && evaluates_twice(&word) {
            return Err(word.place());
        }
        let takes_block = || word.next().starts_with('{');
        match (word.text, effects.get(word.text)) {
            ("s", _) => {
                // With a letter or `$` as its delimiter, words inside it are not what they seem.
                let hides_words = word
                    .next()
                    .starts_with(|c| is_word_character(c) || c == '$');
                if hides_words && !word.before.ends_with(['$', '@', '%', '\\', '\'', '/']) {
                    return Err(word.place());
                }
                if hides_words && word.before.ends_with(['%', '\\', '/']) {
                    reading.reaches(Reach::Anything);
                }
                may_substitute = true;
            }
            _ if word.before.ends_with('$')
                && word.text.starts_with(is_word_character)
                && !matches!(word.text, "ARGV" | "INC") => {}
            // The command is the body of the here-document, not the text in backquotes.
            ("`", _) if word.before.trim_end().trim_end_matches('~').ends_with("<<") => {
                return Err(word.place());
            }
            // The module may be a file that a `BEGIN` block wrote.
            ("use" | "no", _) if reading.reach == Reach::Writes => reading.reaches(Reach::Anything),
            ("qx", _) => reading.start(word.quoted_command(SIGILS), word.place())?,
            ("eval", _) if !takes_block() => return Err(word.place()),
            ("do", _) if !takes_block() => reading.reaches(Reach::Anything),
            ("use" | "no", _) => {
                let module = word.word_after("").map_or("", |module| module.text);
                reading.reaches(reach_if_listed(PRAGMAS, module, Reach::Prints));
            }
            _ if may_dereference(&word) => reading.reaches(Reach::Anything),
            (_, Some(Spawns)) => reading.start(word.command(SIGILS), word.place())?,
            (_, Some(Opaque)) => return Err(word.place()),
            ("open", _) => reading.reaches(opening_reach(&word).ok_or(word.place())?),
            (_, Some(Reaches(reach))) => reading.reaches(*reach),
            (_, None) => {}
        }
    }
    backquotes(start, SIGILS, reading)
}

/// Any string can serve as a reference, and so reach a function, `@ARGV` or `@INC` by a computed
/// name. A comment may stand between the parts.
fn may_dereference(word: &Word<'_>) -> bool {
    let next = word.next();
    match word.text {
        "$" if next.starts_with('{') => !word
            .word_after("{")
            .is_some_and(|name| name.text.starts_with(is_word_character) && name.after.sees("}")),
        "&" if word.before.ends_with('&') && !word.before.ends_with("&&") => false,
        "$" | "@" | "%" | "&" | "*" => next.starts_with(['{', '$', '#']),
        ">" => word.before.ends_with('-'),
        // The middle of a leading `s{…}{…}`.
        "}" if word.before.starts_with("s{") && word.before.rfind(['{', '}']) == Some(1) => false,
        // The arrow between subscripts is optional.
        "]" | "}" => next.starts_with(['[', '{', '#']),
        // Symbol tables, as in `$::{…}` and `$main'{…}`.
        ":" => word.before.ends_with(':'),
        "'" => word.before.ends_with("main"),
        _ => false,
    }
}

/// At the start of a program there is no doubt about what `s/…/…/` is, so its text can be skipped
/// unless something in it is code.
fn skip_plain_substitution(mut cursor: Cursor<'_>) -> Option<Cursor<'_>> {
    literal::eat(&mut cursor, "s").then_some(())?;
    let delimiter = cursor.bump().filter(|c| "/|#!~,".contains(*c))?;
    let (mut closed, mut in_variable, mut previous) = (0, false, delimiter);
    while closed < 2 {
        let next = cursor.bump()?;
        match next {
            _ if next == delimiter => closed += 1,
            '\\' if cursor.bump()? == 'c' => return None,
            // Subscripts, dereferences and `(?{…})` hold code.
            '[' | '{' if in_variable && !is_group_number(cursor) => return None,
            '{' if matches!(previous, '?' | '*') => return None,
            _ => {}
        }
        in_variable = SIGILS.contains(next) || in_variable && next != delimiter;
        previous = next;
    }
    cursor.eat_while(|c| FLAGS.contains(c));
    (literal::eat(&mut cursor, ";") || cursor.peek().is_none()).then_some(cursor)
}

fn is_group_number(mut cursor: Cursor<'_>) -> bool {
    !cursor.eat_while(|c| c.is_ascii_digit()).is_empty() && cursor.sees("}")
}

/// Whether the word could be flags such as `gee`.
fn evaluates_twice(word: &Word<'_>) -> bool {
    let flags = word
        .text
        .chars()
        .take_while(|&c| c == 'e' || FLAGS.contains(c));
    word.before.ends_with(|c: char| c.is_ascii_punctuation())
        && flags.clone().count() == word.text.len()
        && flags.filter(|&c| c == 'e').count() > 1
}

/// An `open` is no pipe if its second argument is a literal without one.
fn opening_reach(word: &Word<'_>) -> Option<Reach> {
    let mut cursor = word.after;
    literal::eat(&mut cursor, "(");
    cursor.eat_while(|c| is_word_character(c) || c == '$' || c == ' ');
    cursor.eat(",").then_some(())?;
    let mode = literal::string(&mut cursor, "")?;
    let mode = mode.as_str().trim();
    literal::skip_space(&mut cursor);
    let is_whole = cursor.peek().is_none_or(|next| ",);".contains(next)) || cursor.sees("or ");
    let is_file = mode.starts_with(['<', '>']) || !mode.contains(['|', '$', '@']);
    let reach = if mode.starts_with(['>', '+']) {
        Reach::Writes
    } else {
        Reach::Prints
    };
    (is_whole && is_file).then_some(reach)
}
