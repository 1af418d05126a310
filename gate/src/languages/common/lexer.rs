//! A lenient lexer for the languages whose patterns and strings can only be told from the context.

use compact_str::CompactString;

use super::literal::closer_of;
use super::tokens::{Kind, Token, TokenList, is_name};
use crate::names::Names;
use crate::text::{Hole, Text};

/// A language's comments and strings.
pub(crate) struct Syntax {
    /// How each kind of comment begins and ends.
    pub(crate) comments: &'static [(&'static str, &'static str)],
    /// The line that ends documentation, which begins with a line such as `=pod`. A language that
    /// has it also has here-documents.
    pub(crate) documentation_end: Option<&'static str>,
    /// Each kind of string, by its prefixes and the delimiters that may follow them.
    pub(crate) strings: &'static [(&'static str, &'static str, Quoting)],
    /// Delimiters whose string ends with its line, so that a misread one cannot swallow the file.
    pub(crate) one_line: &'static str,
    /// Names that run the template which follows them as a command.
    pub(crate) command_tags: Names,
    /// What opens an interpolation that `}` closes, and the sigils that interpolate without it.
    pub(crate) interpolation: (&'static str, &'static str),
    /// The signs that may begin a name.
    pub(crate) sigils: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quoting {
    Plain,
    Interpolating,
    Command,
    /// A list of words.
    List,
    /// A pattern and its replacement.
    Substitution,
}

impl Syntax {
    pub(crate) fn tokenize(&self, source: &str) -> Vec<Token> {
        let mut lexer = Lexer {
            syntax: self,
            rest: source,
            list: TokenList::default(),
            documents: Vec::new(),
            at: 0,
        };
        lexer.list.line_start = Some(0);
        lexer.list.tokens.reserve(source.len() / 5);
        while let Some(next) = lexer.rest.chars().next() {
            lexer.at = source.len() - lexer.rest.len();
            if next == '\n' {
                lexer.end_line();
            } else if next.is_whitespace() {
                let blanks = lexer.rest.bytes().take_while(|it| *it == b' ').count();
                lexer.skip(blanks.max(next.len_utf8()));
            } else {
                lexer.token(next);
            }
        }
        lexer.list.tokens
    }
}

struct Lexer<'a> {
    syntax: &'a Syntax,
    rest: &'a str,
    list: TokenList,
    /// The words that end the here-documents which this line opens.
    documents: Vec<&'a str>,
    /// The offset of the next token.
    at: usize,
}

impl<'a> Lexer<'a> {
    fn skip(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(bytes).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn push(&mut self, kind: Kind) {
        self.list.push(kind, self.at);
    }

    fn skip_to(&mut self, end: &str) {
        self.skip(self.rest.find(end).unwrap_or(self.rest.len()));
    }

    /// Passes the line break, and any here-document or documentation that follows it.
    fn end_line(&mut self) {
        self.skip(1);
        let is_continued = self.list.tokens.pop_if(|it| it.is("\\")).is_some();
        let holds_statements = self.list.bracket().is_none_or(|it| it.is("{"));
        self.list.line_start = (!is_continued && holds_statements).then_some(self.at + 1);
        let mut ends = std::mem::take(&mut self.documents);
        let after_sign = self.rest.strip_prefix('=');
        if after_sign.is_some_and(|it| it.starts_with(is_name)) {
            ends.extend(self.syntax.documentation_end);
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
        let mut comments = self.syntax.comments.iter().filter(|_| !is_name(next));
        if let Some((_, end)) = comments.find(|it| self.rest.starts_with(it.0)) {
            self.skip_to(end);
            // The end of a line is not part of the comment.
            self.skip(end.trim().len());
        } else if next == '/' && self.expects_value() {
            self.skip_pattern();
        } else if self.string().is_some() {
        } else if is_name(next) || self.syntax.sigils.contains(next) {
            let start = next.len_utf8() + usize::from(self.rest.starts_with("$#"));
            let after = self.rest.get(start..).unwrap_or_default();
            let length = after.find(|it| !is_name(it)).unwrap_or(after.len());
            let word = self.skip(start + length);
            self.push(Kind::Word(word.into()));
        } else {
            self.note_document();
            self.skip(next.len_utf8());
            self.push(Kind::Sign(next));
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
        self.list.tokens.last().is_none_or(|last| match &last.kind {
            Kind::Sign(sign) => !")]}</".contains(*sign),
            Kind::Word(word) => {
                ["return", "if", "unless", "when", "split", "and", "or"].contains(&word.as_str())
            }
            _ => false,
        })
    }

    fn note_document(&mut self) {
        if self.syntax.documentation_end.is_some()
            && let Some(after) = self.rest.strip_prefix("<<")
        {
            let after = after.trim_start_matches(['~', '-', '"', '\'']);
            let word = after.split(|it| !is_name(it)).next();
            let is_label = |it: &&str| it.starts_with(|first: char| first.is_ascii_uppercase());
            self.documents.extend(word.filter(is_label));
        }
    }

    /// Reads a string with its prefix, if one begins here.
    fn string(&mut self) -> Option<()> {
        let mut start = self.rest.char_indices().take(3);
        let (length, opener) = start.find(|(_, it)| !is_name(*it) && *it != '%')?;
        let prefix = self.rest.get(..length)?;
        let mut strings = self.syntax.strings.iter();
        let &(.., quoting) =
            strings.find(|it| it.1.contains(opener) && it.0.split(' ').any(|it| it == prefix))?;
        self.skip(length + 1);
        let text = self.string_rest(
            opener,
            !matches!(quoting, Quoting::Plain | Quoting::Substitution),
        );
        let quoted = |text: &str| Box::new(Text::new(text, 0));
        let is_tag = |last: &Token| self.syntax.command_tags.contains(last.word());
        let is_tagged = opener == '`' && self.list.tokens.last().is_some_and(is_tag);
        if is_tagged || quoting == Quoting::Command {
            self.push(Kind::Command(quoted(&text)));
        } else if quoting == Quoting::List {
            self.push(Kind::Sign('['));
            for word in text.split_whitespace() {
                self.push(Kind::Quoted(quoted(word)));
                self.push(Kind::Sign(','));
            }
            self.push(Kind::Sign(']'));
        } else if quoting == Quoting::Substitution && opener == '/' {
            self.string_rest(opener, false);
        } else {
            self.push(Kind::Quoted(quoted(&text)));
        }
        Some(())
    }

    /// The interpolation that would begin here.
    fn interpolation(&self) -> Option<&'a str> {
        const MAX_BYTES: usize = 1000;
        let (opening, sigils) = self.syntax.interpolation;
        let mut ahead = self.rest.char_indices().take(MAX_BYTES);
        let end = if self.rest.starts_with(opening) {
            let mut depth = 0;
            let closes = |(_, next): &(usize, char)| {
                depth += i32::from(*next == '{') - i32::from(*next == '}');
                depth == 0 && *next == '}'
            };
            ahead.find(closes)?.0 + 1
        } else {
            ahead.next().filter(|(_, it)| sigils.contains(*it))?;
            ahead.find(|(_, next)| !is_name(*next))?.0
        };
        self.rest.get(..end)
    }

    fn string_rest(&mut self, opener: char, interpolates: bool) -> CompactString {
        let (closer, is_one_line) = (closer_of(opener), self.syntax.one_line.contains(opener));
        let (mut text, mut depth) = (CompactString::default(), 0);
        loop {
            // No string ends or changes its meaning at one of these.
            let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b" .,:-_".contains(byte);
            text.push_str(self.skip(self.rest.bytes().take_while(is_plain).count()));
            if interpolates && let Some(code) = self.interpolation() {
                let name = self
                    .skip(code.len())
                    .trim_start_matches(self.syntax.interpolation.0);
                text.push(Hole::Computed.marker());
                text.push_str(name.strip_suffix('}').unwrap_or(name));
                text.push(Hole::Computed.marker());
                continue;
            }
            let next = self.rest.chars().next();
            let Some(next) = next.filter(|it| !(is_one_line && *it == '\n')) else {
                return text;
            };
            self.skip(next.len_utf8());
            if next == closer && depth == 0 {
                return text;
            }
            depth += i32::from(next == opener) - i32::from(next == closer);
            let escaped = self.rest.chars().next().filter(|_| next == '\\');
            self.skip(escaped.map_or(0, char::len_utf8));
            text.push(match escaped {
                Some('n') => '\n',
                other => other.unwrap_or(next),
            });
        }
    }
}
