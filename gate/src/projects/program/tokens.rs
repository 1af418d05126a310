//! Cuts a Python, JavaScript, Perl or Ruby file into tokens, by the rules that they roughly share.

use crate::languages::Language;
use crate::text::Hole;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// A name, with Perl's sigil if it has one.
    Word(String),
    /// A string. Each interpolation in it stands between two holes.
    Quoted(String),
    /// The same in backquotes, which a shell runs.
    Command(String),
    Sign(char),
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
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
        matches!(self.kind, Kind::Sign(sign) if signs.contains(sign))
    }

    /// By how much it changes the depth of brackets.
    pub(super) fn depth(&self) -> i32 {
        i32::from(self.is("([{")) - i32::from(self.is(")]}"))
    }
}

pub(super) fn tokens(language: Language, source: &str) -> Vec<Token> {
    let mut lexer = Lexer {
        language,
        rest: source,
        tokens: Vec::new(),
        documents: Vec::new(),
    };
    let mut indent = Some(0);
    let mut brackets = Vec::new();
    while let Some(next) = lexer.rest.chars().next() {
        if next == '\n' {
            lexer.end_line();
            let is_continued = lexer.tokens.pop_if(|it| it.is("\\")).is_some();
            indent = (!is_continued && brackets.last().is_none_or(|it| *it == '{')).then_some(0);
        } else if next.is_whitespace() {
            lexer.skip(next.len_utf8());
            indent = indent.map(|column| column + 1);
        } else {
            for kind in lexer.token(next) {
                match kind {
                    Kind::Sign('{') if language == Language::Python => brackets.push('('),
                    Kind::Sign(open @ ('(' | '[' | '{')) => brackets.push(open),
                    Kind::Sign(')' | ']' | '}') => _ = brackets.pop(),
                    _ => {}
                }
                lexer.tokens.push(Token {
                    kind,
                    indent: indent.take(),
                });
            }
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
}

fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl<'a> Lexer<'a> {
    fn skip(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(bytes).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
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

    fn token(&mut self, next: char) -> Vec<Kind> {
        let is_script = self.language == Language::JavaScript;
        let sees = |prefix| self.rest.starts_with(prefix);
        if (is_script && (sees("//") || sees("#!"))) || (!is_script && next == '#') {
            self.skip_to("\n");
        } else if is_script && sees("/*") {
            self.skip_to("*/");
            self.skip(2);
        } else if next == '/' && self.language != Language::Python && self.expects_value() {
            self.quoted(false);
        } else if "'\"`".contains(next) {
            let is_tagged = self
                .tokens
                .last()
                .is_some_and(|it| matches!(it.word(), "$" | "execa"));
            let text = self.quoted(
                self.language != Language::Python && (next == '`' || (next == '"' && !is_script)),
            );
            let runs = next == '`' && (is_tagged || !is_script);
            return vec![if runs {
                Kind::Command(text)
            } else {
                Kind::Quoted(text)
            }];
        } else if let Some(kinds) = self.prefixed() {
            return kinds;
        } else if is_name(next) || (next == '$') || (next == '@' && self.is_perlish()) {
            let start = next.len_utf8() + usize::from(sees("$#"));
            let length = self
                .rest
                .get(start..)
                .and_then(|it| it.find(|it| !is_name(it)));
            return vec![Kind::Word(
                self.skip(length.map_or(self.rest.len(), |it| it + start))
                    .to_owned(),
            )];
        } else {
            self.note_document();
            self.skip(next.len_utf8());
            return vec![Kind::Sign(next)];
        }
        Vec::new()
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
    fn prefixed(&mut self) -> Option<Vec<Kind>> {
        let (prefixes, openers): (&[&str], _) = match self.language {
            Language::Python => (&["rb", "rf", "fr", "br", "f", "r", "b", "u"], "'\""),
            Language::Perl => (&["qq", "qw", "qx", "qr", "q", "m", "s", "tr"], "([{/|!'\""),
            Language::Ruby => (&["%w", "%W", "%x", "%q", "%Q", "%r", "%"], "([{|"),
            _ => return None,
        };
        let opens = |prefix: &&&str| {
            self.rest
                .strip_prefix(**prefix)
                .is_some_and(|it| it.starts_with(|it| openers.contains(it)))
        };
        let prefix = self.skip(prefixes.iter().find(opens)?.len());
        let delimiter = self.rest.chars().next()?;
        let text = self
            .quoted(prefix.contains('f') || ["qq", "qx", "%x", "%Q", "%W", "%"].contains(&prefix));
        Some(match prefix {
            "qx" | "%x" => vec![Kind::Command(text)],
            "qw" | "%w" | "%W" => {
                let words = text
                    .split_whitespace()
                    .flat_map(|it| [Kind::Quoted(it.to_owned()), Kind::Sign(',')]);
                [Kind::Sign('[')]
                    .into_iter()
                    .chain(words)
                    .chain([Kind::Sign(']')])
                    .collect()
            }
            "s" | "tr" if delimiter == '/' => {
                self.until("/", None, false);
                Vec::new()
            }
            _ => vec![Kind::Quoted(text)],
        })
    }

    /// Reads a string from its opening delimiter on.
    fn quoted(&mut self, interpolates: bool) -> String {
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
        const MAX_BYTES: usize = 200;
        let mut ahead = self.rest.char_indices().take(MAX_BYTES).skip(1);
        let end = if self.rest.starts_with(self.opening_of_interpolation()) {
            ahead.find(|(_, next)| *next == '}')?.0 + 1
        } else if self.language == Language::Perl && self.rest.starts_with('$') {
            ahead.find(|(_, next)| !is_name(*next))?.0
        } else {
            return None;
        };
        self.rest.get(..end)
    }

    fn until(&mut self, closing: &str, opening: Option<&str>, interpolates: bool) -> String {
        // Where a line ends a string, a misread one cannot swallow the rest of the file.
        let is_one_line =
            closing == "/" || (!self.is_perlish() && closing.len() == 1 && closing != "`");
        let interpolation = self.opening_of_interpolation();
        let (mut text, mut depth) = (String::new(), 0);
        while let Some(next) = self
            .rest
            .chars()
            .next()
            .filter(|it| !(is_one_line && *it == '\n'))
        {
            if self.rest.starts_with(closing) && depth == 0 {
                self.skip(closing.len());
                break;
            }
            depth += i32::from(opening.is_some_and(|it| self.rest.starts_with(it)))
                - i32::from(self.rest.starts_with(closing));
            if let Some(code) = self.interpolation().filter(|_| interpolates) {
                let name = self
                    .skip(code.len())
                    .trim_start_matches(interpolation)
                    .trim_end_matches('}');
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
