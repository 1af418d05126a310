//! The tokens that the lexers produce.

use compact_str::CompactString;

use crate::text::Text;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A name, with Perl's sigil if it has one.
    Word(CompactString),
    /// A string. For the lenient reader, each interpolation in it stands between two holes.
    Quoted(Box<Text>),
    /// The same in backquotes, which a shell runs.
    Command(Box<Text>),
    Sign(char),
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    /// Its offset in the file.
    pub(crate) at: usize,
    /// Its column, if it begins a line outside any round or square brackets.
    pub(crate) indent: Option<usize>,
    /// How many tokens away its partner is if it is a bracket, and otherwise the bracket that holds
    /// it. Zero if there is none.
    pub(crate) link: usize,
}

impl Token {
    pub(crate) fn word(&self) -> &str {
        match &self.kind {
            Kind::Word(word) => word,
            _ => "",
        }
    }

    pub(crate) fn quoted(&self) -> Option<&str> {
        match &self.kind {
            Kind::Quoted(text) => Some(text.as_str()),
            _ => None,
        }
    }

    pub(crate) fn is(&self, signs: &str) -> bool {
        matches!(self.kind, Kind::Sign(sign) if signs.bytes().any(|it| char::from(it) == sign))
    }

    /// How many tokens on its partner is. Zero unless it opens a bracket.
    pub(crate) fn width(&self) -> usize {
        if self.depth() > 0 { self.link } else { 0 }
    }

    /// By how much it changes the depth of brackets.
    pub(crate) fn depth(&self) -> i32 {
        match self.kind {
            Kind::Sign('(' | '[' | '{') => 1,
            Kind::Sign(')' | ']' | '}') => -1,
            _ => 0,
        }
    }
}

/// Collects tokens, and pairs their brackets.
#[derive(Default)]
pub(crate) struct TokenList {
    pub(crate) tokens: Vec<Token>,
    /// The offset of the line that the next token begins, if it begins one.
    pub(crate) line_start: Option<usize>,
    open: Vec<usize>,
}

impl TokenList {
    /// The innermost bracket that is still open.
    pub(crate) fn bracket(&self) -> Option<&Token> {
        self.tokens.get(*self.open.last()?)
    }

    pub(crate) fn push(&mut self, kind: Kind, at: usize) {
        let (index, holder) = (self.tokens.len(), self.open.last().copied());
        let indent = self.line_start.take().map(|start| at - start);
        let link = holder.map_or(0, |it| index - it);
        let mut token = Token {
            kind,
            at,
            indent,
            link,
        };
        if token.depth() > 0 {
            token.link = 0;
            self.open.push(index);
        } else if token.depth() < 0
            && let Some(opener) = self.open.pop().and_then(|it| self.tokens.get_mut(it))
        {
            opener.link = link;
        }
        self.tokens.push(token);
    }
}

pub(crate) fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The parts between separators that stand in no brackets.
pub(crate) fn split<'t>(tokens: &'t [Token], separators: &str) -> Vec<&'t [Token]> {
    let mut depth = 0;
    let parts = tokens.split(|token| {
        depth += token.depth();
        depth == 0 && token.is(separators)
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// The tokens up to the end of the statement, or of the brackets that hold it.
pub(crate) fn statement(tokens: &[Token]) -> &[Token] {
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
pub(crate) fn else_of(tokens: &[Token], keyword: usize) -> Option<usize> {
    const MAX_TOKENS: usize = 64;
    let rest = tokens.iter().zip(0..).skip(keyword + 1).take(MAX_TOKENS);
    let mut line = rest.take_while(|(it, _)| it.indent.is_none() && !it.is(";"));
    line.find(|(it, _)| it.word() == "else").map(|(_, at)| at)
}
