//! Damages scripts in the places where two readers of a shell tend to disagree.

use arbitrary::Unstructured;
use shellgate_cases::Shell;

use crate::random;

/// Quotes, escapes, line ends, comments, brackets and look-alikes that matter to both shells.
#[rustfmt::skip]
const SHARED: &[&str] = &[
    "'", "'", "\"", "\"", "''", "\"\"", "`", "\\", "\\\\", "$", "#", " #", " ", "\t", "\n", "\n", "\r",
    "\r\n", ";", "; ", "|", " | ", "&", " && ", " || ", "(", ")", "$(", "{", "}", "${", "[", "]", ">",
    "<", "=", ",", "-", "--", "*", "?", "!", ".", "/", ":", "\u{b}", "\u{c}", "\u{85}", "\u{a0}",
    "\u{2003}", "\u{200b}", "\u{2028}", "\u{3000}", "\u{feff}", "‘", "’", "“", "”", "–", "é", "🙂",
];

#[rustfmt::skip]
const BASH: &[&str] = &[
    "\\\n", "\\\n", "\\\r\n", "\n\\", "\\ ", "\\'", "\\\"", "\\`", "\\$", "\\#", "$'", "$\"", "$'\\\\'",
    "$'\\''", "$((", "))", "$[", "<(", ">(", "<<", "<<-", "<<<", "<<E\n", "\nE\n", ";;", "|&", "[[ ",
    " ]]", "$@", "$#", "$$", "${x#", "${x:-", "${IFS}", "{,}", "~", " 2>&1 ", " | sh", " | bash",
    " | xargs env", "eval ", " -c ", " -e ",
];

#[rustfmt::skip]
const POWERSHELL: &[&str] = &[
    "`\n", "`\r\n", "`\r", "` ", "`'", "`\"", "``", "`$", "`#", "`n", "`u{69}", "<#", "#>", "<##>",
    "@'\n", "\n'@", "@\"\n", "\n\"@", "\r'@", "@(", "@{", "@", " --% ", "& ", ". ", "::", "$_", "$$",
    "?.", "??", "..", "+", "‚", "‛", "„", "—", "―", "\u{2029}", " 2>&1 ", " | iex", "iex ",
    ".Invoke()", " | % ",
];

/// What a character can be mistaken for.
const LOOK_ALIKES: &[(char, &[&str])] = &[
    ('\'', &["\"", "‘", "’", "‚", "‛", "`", "\\'", "''"]),
    ('"', &["'", "“", "”", "„", "\\\"", "`\"", "\"\""]),
    (
        ' ',
        &[
            "\t", "\u{a0}", "\u{2003}", "\n", "\r", " \\\n", " `\n", ";", "\u{c}",
        ],
    ),
    (
        '\n',
        &[
            "\r", "\r\n", "\\\n", "`\n", "\n\t", "\n ", " ", "\u{85}", "\u{2028}",
        ],
    ),
    ('-', &["–", "—", "―", "--", "+"]),
    (';', &["\n", "\r", "&", "|", "\\;", "`;"]),
    ('|', &["||", "|\n", "\n|", ";", ">"]),
    ('#', &["\\#", "`#", "$#", "<#"]),
    ('\\', &["\\\\", "`", "/"]),
    ('`', &["``", "\\", "\\`"]),
    ('$', &["\\$", "`$", "$$", "@"]),
    ('(', &["((", "{", "$("]),
    (')', &["))", "}", "\\)"]),
];

/// Pairs to put around a stretch of text.
#[rustfmt::skip]
const PAIRS: &[(&str, &str)] = &[
    ("'", "'"), ("\"", "\""), ("`", "`"), ("$(", ")"), ("\"$(", ")\""), ("(", ")"), ("{ ", "; }"),
    ("#", "\n"), (" #", "\r"), ("<#", "#>"), ("‘", "’"), ("“", "”"), ("${", "}"), ("$'", "'"),
];

/// Makes one edit, which may take text from `donor`.
pub(crate) fn apply(
    shell: Shell,
    text: &mut String,
    donor: impl FnOnce(&mut Unstructured<'_>) -> String,
    entropy: &mut Unstructured<'_>,
) -> Option<()> {
    let at = place(text, entropy);
    match random::below(entropy, 16) {
        0..=5 => text.insert_str(at, token(shell, entropy)?),
        6 | 7 => text.replace_range(at..text.ceil_char_boundary(at + 1), ""),
        8..=10 => swap_look_alike(text, at, entropy)?,
        11 => {
            let (open, close) = random::pick(entropy, PAIRS)?;
            let other = place(text, entropy);
            text.insert_str(at.max(other), close);
            text.insert_str(at.min(other), open);
        }
        12 => text.push_str(token(shell, entropy)?),
        13 => text.extend([token(shell, entropy)?, &donor(entropy)]),
        14 => {
            let donor = donor(entropy);
            text.replace_range(at.., donor.get(place(&donor, entropy)..)?);
        }
        _ => {
            let donor = donor(entropy);
            let (one, other) = (place(&donor, entropy), place(&donor, entropy));
            text.insert_str(at, donor.get(one.min(other)..one.max(other))?);
        }
    }
    Some(())
}

fn token(shell: Shell, entropy: &mut Unstructured<'_>) -> Option<&'static str> {
    let tokens = match (random::below(entropy, 5), shell) {
        (0..=2, _) => SHARED,
        (_, Shell::Bash) => BASH,
        (_, Shell::PowerShell) => POWERSHELL,
    };
    random::pick(entropy, tokens).copied()
}

/// A position, mostly beside punctuation: an edit inside a word seldom changes how text is read.
fn place(text: &str, entropy: &mut Unstructured<'_>) -> usize {
    let start = random::below(entropy, text.len() + 1);
    let side = random::below(entropy, 9);
    let word = text
        .bytes()
        .skip(start)
        .take_while(u8::is_ascii_alphanumeric);
    let skipped = if side == 0 {
        0
    } else {
        word.count() + side % 2
    };
    text.floor_char_boundary(start + skipped)
}

fn swap_look_alike(text: &mut String, from: usize, entropy: &mut Unstructured<'_>) -> Option<()> {
    let (at, options) = text
        .get(from..)?
        .char_indices()
        .find_map(|(at, character)| {
            let (_, options) = LOOK_ALIKES.iter().find(|(known, _)| *known == character)?;
            Some((from + at, options))
        })?;
    text.replace_range(at..=at, random::pick(entropy, options)?);
    Some(())
}
