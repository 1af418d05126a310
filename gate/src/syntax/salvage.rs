//! Reads what can be read of a script that a strict reader refuses as a whole.
//!
//! The result may say less than the script does, so it serves only to find calls in files on disk,
//! never to confirm a command. Layout stands in for grammar: a line that is not indented begins a
//! new block, unless it closes one.

use std::ops::Range;

use super::bash::Flavour;
use super::{Dialect, Node, ReadError, Script, read_as};
use crate::budget::{Budget, Limit};
use crate::names::Names;
use crate::text::Text;

/// Words that carry on or close the block before them.
const CONTINUING: Names = Names("} ) { ( ;; fi done esac else elif then do elseif catch finally");

/// Words after which a command begins.
const OPENING: Names = Names("if then else elif do while until ! time");

pub(crate) fn read_roughly(
    dialect: Dialect,
    source: &Text,
    budget: &Budget,
) -> Result<Script, Limit> {
    let salvager = Salvager {
        dialect,
        source,
        budget,
    };
    let mut script = Script::default();
    if let Some(body) = salvager.attempt(source)? {
        return Ok(Script { body, ..script });
    }
    for block in blocks(source.as_str()) {
        script.body.extend(salvager.block(&block)?);
    }
    Ok(script)
}

/// The blocks of a script that have a line which `matters`, with the ones that call a function
/// among those, change the folder or run their arguments.
pub(crate) fn excerpt(source: &str, matters: &mut dyn FnMut(&str) -> bool) -> Text {
    let code = |line: &Line| source.get(line.code.clone()).unwrap_or_default();
    let is_code = |line: &&str| !line.trim_start().starts_with('#');
    let lines = |block: &[Line]| block.iter().map(code).filter(is_code).collect::<Vec<_>>();
    let mut dropped = blocks(source);
    let mut kept: Vec<_> = dropped
        .extract_if(.., |it| lines(it).into_iter().any(&mut *matters))
        .collect();
    let mut names = vec!["cd ", "\"$@\""];
    for next in 0.. {
        let Some(heading) = kept.get(next).and_then(|it| it.first()).map(code) else {
            break;
        };
        names.extend(function_name(heading).and_then(|name| heading.get(name)));
        if next + 1 == kept.len() && !names.is_empty() {
            let calls = |line: &&str| names.iter().any(|name| line.contains(name));
            kept.extend(dropped.extract_if(.., |it| lines(it).iter().any(calls)));
            names.clear();
        }
    }
    let ranges = kept
        .iter()
        .filter_map(|it| Some(it.first()?.code.start..it.last()?.end));
    let mut ranges: Vec<_> = ranges.collect();
    ranges.sort_by_key(|it| it.start);
    let part = |range: &Range<usize>| {
        Text::new(source.get(range.clone()).unwrap_or_default(), range.start)
    };
    Text::join(&ranges.iter().map(part).collect::<Vec<_>>(), "")
}

/// A line with its continuations.
struct Line {
    code: Range<usize>,
    /// The end of the line with its here-document, if it has one.
    end: usize,
}

fn lines(source: &str) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let (mut start, mut continues) = (0, false);
    let mut delimiter = None;
    for line in source.split_inclusive('\n') {
        let end = start + line.len();
        match (lines.last_mut(), delimiter) {
            (Some(last), Some(_)) => last.end = end,
            (Some(last), None) if continues => (last.code.end, last.end) = (end, end),
            _ => lines.push(Line {
                code: start..end,
                end,
            }),
        }
        delimiter = match delimiter {
            Some(word) => Some(word).filter(|word| !line.trim().starts_with(word)),
            None => document_delimiter(line),
        };
        continues = line.trim_end().ends_with('\\');
        start = end;
    }
    lines
}

/// The word that ends the here-document or here-string which a line opens.
fn document_delimiter(line: &str) -> Option<&str> {
    for (opening, closing) in [("@'", "'@"), ("@\"", "\"@")] {
        if line.trim_end().ends_with(opening) && !line.trim_end().ends_with("$@\"") {
            return Some(closing);
        }
    }
    let (before, after) = line.split_once("<<")?;
    let after = after.trim_start_matches(['-', ' ', '\\', '\'', '"']);
    let word = after
        .split(|it: char| !it.is_alphanumeric() && it != '_')
        .next()?;
    let is_code = !before.contains('#') && !before.contains("((");
    (is_code && word.starts_with(|first: char| !first.is_ascii_digit())).then_some(word)
}

fn blocks(source: &str) -> Vec<Vec<Line>> {
    let mut blocks: Vec<Vec<Line>> = Vec::new();
    for line in lines(source) {
        let code = source.get(line.code.clone()).unwrap_or_default();
        let first = code
            .split([' ', ';', '\t', '\r', '\n'])
            .next()
            .unwrap_or_default();
        match blocks.last_mut() {
            Some(block)
                if first.is_empty() || first.starts_with('#') || CONTINUING.contains(first) =>
            {
                block.push(line);
            }
            _ => blocks.push(vec![line]),
        }
    }
    blocks
}

/// Where the name stands in a line that begins a function.
fn function_name(line: &str) -> Option<Range<usize>> {
    let keyword = line
        .get(..9)
        .filter(|it| it.eq_ignore_ascii_case("function "));
    let start = keyword.map_or(0, str::len);
    let rest = line.get(start..)?;
    let length = rest.find(|it: char| it.is_whitespace() || "({=$".contains(it))?;
    let has_parentheses = rest.get(length..)?.trim_start().starts_with("()");
    (length > 0 && (keyword.is_some() || has_parentheses)).then_some(start..start + length)
}

/// The line without the pattern of a `case` arm, if it begins with one.
fn without_pattern(line: &Text) -> Text {
    let arm = line.as_str().split_once(')').filter(|(patterns, _)| {
        let patterns = patterns
            .trim_start()
            .trim_start_matches('(')
            .replace("\\\n", "");
        !patterns.contains(['(', ';', '&'])
            && patterns
                .split('|')
                .all(|it| it.split_whitespace().count() == 1)
    });
    line.tail(arm.map_or(0, |(patterns, _)| patterns.len() + 1))
}

/// The stretches of a line between the operators that are not quoted.
fn commands(line: &Text) -> Vec<Text> {
    let mut commands = Vec::new();
    let (mut start, mut quote, mut previous) = (0, None, ' ');
    for (at, next) in line.as_str().char_indices() {
        let substitutes = quote != Some('\'') && (next == '`' || (previous, next) == ('$', '('));
        let is_brace = "{}".contains(next) && previous.is_whitespace();
        match quote {
            _ if previous == '\\' => {}
            None if next == '#' && previous.is_whitespace() => break,
            _ if substitutes || (quote.is_none() && (is_brace || ";|&()".contains(next))) => {
                commands.push(line.slice(start..at));
                (start, quote) = (at + 1, None);
            }
            None if "\"'".contains(next) => quote = Some(next),
            Some(open) if open == next => quote = None,
            _ => {}
        }
        previous = next;
    }
    commands.push(line.tail(start));
    commands
}

struct Salvager<'a> {
    dialect: Dialect,
    source: &'a Text,
    budget: &'a Budget,
}

impl Salvager<'_> {
    fn attempt(&self, text: &Text) -> Result<Option<Vec<Node>>, Limit> {
        match read_as(self.dialect, Flavour::Unconfirmed, text, self.budget) {
            Ok(script) => Ok(Some(script.body)),
            Err(ReadError::Unreadable(..)) => Ok(None),
            Err(ReadError::Limit(limit)) => Err(limit),
        }
    }

    fn block(&self, lines: &[Line]) -> Result<Vec<Node>, Limit> {
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else {
            return Ok(Vec::new());
        };
        if let Some(nodes) = self.attempt(&self.source.slice(first.code.start..last.end))? {
            return Ok(nodes);
        }
        let header = self.source.slice(first.code.clone());
        let name = function_name(header.as_str());
        let mut body = Vec::new();
        for line in lines {
            let skipped = name
                .as_ref()
                .filter(|_| line.end == first.end)
                .map_or(0, |it| it.end);
            body.extend(self.line(&self.source.slice(line.code.start + skipped..line.code.end))?);
        }
        Ok(vec![match name {
            Some(name) => Node::Function {
                name: header.slice(name),
                body: body.into(),
            },
            None => Node::Maybe(body),
        }])
    }

    /// The line, or else each command that stands between its operators.
    fn line(&self, line: &Text) -> Result<Vec<Node>, Limit> {
        let line = line.replace("\r", &Text::default());
        if let Some(nodes) = self.attempt(&line)? {
            return Ok(nodes);
        }
        let mut nodes = Vec::new();
        for part in commands(&without_pattern(&line)) {
            let mut command = part.as_str().trim_start();
            while let Some((word, rest)) = command.split_once(char::is_whitespace)
                && OPENING.contains(word)
            {
                command = rest.trim_start();
            }
            let command = part.tail(part.len() - command.len());
            if let Some(read) = self.attempt(&command)? {
                nodes.extend(read);
                continue;
            }
            // Its first words may still say what runs. The rest is unknown.
            let plain = command
                .as_str()
                .find(|it: char| !it.is_alphanumeric() && !" -_./".contains(it));
            if let Some(length) = plain.filter(|it| *it > 0) {
                let start = Text::join([&command.slice(0..length), &Text::new("$1", 0)], "");
                nodes.extend(self.attempt(&start)?.unwrap_or_default());
            }
        }
        Ok(nodes)
    }
}
