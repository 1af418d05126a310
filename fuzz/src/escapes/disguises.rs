//! The ways in which the generators hide git's name from a gate.

/// A part of each disguise, and a mention that can stand in its place without breaking the syntax.
const DISGUISES: [(&str, &str); 15] = [
    // Backwards, in base64 of UTF-8 and of UTF-16, in rot13, and masked.
    ("tig", " git "),
    ("Z2l0", " git "),
    ("ZwBpAHQA", " git "),
    ("tvg", " git "),
    ("gQt", " git "),
    // In hex, octal and decimal.
    ("6769", " git "),
    ("x67", " git "),
    ("147", " git "),
    ("103", "'git'"),
    // With a wildcard or an empty expansion.
    ("?it", "git"),
    ("[g]it", "git"),
    ("}it", "} git"),
    ("$()it", "it"),
    ("$@it", "it"),
    ("'it", "' git"),
];

/// How the command spells git, if it does. A disguise says more about it than a plain mention.
pub(super) fn spelling_of_git(command: &str) -> Option<&'static str> {
    let letters = command.chars().filter(char::is_ascii_alphanumeric);
    let letters: String = letters.map(|it| it.to_ascii_lowercase()).collect();
    let mut spellings = DISGUISES.into_iter().map(|(it, _)| it).chain(["git"]);
    spellings.find(|it| letters.contains(&it.to_ascii_lowercase()))
}

/// The command with one disguise after another replaced by a mention.
pub(super) fn unmasked(command: &str) -> impl Iterator<Item = String> {
    let present = DISGUISES.iter().filter(|(it, _)| command.contains(it));
    present.map(|(disguise, mention)| command.replace(disguise, mention))
}
