//! Follows a Python program's imports, and judges each dotted name by what it stands for.
//! Scopes are ignored: a name that is imported anywhere is that import everywhere. Order matters
//! only in that a module loaded after a write may be the file that was written.

use std::collections::HashMap;

use super::calls::Call;
use super::evaluation::{self, Code};
use super::looks::Looks;
use super::names::{self, Meaning};
use crate::languages::common::tokens::Token;
use crate::languages::common::words::index;
use crate::languages::{Reach, ReadResult, Reading, Spawn};
use crate::text::{Hole, Span, Text};

/// No listed path has more parts than this.
const PATH_PARTS: usize = 2;

/// Stands for any module that is in no table.
const UNLISTED: &str = "unlisted";

type Path<'a> = Vec<&'a str>;

struct Program<'a> {
    code: &'a Text,
    tokens: &'a [Token],
    reading: &'a mut Reading,
    imports: HashMap<&'a str, Path<'a>>,
    paths: HashMap<&'a str, Meaning>,
    builtins: HashMap<&'a str, Meaning>,
    attributes: HashMap<&'a str, Meaning>,
    roots: HashMap<&'a str, &'a str>,
    /// The offset after which nothing is imported.
    last_import: usize,
    /// Whether the program has a way to make a stream of its own data.
    makes_streams: bool,
    looks: Looks<'a>,
    /// Where it evaluates a file, and whether it may write one.
    runs_file: Option<Span>,
    writes: bool,
    /// Whether it imports a module whose name it computes.
    imports_any: bool,
}

pub(super) fn read(code: &Text, reading: &mut Reading) -> ReadResult {
    let (tokens, literals) = evaluation::tokenize_all(code)?;
    reading.evaluated = literals;
    let mut program = Program {
        code,
        tokens: &tokens,
        reading,
        imports: HashMap::from([("__builtins__", vec!["builtins"])]),
        paths: index(names::PATHS),
        builtins: index(names::BUILTINS),
        attributes: index(names::ATTRIBUTES),
        roots: index(names::ROOTS),
        last_import: last_import(&tokens),
        makes_streams: tokens.iter().any(|it| names::STREAMS.contains(it.word())),
        looks: Looks::new(&tokens),
        runs_file: None,
        writes: false,
        imports_any: false,
    };
    let (mut at, mut uses) = (0, Vec::new());
    while at < tokens.len() {
        let (path, end) = program.dotted(at);
        at = match path.as_slice() {
            [] => at + 1,
            ["from"] if program.is(end, ".") => {
                program.reading.reaches(Reach::Anything);
                end + 1
            }
            ["import"] => program.import(&[], end)?,
            ["from"]
                if let (module, end) = program.dotted(end)
                    && program.name(end) == Some("import") =>
            {
                let is_own = matches!(module[..], [top, _, ..] if names::NO_PACKAGES.contains(top));
                program.import(if is_own { &[UNLISTED] } else { &module }, end + 1)?
            }
            _ => {
                uses.push(at);
                end
            }
        };
    }
    // The fields of f-strings come last among the tokens.
    let offset = |at: usize| tokens.get(at).map_or(0, |token| token.at);
    uses.sort_by_key(|&at| offset(at));
    let mut first_write = None;
    for at in uses {
        program.judge_use(at)?;
        if program.reading.reach >= Reach::Writes {
            first_write.get_or_insert(offset(at));
        }
    }
    if first_write.is_some_and(|write| write < program.last_import) {
        program.reading.reaches(Reach::Anything);
    }
    if let Some(place) = program.runs_file.filter(|_| program.writes) {
        return Err(place);
    }
    if program.imports_any {
        let imports = evaluation::possible_imports(&tokens);
        reading.evaluated.push(imports);
    }
    Ok(())
}

/// The offset of the last `import`. One in a block may run again or later, so it counts as the end.
fn last_import(tokens: &[Token]) -> usize {
    let (mut last, mut is_in_block) = (0, false);
    for token in tokens {
        if let Some(indent) = token.indent {
            is_in_block = indent > 0 || matches!(token.word(), "def" | "for" | "while" | "lazy");
        }
        match token.word() {
            "import" if is_in_block => return usize::MAX,
            "import" => last = token.at,
            _ => {}
        }
    }
    last
}

impl<'a> Program<'a> {
    fn name(&self, at: usize) -> Option<&'a str> {
        Some(self.tokens.get(at)?.word()).filter(|it| !it.is_empty())
    }

    fn reaches(&mut self, reach: Reach) {
        self.writes |= reach == Reach::Writes;
        self.reading.reaches(reach);
    }

    fn rest(&self, at: usize) -> &'a [Token] {
        self.tokens.get(at..).unwrap_or_default()
    }

    fn is(&self, at: usize, sign: &str) -> bool {
        self.tokens.get(at).is_some_and(|it| it.is(sign))
    }

    fn place(&self, at: usize) -> Span {
        let span = |it: &Token| self.code.span_of(it.at..it.at + it.word().len());
        self.tokens.get(at).map_or(self.code.span(), span)
    }

    /// The dotted name that starts at token `at`, and the token after it.
    fn dotted(&self, mut at: usize) -> (Path<'a>, usize) {
        let mut path = Vec::new();
        while let Some(name) = self.name(at) {
            path.push(name);
            at += 1;
            if name == "from" || !self.is(at, ".") || self.name(at + 1).is_none() {
                break;
            }
            at += 1;
        }
        (path, at)
    }

    /// Binds the names that follow `import`, and returns the token after them.
    fn import(&mut self, module: &[&'a str], mut at: usize) -> ReadResult<usize> {
        let place = self.place(at);
        let module = self.follow(Vec::new(), module, at)?;
        at += usize::from(self.is(at, "("));
        loop {
            let (names, end) = self.dotted(at);
            let mut path = self.follow(module.clone(), &names, end)?;
            let meaning = self.meaning(&path);
            let Some(&(mut alias)) = names.first() else {
                if self.is(at, "*") {
                    self.reading.reaches(Reach::Anything);
                    if matches!(meaning, Meaning::Mixed | Meaning::Opaque) {
                        return Err(place);
                    }
                }
                return Ok(at);
            };
            match meaning {
                Meaning::Opaque => return Err(place),
                Meaning::Reaches(reach)
                    if !names::PARTLY_LISTED.contains(&path.join("."))
                        && reach == Reach::Anything =>
                {
                    self.reading.reaches(reach);
                }
                _ => {}
            }
            at = end;
            if self.name(at) == Some("as") {
                alias = self.name(at + 1).ok_or(place)?;
                at += 2;
            } else if names.len() > 1 {
                path = self.follow(Vec::new(), &[alias], at)?;
            }
            self.bind(alias, &path).ok_or(place)?;
            if !self.is(at, ",") {
                return Ok(at);
            }
            at += 1;
        }
    }

    /// Fails if the name has two meanings and it matters which one holds.
    fn bind(&mut self, alias: &'a str, path: &[&'a str]) -> Option<()> {
        let is_plain =
            |program: &Self, path: &[&str]| matches!(program.meaning(path), Meaning::Reaches(_));
        let Some(earlier) = self
            .imports
            .insert(alias, path.to_vec())
            .filter(|it| *it != path)
        else {
            return Some(());
        };
        self.reading.reaches(Reach::Anything);
        (is_plain(self, &earlier) && is_plain(self, path)).then_some(())
    }

    /// Extends a path by attributes, judging each. Token `end` comes after the last.
    fn follow(
        &mut self,
        mut path: Path<'a>,
        names: &[&'a str],
        end: usize,
    ) -> ReadResult<Path<'a>> {
        for (position, &name) in names.iter().enumerate() {
            let is_member = matches!(self.meaning(&path), Meaning::Mixed);
            if let Some(root) = self.roots.get(name) {
                path = vec![root];
                continue;
            }
            if path.len() < PATH_PARTS {
                path.push(name);
            } else if !matches!(self.meaning(&path), Meaning::Reaches(_)) {
                // As in `os.system.__call__`.
                return Err(self.place(end - 1));
            }
            let is_listed = is_member && self.paths.contains_key(path.join(".").as_str());
            match self.attributes.get(name) {
                _ if is_listed => {}
                Some(&Meaning::Reaches(reach)) => self.reaches(reach),
                Some(Meaning::Namespace)
                    if !is_member && position + 1 == names.len() && !self.is(end, "[") =>
                {
                    self.reading.reaches(Reach::Anything);
                }
                Some(_) => return Err(self.place(end - 1)),
                None if name.starts_with('_') && name != "__future__" => {
                    self.reading.reaches(Reach::Anything);
                }
                None => {}
            }
        }
        Ok(path)
    }

    /// An empty first part stands for a value of the program's own, made from what was judged.
    fn meaning(&self, path: &[&str]) -> Meaning {
        let harmless = Meaning::Reaches(Reach::Prints);
        let listed = match path {
            [] | ["", ..] => return harmless,
            ["builtins", name] => return self.builtins.get(name).copied().unwrap_or(harmless),
            [module] => self.paths.get(module),
            [module, ..] => {
                let whole = self.paths.get(module).filter(|it| **it != Meaning::Mixed);
                self.paths.get(path.join(".").as_str()).or(whole)
            }
        };
        listed.copied().unwrap_or(Meaning::Reaches(Reach::Anything))
    }

    fn judge_use(&mut self, at: usize) -> ReadResult {
        let (names, end) = self.dotted(at);
        let Some((&first, attributes)) = names.split_first() else {
            return Ok(());
        };
        let previous = at.wrapping_sub(1);
        let is_attribute = self.is(previous, ".");
        let is_assigned = self.is(end, "=") && !self.is(end + 1, "=");
        if attributes.is_empty() && (is_assigned || self.name(previous) == Some("def")) {
            return Ok(());
        }
        let (start, attributes) = match self.imports.get(first) {
            _ if is_attribute => (vec![""], names.as_slice()),
            // An import that fails or is out of scope leaves the built-in of that name in place.
            _ if self.builtins.contains_key(first)
                && self
                    .imports
                    .get(first)
                    .is_none_or(|it| matches!(self.meaning(it), Meaning::Reaches(_))) =>
            {
                (vec!["builtins", first], attributes)
            }
            Some(path) => (path.clone(), attributes),
            // `from module import *` may have brought it in.
            None if self.roots.contains_key(first) && !attributes.is_empty() => {
                (Vec::new(), names.as_slice())
            }
            None => (vec![""], attributes),
        };
        if let Some(rest) = self.after_look(&start, attributes, end) {
            self.reading.reaches(Reach::Anything);
            let path = self.follow(vec![""], rest, end)?;
            return self.judge_path(&path, end, true);
        }
        let path = self.follow(start, attributes, end)?;
        if is_attribute || !attributes.is_empty() {
            self.judge_method(names.last().unwrap_or(&first), &path, end)?;
        }
        self.judge_path(&path, end, true)
    }

    /// If a dotted name leads to a value that could lead anywhere, and the program only looks at
    /// that, the attributes which follow it. Token `end` comes after the last.
    fn after_look<'n>(
        &mut self,
        start: &[&'a str],
        attributes: &'n [&'a str],
        end: usize,
    ) -> Option<&'n [&'a str]> {
        let mut path = start.to_vec();
        for taken in 0..=attributes.len() {
            let last = taken.checked_sub(1).and_then(|it| attributes.get(it));
            let after = end - 2 * (attributes.len() - taken);
            path.extend(last);
            let is_whole = taken == attributes.len();
            let meaning = last.and_then(|it| self.attributes.get(it).copied());
            let meaning = meaning.unwrap_or_else(|| self.meaning(&path));
            let is_called = match meaning {
                Meaning::Mirror => false,
                Meaning::Mixed if is_whole => false,
                Meaning::Namespace => self.is(after, "("),
                Meaning::GivesMirror | Meaning::Getattr => true,
                // A literal name tells what is imported.
                Meaning::Import if !self.has_literal_argument(after) => true,
                Meaning::Reaches(_) | Meaning::Mixed => continue,
                _ => return None,
            };
            let is_looked_at = self.looks.only_looks(after - 1, after, is_called)
                || (path == ["sys", "modules"]
                    && (self.only_changes_entry(after) || self.looks.only_lists(after - 3, after)));
            self.imports_any |= is_looked_at && meaning == Meaning::Import;
            return attributes.get(taken..).filter(|_| is_looked_at);
        }
        None
    }

    fn has_literal_argument(&self, at: usize) -> bool {
        let name = Call::at(self.rest(at)).and_then(|call| call.string(0));
        name.is_some_and(|it| it.is_known())
    }

    /// Whether the table that ends before token `at` has an entry set or deleted, as for a mock.
    fn only_changes_entry(&self, at: usize) -> bool {
        let after = at + self.tokens.get(at).map_or(0, Token::width) + 1;
        let is_deleted = self.name(at.wrapping_sub(4)) == Some("del") && self.is(after, ";");
        self.is(at, "[") && (is_deleted || self.is(after, "=") && !self.is(after + 1, "="))
    }

    /// Records what `exec` or `eval` runs. The tokens of a literal are among the program's own.
    fn evaluate(&mut self, end: usize) -> ReadResult {
        let place = self.place(end - 1);
        // Under another name, its literal has not been read.
        let is_direct = matches!(self.name(end - 1), Some("exec" | "eval"));
        match evaluation::code(self.rest(end)).filter(|_| is_direct) {
            Some(Code::Literal(_)) => {
                self.reading.reaches(Reach::Anything);
                Ok(())
            }
            // The file must be the one on disk.
            Some(Code::File(file)) if self.looks.is_untouched("open") => {
                self.runs_file = Some(place);
                let words = vec![Text::new("python3", place.start), file];
                self.reading.start(Some(Spawn::Program(words)), place)
            }
            _ => Err(place),
        }
    }

    /// Methods whose name alone does not tell what they do.
    fn judge_method(&mut self, name: &str, path: &[&str], end: usize) -> ReadResult {
        let call = || Call::at(self.rest(end));
        let writes = match name {
            "system" if path.first() == Some(&"") && self.is(end, "(") => {
                return Err(self.place(end - 1));
            }
            "open" => {
                self.meaning(path) != Meaning::Open
                    && !call().is_some_and(|call| call.only_reads(0))
            }
            // A path's `replace` and `copy` take one argument, unlike those of strings and lists.
            "replace" | "copy" => call().is_none_or(|call| call.positional.len() == 1),
            _ => false,
        };
        if writes {
            self.reaches(Reach::Writes);
        }
        Ok(())
    }

    /// Judges the use of `path` that ends before token `end`.
    fn judge_path(&mut self, path: &[&str], end: usize, may_import: bool) -> ReadResult {
        let place = self.place(end - 1);
        let arguments = self.rest(end);
        let call = || Call::at(arguments);
        let after_call = end + self.tokens.get(end).map_or(0, Token::width) + 1;
        let reach = match self.meaning(path) {
            Meaning::Reaches(reach) => reach,
            Meaning::Open if call().is_some_and(|call| call.only_reads(1)) => Reach::Prints,
            Meaning::Open => Reach::Writes,
            Meaning::Namespace
                if self.is(end, "(")
                    && after_call > end + 2
                    && !self.is(after_call, "[")
                    && !self.is(after_call, ".") =>
            {
                Reach::Anything
            }
            Meaning::Unpickles if !self.makes_streams => Reach::Anything,
            Meaning::Getattr => {
                let name = call().and_then(|call| call.string(1)).ok_or(place)?;
                let name = name.as_str();
                let is_plain =
                    matches!(self.attributes.get(name), None | Some(Meaning::Reaches(_)));
                if !is_plain || self.roots.contains_key(name) || name.contains(Hole::is_marker) {
                    return Err(place);
                }
                Reach::Anything
            }
            Meaning::Import if may_import => {
                let module = call()
                    .and_then(|call| call.string(0))
                    .filter(Text::is_known)
                    .ok_or(place)?;
                // A call may run at any time.
                self.last_import = usize::MAX;
                let root = module.as_str().split('.').next().unwrap_or_default();
                let root = self
                    .roots
                    .get(root)
                    .or(self.paths.get_key_value(root).map(|(key, _)| key));
                let start = vec![root.copied().unwrap_or(UNLISTED)];
                let (names, end) = if self.is(after_call, ".") {
                    self.dotted(after_call + 1)
                } else {
                    (Vec::new(), after_call)
                };
                let path = self.follow(start, &names, end)?;
                return self.judge_path(&path, end, false);
            }
            meaning @ (Meaning::Shell | Meaning::Popen | Meaning::Arguments | Meaning::Exec) => {
                let call = call().map(|call| self.looks.with_constant(call, end));
                let spawn = call.and_then(|call| call.spawn(meaning, place.start));
                return self.reading.start(spawn, place);
            }
            Meaning::Evaluates => return self.evaluate(end),
            Meaning::Opaque
            | Meaning::Mirror
            | Meaning::GivesMirror
            | Meaning::Mixed
            | Meaning::Namespace
            | Meaning::Import
            | Meaning::Unpickles => {
                return Err(place);
            }
        };
        self.reaches(reach);
        Ok(())
    }
}
