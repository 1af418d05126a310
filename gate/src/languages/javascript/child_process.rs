//! Reads the commands that JavaScript gives to Node's `child_process`. The module and its functions
//! may only be declared and called, since any other use could hide a call.

use std::collections::HashSet;

use crate::cursor::Cursor;
use crate::languages::common::literal;
use crate::languages::common::words::{Word, is_word_character, words};
use crate::languages::{Reach, ReadResult, Reading, Spawn};
use crate::names::Names;
use crate::text::{Hole, Text};

pub(super) const SPAWNING: Names =
    Names("exec execSync spawn spawnSync execFile execFileSync fork");

pub(super) fn read(code: &Text, reading: &mut Reading) -> ReadResult {
    if !code.as_str().contains("child_process") {
        return Ok(());
    }
    reading.reaches(Reach::Anything);
    let bindings = Bindings::find(code)?;
    let is_use = |word: &Word<'_>| !bindings.declarations.contains(&word.before.len());
    for word in words(Cursor::new(code)).filter(is_use) {
        if SPAWNING.contains(word.text) {
            reading.start(command(&word), word.place())?;
        } else if bindings.modules.contains(word.text)
            && !word
                .word_after(".")
                .is_some_and(|member| SPAWNING.contains(member.text))
        {
            return Err(word.place());
        }
    }
    Ok(())
}

/// The names that a program gives to `child_process`.
#[derive(Default)]
struct Bindings<'a> {
    modules: HashSet<&'a str>,
    /// The offsets of the words that declare a name, and so do not use it.
    declarations: HashSet<usize>,
}

impl<'a> Bindings<'a> {
    /// How many words before the module's name its declaration may start.
    const LOOKBEHIND: usize = 32;

    fn find(code: &'a Text) -> ReadResult<Self> {
        let mut bindings = Self::default();
        // `node -e` has it as a global.
        bindings.modules.insert("child_process");
        let all: Vec<_> = words(Cursor::new(code)).collect();
        for (at, word) in all
            .iter()
            .enumerate()
            .filter(|(_, word)| word.text == "child_process")
        {
            let lead = all
                .get(at.saturating_sub(Self::LOOKBEHIND)..at)
                .unwrap_or_default();
            if word.after.rest().starts_with(['"', '\'']) {
                bindings.declare(word, lead).ok_or(word.place())?;
            }
        }
        Ok(bindings)
    }

    fn declare(&mut self, module: &Word<'a>, lead: &[Word<'a>]) -> Option<()> {
        self.declarations.insert(module.before.len());
        let mut lead = lead
            .iter()
            .rev()
            .skip_while(|word| Names("node : ' \" ( require import await").contains(word.text));
        let rest = module.after.rest().get(1..)?.trim_start_matches([')', ' ']);
        if let Some(member) = rest.strip_prefix('.') {
            let member = member.split(|c| !is_word_character(c)).next()?;
            return SPAWNING.contains(member).then_some(());
        }
        let is_whole = rest.is_empty()
            || rest.starts_with([';', ',', '\r', '\n'])
                && !rest.trim_start().starts_with(['[', '.', '?', '/']);
        (is_whole && Names("= from").contains(lead.next()?.text)).then_some(())?;
        let target = lead.next()?;
        if target.text != "}" {
            self.modules.insert(target.text);
            self.declarations.insert(target.before.len());
            return Names("const let var import as ;")
                .contains(lead.next().map_or(";", |word| word.text))
                .then_some(());
        }
        // Only plain names: a renamed function could no longer be recognised.
        loop {
            let name = lead.next().filter(|name| SPAWNING.contains(name.text))?;
            self.declarations.insert(name.before.len());
            match lead.next()?.text {
                "," => {}
                "{" => {
                    return Names("const let var import")
                        .contains(lead.next()?.text)
                        .then_some(());
                }
                _ => return None,
            }
        }
    }
}

fn command(word: &Word<'_>) -> Option<Spawn> {
    let is_shell = matches!(word.text, "exec" | "execSync");
    let mut cursor = word.after;
    (word.text != "fork" && literal::eat(&mut cursor, "(")).then_some(())?;
    let origin = cursor.origin();
    let first = if literal::eat(&mut cursor, "process.execPath") {
        Text::new("node", origin)
    } else {
        literal::string(&mut cursor, "")?
    };
    let mut words = vec![first];
    let mut has_more = literal::eat(&mut cursor, ",");
    if !is_shell && has_more && literal::eat(&mut cursor, "[") {
        while !literal::eat(&mut cursor, "]") {
            let hole = if cursor.eat("...") {
                Hole::Words
            } else {
                Hole::Computed
            };
            let is_name = !cursor
                .eat_while(|c| is_word_character(c) || c == '.')
                .is_empty();
            words.push(if is_name {
                Text::hole(hole, origin)
            } else {
                literal::string(&mut cursor, "")?
            });
            (literal::eat(&mut cursor, ",") || cursor.sees("]")).then_some(())?;
        }
        has_more = literal::eat(&mut cursor, ",");
    }
    let is_plain = if has_more {
        has_plain_options(cursor)
    } else {
        cursor.sees(")")
    };
    is_plain.then_some(())?;
    Some(if is_shell {
        Spawn::Shell(words.pop()?)
    } else {
        Spawn::Program(words)
    })
}

/// Whether what follows is a callback, or options that leave the command as it is.
fn has_plain_options(mut cursor: Cursor<'_>) -> bool {
    if literal::eat(&mut cursor, "{") {
        let is_plain = |c| !"{}`(".contains(c);
        let mut options = cursor.eat_while(is_plain).to_owned();
        // What the environment's table holds or spreads is no option.
        if options.replace(' ', "").ends_with("env:") && cursor.eat("{") {
            let table = cursor.eat_while(is_plain);
            options.push_str(&table.replace("...process.env", ""));
            if !cursor.eat("}") {
                return false;
            }
            options.push_str(cursor.eat_while(is_plain));
        }
        let is_balanced = ['"', '\'']
            .iter()
            .all(|quote| options.matches(*quote).count() % 2 == 0);
        // A key may be inherited, spread, computed, escaped, or parted from its colon by a comment.
        let mut doubts = Names(r"shell argv0 __proto__ ... ]: \ /").iter();
        options.retain(|it| !it.is_whitespace());
        return cursor.sees("}") && is_balanced && !doubts.any(|it| options.contains(it));
    }
    cursor.eat_while(|c| is_word_character(c) || "(), ".contains(c));
    cursor.sees("=>")
}
