//! The character classes of PowerShell's tokenizer.

pub(super) fn is_newline(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

/// Every Unicode space separates words, and so do U+0085, U+2028 and U+2029: they end no line.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() && !is_newline(character)
}

pub(super) fn is_dash(character: char) -> bool {
    matches!(character, '-' | '\u{2013}'..='\u{2015}')
}

pub(super) fn is_single_quote(character: char) -> bool {
    matches!(character, '\'' | '\u{2018}'..='\u{201b}')
}

pub(super) fn is_double_quote(character: char) -> bool {
    matches!(character, '"' | '\u{201c}'..='\u{201e}')
}

pub(super) fn is_quote(character: char) -> bool {
    is_single_quote(character) || is_double_quote(character)
}

pub(super) fn is_wildcard(character: char) -> bool {
    matches!(character, '*' | '?' | '[')
}

/// Whether the character ends a bare word. `#`, `<` and `>` do not.
pub(super) fn ends_word(character: char) -> bool {
    character.is_whitespace() || matches!(character, '&' | '(' | ')' | ',' | ';' | '{' | '|' | '}')
}

/// Whether a bare word ends where `rest` begins.
pub(super) fn is_word_end(rest: &str) -> bool {
    rest.chars().next().is_none_or(ends_word)
}

/// Whether the character is a letter, digit or underscore in every version of .NET. Rust's own
/// classes are wider, so only common alphabets are listed.
pub(super) fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || matches!(character,
            '_'
            | '\u{c0}'..='\u{d6}' | '\u{d8}'..='\u{f6}' | '\u{f8}'..='\u{24f}' // Latin
            | '\u{1e00}'..='\u{1eff}'
            | '\u{391}'..='\u{3a1}' | '\u{3a3}'..='\u{3f5}' // Greek
            | '\u{400}'..='\u{481}' // Cyrillic
            | '\u{5d0}'..='\u{5ea}' // Hebrew
            | '\u{621}'..='\u{64a}' // Arabic
            | '\u{3041}'..='\u{3096}' | '\u{30a1}'..='\u{30fa}' | '\u{30fc}' // kana
            | '\u{4e00}'..='\u{9fa5}' // Han
            | '\u{ac00}'..='\u{d7a3}' // Hangul
        )
}

pub(super) fn is_name_start(character: char) -> bool {
    is_name_part(character) && !character.is_ascii_digit()
}

/// Whether it is unknown if PowerShell lets a name go on with this character. It looks at UTF-16
/// units, so nothing above U+FFFF is a letter.
pub(super) fn is_doubtful_letter(character: char) -> bool {
    character <= '\u{ffff}' && character.is_alphanumeric() && !is_name_part(character)
}

/// Whether `$` followed by this character may be a variable.
pub(super) fn starts_variable(character: char) -> bool {
    is_name_part(character)
        || is_doubtful_letter(character)
        || matches!(character, '$' | '?' | '^' | ':' | '{')
}

/// The start of `text`, as far as `accepts` accepts it.
pub(super) fn leading(text: &str, accepts: impl Fn(char) -> bool) -> &str {
    text.split(|next| !accepts(next)).next().unwrap_or_default()
}
