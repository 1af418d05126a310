//! Cuts a Python, JavaScript, Perl or Ruby file into tokens, by the rules that they roughly share.

use compact_str::CompactString;

use crate::languages::Language;
use crate::text::Hole;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// A name, with Perl's sigil if it has one.
    Word(CompactString),
    /// A string. Each interpolation in it stands between two holes.
    Quoted(CompactString),
    /// The same in backquotes, which a shell runs.
    Command(CompactString),
    Sign(char),
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    /// Its offset in the file.
    pub(super) at: usize,
    /// Its column, if it begins a line outside any round or square brackets.
    pub(super) indent: Option<usize>,
}

impl Token {
    pub(super) fn word(&self) -> &str {
        match &self.kind {
            Kind::Word(word) => word,
            _ => "",
        }
    }

    pub(super) fn quoted(&self) -> Option<&str> {
        match &self.kind {
            Kind::Quoted(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn is(&self, signs: &str) -> bool {
        matches!(self.kind, Kind::Sign(sign) if signs.bytes().any(|it| char::from(it) == sign))
    }

    /// By how much it changes the depth of brackets.
    pub(super) fn depth(&self) -> i32 {
        match self.kind {
            Kind::Sign('(' | '[' | '{') => 1,
            Kind::Sign(')' | ']' | '}') => -1,
            _ => 0,
        }
    }
}

/// The parts between separators that stand in no brackets.
pub(super) fn split<'t>(tokens: &'t [Token], separators: &str) -> Vec<&'t [Token]> {
    let mut depth = 0;
    let parts = tokens.split(|token| {
        depth += token.depth();
        depth == 0 && token.is(separators)
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// The tokens up to the end of the statement, or of the brackets that hold it.
pub(super) fn statement(tokens: &[Token]) -> &[Token] {
    let mut depth = 0;
    let goes_on = |(index, token): &(usize, &Token)| {
        let begins_line = *index > 0 && token.indent.is_some() && !token.is(".?:+|");
        let is_modifier = match token.word() {
            "if" => depth == 0 && else_of(tokens, *index).is_none(),
            word => matches!(word, "or" | "and" | "unless" | "do"),
        };
        let ends = depth == 0 && (token.is(";") || begins_line || is_modifier);
        depth += token.depth();
        !ends && depth >= 0
    };
    let length = tokens.iter().enumerate().take_while(goes_on).count();
    tokens.get(..length).unwrap_or_default()
}

/// The `else` of a conditional expression such as `a if b else c`, given its `if`.
pub(super) fn else_of(tokens: &[Token], keyword: usize) -> Option<usize> {
    const MAX_TOKENS: usize = 64;
    let rest = tokens.iter().zip(0..).skip(keyword + 1).take(MAX_TOKENS);
    let mut line = rest.take_while(|(it, _)| it.indent.is_none() && !it.is(";"));
    line.find(|(it, _)| it.word() == "else").map(|(_, at)| at)
}

pub(super) fn tokens(language: Language, source: &str) -> Vec<Token> {
    let mut lexer = Lexer {
        language,
        rest: source,
        tokens: Vec::with_capacity(source.len() / 5),
        documents: Vec::new(),
        brackets: Vec::new(),
        at: 0,
        indent: Some(0),
    };
    while let Some(next) = lexer.rest.chars().next() {
        if next == '\n' {
            lexer.end_line();
        } else if next.is_whitespace() {
            let blanks = lexer.rest.bytes().take_while(|it| *it == b' ').count();
            let length = lexer.skip(blanks.max(next.len_utf8())).len();
            lexer.indent = lexer.indent.map(|column| column + length);
        } else {
            lexer.at = source.len() - lexer.rest.len();
            lexer.token(next);
        }
    }
    lexer.tokens
}

struct Lexer<'a> {
    language: Language,
    rest: &'a str,
    tokens: Vec<Token>,
    /// The words that end the here-documents which this line opens.
    documents: Vec<&'a str>,
    /// For each open bracket, whether it holds statements.
    brackets: Vec<bool>,
    /// The offset and the indentation of the next token.
    at: usize,
    indent: Option<usize>,
}

pub(super) fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Lexer<'a> {
    fn skip(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(bytes).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn push(&mut self, kind: Kind) {
        match kind {
            Kind::Sign('{') => self.brackets.push(self.language != Language::Python),
            Kind::Sign('(' | '[') => self.brackets.push(false),
            Kind::Sign(')' | ']' | '}') => _ = self.brackets.pop(),
            _ => {}
        }
        self.tokens.push(Token {
            kind,
            at: self.at,
            indent: self.indent.take(),
        });
    }

    fn skip_to(&mut self, end: &str) {
        self.skip(self.rest.find(end).unwrap_or(self.rest.len()));
    }

    fn is_perlish(&self) -> bool {
        matches!(self.language, Language::Perl | Language::Ruby)
    }

    /// Passes the line break, and any here-document or manual that follows it.
    fn end_line(&mut self) {
        self.skip(1);
        let is_continued = self.tokens.pop_if(|it| it.is("\\")).is_some();
        self.indent = (!is_continued && self.brackets.last() != Some(&false)).then_some(0);
        let mut ends = std::mem::take(&mut self.documents);
        if self.is_perlish()
            && self
                .rest
                .strip_prefix('=')
                .is_some_and(|it| it.starts_with(is_name))
        {
            ends.push(if self.language == Language::Perl {
                "=cut"
            } else {
                "=end"
            });
        }
        for end in ends {
            let mut lines = self.rest.split_inclusive('\n');
            let body: usize = lines
                .by_ref()
                .take_while(|line| line.trim() != end)
                .map(str::len)
                .sum();
            self.skip(body);
            self.skip_to("\n");
        }
    }

    fn token(&mut self, next: char) {
        let is_script = self.language == Language::JavaScript;
        let second = self.rest.as_bytes().get(1).copied().map(char::from);
        match (next, second) {
            ('/', Some('/')) | ('#', Some('!')) if is_script => self.skip_to("\n"),
            ('#', _) if !is_script => self.skip_to("\n"),
            ('/', Some('*')) if is_script => {
                self.skip_to("*/");
                self.skip(2);
            }
            ('/', _) if self.language != Language::Python && self.expects_value() => {
                self.skip_pattern();
            }
            ('\'' | '"' | '`', _) => {
                let is_tag = |last: &Token| matches!(last.word(), "$" | "execa");
                let runs = next == '`' && (!is_script || self.tokens.last().is_some_and(is_tag));
                let interpolates = next == '`' || (next == '"' && !is_script);
                let text = self.quoted(interpolates && self.language != Language::Python);
                self.push(if runs { Kind::Command } else { Kind::Quoted }(text));
            }
            _ if self.prefixed().is_some() => {}
            _ if is_name(next) || next == '$' || (next == '@' && self.is_perlish()) => {
                let start = next.len_utf8() + usize::from((next, second) == ('$', Some('#')));
                let after = self.rest.get(start..).unwrap_or_default();
                let length = after.find(|it| !is_name(it)).unwrap_or(after.len());
                let word = self.skip(start + length);
                if word == "or" && self.language == Language::Python {
                    self.push(Kind::Sign('|'));
                    self.push(Kind::Sign('|'));
                } else {
                    self.push(Kind::Word(word.into()));
                }
            }
            _ => {
                self.note_document();
                self.skip(next.len_utf8());
                self.push(Kind::Sign(next));
            }
        }
    }

    /// Passes a regular expression, in which a class may hold a slash.
    fn skip_pattern(&mut self) {
        let (mut is_escaped, mut is_in_class) = (true, false);
        let end = self.rest.find(|next| {
            let is_literal = std::mem::take(&mut is_escaped);
            match next {
                _ if is_literal => {}
                '\\' => is_escaped = true,
                '[' | ']' => is_in_class = next == '[',
                _ => return next == '\n' || (next == '/' && !is_in_class),
            }
            false
        });
        self.skip(end.unwrap_or(self.rest.len()));
        self.skip(usize::from(self.rest.starts_with('/')));
    }

    /// Whether a slash here begins a pattern, and not a division.
    fn expects_value(&self) -> bool {
        self.tokens.last().is_none_or(|last| match &last.kind {
            Kind::Sign(sign) => !")]}</".contains(*sign),
            Kind::Word(word) => {
                ["return", "if", "unless", "when", "split", "and", "or"].contains(&word.as_str())
            }
            _ => false,
        })
    }

    fn note_document(&mut self) {
        let Some(after) = self.rest.strip_prefix("<<").filter(|_| self.is_perlish()) else {
            return;
        };
        let word = after
            .trim_start_matches(['~', '-', '"', '\''])
            .split(|it| !is_name(it))
            .next();
        self.documents
            .extend(word.filter(|it| it.starts_with(|first: char| first.is_ascii_uppercase())));
    }

    /// A string that letters introduce, such as Python's `f"…"`, Perl's `qw(…)` and Ruby's `%x(…)`.
    fn prefixed(&mut self) -> Option<()> {
        let (prefixes, openers): (&[&str], _) = match self.language {
            Language::Python => (&["rb", "rf", "fr", "br", "f", "r", "b", "u"], "'\""),
            Language::Perl => (&["qq", "qw", "qx", "qr", "q", "m", "s", "tr"], "([{/|!'\""),
            Language::Ruby => (&["%w", "%W", "%x", "%q", "%Q", "%r", "%"], "([{|"),
            _ => return None,
        };
        let mut start = self.rest.chars().take(3);
        start
            .find(|it| !is_name(*it) && *it != '%')
            .filter(|it| openers.contains(*it))?;
        let opens = |prefix: &&&str| {
            self.rest
                .strip_prefix(**prefix)
                .is_some_and(|it| it.starts_with(|it| openers.contains(it)))
        };
        let prefix = self.skip(prefixes.iter().find(opens)?.len());
        let delimiter = self.rest.chars().next()?;
        let text = self
            .quoted(prefix.contains('f') || ["qq", "qx", "%x", "%Q", "%W", "%"].contains(&prefix));
        match prefix {
            "qx" | "%x" => self.push(Kind::Command(text)),
            "qw" | "%w" | "%W" => {
                self.push(Kind::Sign('['));
                for word in text.split_whitespace() {
                    self.push(Kind::Quoted(word.into()));
                    self.push(Kind::Sign(','));
                }
                self.push(Kind::Sign(']'));
            }
            "s" | "tr" if delimiter == '/' => _ = self.until("/", None, false),
            _ => self.push(Kind::Quoted(text)),
        }
        Some(())
    }

    /// Reads a string from its opening delimiter on.
    fn quoted(&mut self, interpolates: bool) -> CompactString {
        let is_triple = self.language == Language::Python
            && ["'''", "\"\"\""].iter().any(|it| self.rest.starts_with(it));
        let opening = self.skip(if is_triple { 3 } else { 1 });
        let closing = [("(", ")"), ("[", "]"), ("{", "}")]
            .into_iter()
            .find(|it| it.0 == opening);
        match closing {
            Some((_, closing)) => self.until(closing, Some(opening), interpolates),
            None => self.until(opening, None, interpolates),
        }
    }

    fn opening_of_interpolation(&self) -> &'static str {
        match self.language {
            Language::Python => "{",
            Language::Ruby => "#{",
            _ => "${",
        }
    }

    /// The interpolation that would begin here.
    fn interpolation(&self) -> Option<&'a str> {
        const MAX_BYTES: usize = 1000;
        let mut ahead = self.rest.char_indices().take(MAX_BYTES);
        let end = if self.rest.starts_with(self.opening_of_interpolation()) {
            let mut depth = 0;
            let closes = |(_, next): &(usize, char)| {
                depth += i32::from(*next == '{') - i32::from(*next == '}');
                depth == 0 && *next == '}'
            };
            ahead.find(closes)?.0 + 1
        } else if self.language == Language::Perl && self.rest.starts_with('$') {
            ahead.skip(1).find(|(_, next)| !is_name(*next))?.0
        } else {
            return None;
        };
        self.rest.get(..end)
    }

    fn until(&mut self, closing: &str, opening: Option<&str>, interpolates: bool) -> CompactString {
        // Where a line ends a string, a misread one cannot swallow the rest of the file.
        let is_one_line =
            closing == "/" || (!self.is_perlish() && closing.len() == 1 && closing != "`");
        let interpolation = self.opening_of_interpolation();
        let (mut text, mut depth) = (CompactString::default(), 0);
        while let Some(next) = self
            .rest
            .chars()
            .next()
            .filter(|it| !(is_one_line && *it == '\n'))
        {
            // No string ends or changes its meaning at one of these.
            let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b" .,:-_".contains(byte);
            let plain = self.rest.bytes().take_while(is_plain).count();
            if plain > 0 {
                text.push_str(self.skip(plain));
                continue;
            }
            if self.rest.starts_with(closing) && depth == 0 {
                self.skip(closing.len());
                break;
            }
            depth += i32::from(opening.is_some_and(|it| self.rest.starts_with(it)))
                - i32::from(self.rest.starts_with(closing));
            if interpolates && let Some(code) = self.interpolation() {
                let name = self.skip(code.len()).trim_start_matches(interpolation);
                let name = name.strip_suffix('}').unwrap_or(name);
                text.extend(
                    [Hole::Computed.marker()]
                        .into_iter()
                        .chain(name.chars())
                        .chain([Hole::Computed.marker()]),
                );
                continue;
            }
            self.skip(next.len_utf8());
            let escaped = self.rest.chars().next().filter(|_| next == '\\');
            self.skip(escaped.map_or(0, char::len_utf8));
            text.push(match escaped {
                Some('n') => '\n',
                other => other.unwrap_or(next),
            });
        }
        text
    }
}
