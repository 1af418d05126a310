//! Lists and pipelines, and the gaps between their words.

use super::outline::Landmark;
use super::{Reader, is_blank, is_metacharacter};
use crate::syntax::{Node, Read, Redirect};

/// Reserved words that end a list.
const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

impl Reader<'_> {
    /// Reads commands up to the first thing that cannot start one.
    pub(super) fn list(&mut self) -> Read<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            self.skip_lines()?;
            if self.at_list_end() {
                return Ok(nodes);
            }
            let node = self.and_or()?;
            self.skip_gap()?;
            // A `;` would fuse with an operator at the start of the next line.
            let is_before_operator = self.cursor.sees("\n;") || self.cursor.sees("\n&");
            if self.cursor.sees("\n") && !is_before_operator {
                self.outline.separate(self.cursor.at());
            }
            if self.cursor.sees("&!") {
                return self.refuse("zsh's `&!`");
            }
            if self.cursor.eat("&") {
                nodes.push(Node::Maybe(vec![node]));
                continue;
            }
            nodes.push(node);
            if self.at_list_end() || !(self.cursor.eat(";") || self.cursor.sees("\n")) {
                return Ok(nodes);
            }
        }
    }

    fn at_list_end(&self) -> bool {
        matches!(self.cursor.peek(), None | Some(')'))
            || self.cursor.sees(";;")
            || self.cursor.sees(";&")
            || CLOSERS.iter().any(|closer| self.sees_word(closer))
    }

    fn and_or(&mut self) -> Read<Node> {
        let is_test = ["[", "[[", "test", "!"].iter().any(|it| self.sees_word(it));
        let follow = if is_test { Node::Maybe } else { Node::Then };
        let mut nodes = vec![self.pipeline()?];
        // Commands joined by `&&` run only if all before them in their run did.
        let mut run = Vec::new();
        loop {
            self.skip_gap()?;
            let is_fallback = self.cursor.eat("||");
            if !is_fallback && !self.cursor.eat("&&") {
                break;
            }
            self.skip_lines()?;
            let next = self.pipeline()?;
            if is_fallback {
                nodes.push(follow(std::mem::take(&mut run)));
                nodes.push(Node::Maybe(vec![next]));
            } else {
                run.push(next);
            }
        }
        if !run.is_empty() {
            nodes.push(follow(run));
        }
        Ok(one_or(nodes, Node::Sequence))
    }

    fn pipeline(&mut self) -> Read<Node> {
        self.skip_pipeline_prefixes()?;
        let mut stages = Vec::new();
        loop {
            let stage = self.command()?;
            self.skip_gap()?;
            if self.cursor.eat("|&") {
                stages.push(Node::Redirected(Box::new(stage), vec![Redirect::Merge]));
            } else if !self.cursor.sees("||") && self.cursor.eat("|") {
                stages.push(stage);
            } else {
                stages.push(stage);
                return Ok(one_or(stages, Node::Pipeline));
            }
            self.skip_lines()?;
        }
    }

    /// Skips `!` and `time`, which change no command. The grammar does not know `time`.
    fn skip_pipeline_prefixes(&mut self) -> Read<()> {
        loop {
            let start = self.cursor.at();
            if self.cursor.sees("!(") || !(self.eat_word("!")? || self.eat_word("time")?) {
                return Ok(());
            }
            if self.cursor.sees("-") {
                // With options it may be the program of that name, which is a launcher.
                self.cursor.seek(start);
                return Ok(());
            }
            self.outline.mask(start..self.cursor.at(), b' ');
        }
    }

    /// Whether `word` comes next, unquoted and whole.
    pub(super) fn sees_word(&self, word: &str) -> bool {
        let mut ahead = self.cursor;
        ahead.eat(word) && (ahead.peek().is_none_or(is_metacharacter) || ahead.sees("\\\n"))
    }

    pub(super) fn eat_word(&mut self, word: &str) -> Read<bool> {
        let found = self.sees_word(word) && self.cursor.eat(word);
        if found {
            self.skip_blanks()?;
        }
        Ok(found)
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Read<()> {
        if self.eat_word(word)? {
            return Ok(());
        }
        self.refuse("a compound command that is incomplete")
    }

    pub(super) fn skip_blanks(&mut self) -> Read<()> {
        loop {
            self.cursor.eat_while(is_blank);
            let start = self.cursor.at();
            while self.cursor.eat("\\\n") {}
            if self.cursor.at() == start {
                return Ok(());
            }
            // The shell joins the lines before it finds tokens, so a continuation with no space
            // on either side could build any token out of two halves.
            let before = self.cursor.text().as_str().get(..start).unwrap_or_default();
            let joins = match (last_unescaped(before), self.cursor.peek()) {
                (None | Some(' ' | '\t' | '\n'), _) | (_, None | Some(' ' | '\t' | '\n')) => false,
                (Some(';' | '&' | '|'), Some(next)) => is_metacharacter(next) || next == '!',
                _ => true,
            };
            if joins {
                return self.refuse_since(start, "a line continuation inside a word");
            }
            self.outline.mask(start..self.cursor.at(), b' ');
        }
    }

    /// Skips blanks and a comment, up to the end of the line.
    pub(super) fn skip_gap(&mut self) -> Read<()> {
        self.skip_blanks()?;
        if self.cursor.sees("#") {
            self.outline.mark(self.cursor.at(), Landmark::Comment);
            let comment = self.cursor.take_while(|next| next != '\n');
            self.script.comments.push(comment);
        }
        Ok(())
    }

    /// Skips gaps and line breaks, and reads the here-documents that begin at them.
    pub(super) fn skip_lines(&mut self) -> Read<()> {
        loop {
            self.skip_gap()?;
            if !self.cursor.eat("\n") {
                return Ok(());
            }
            self.read_pending_documents()?;
        }
    }
}

/// The last character of a text, or the backslash that makes it part of a word.
fn last_unescaped(text: &str) -> Option<char> {
    let mut backwards = text.chars().rev();
    let last = backwards.next()?;
    let is_escaped = backwards.take_while(|it| *it == '\\').count() % 2 == 1;
    Some(if is_escaped { '\\' } else { last })
}

fn one_or(nodes: Vec<Node>, combine: fn(Vec<Node>) -> Node) -> Node {
    <[Node; 1]>::try_from(nodes).map_or_else(combine, |[only]| only)
}
