//! Walks a shell script on disk.

use std::rc::Rc;

use super::jobs::Task;
use super::{Followed, Interpreter, Limited};
use crate::analysis::disk::Gap;
use crate::analysis::script::Script;
use crate::budget::{MAX_WORK, QUICK_WORK};
use crate::cause::Cause;
use crate::programs::Evaluator;
use crate::source::{Location, SourceFile};
use crate::syntax::{self, Dialect};
use crate::text::Text;

/// Of a longer script only an excerpt is walked. Such scripts are generated, as `configure` is.
const MAX_WHOLE_BYTES: usize = 1 << 17;

impl Interpreter<'_> {
    pub(super) fn walk_file(
        &mut self,
        file: Rc<SourceFile>,
        evaluator: Evaluator,
        arguments: &[Text],
        is_included: bool,
    ) -> Limited<()> {
        let dialect = match evaluator {
            Evaluator::Shell(dialect) => dialect,
            Evaluator::Program(language) => {
                return self
                    .start_job(file, Task::Program(language), arguments)
                    .map(drop);
            }
            Evaluator::Foreign if self.policy.is_strict() => {
                self.ledger.opaque(Cause::ForeignScript);
                return Ok(());
            }
            // Its plain calls look as they do in bash.
            Evaluator::Foreign => Dialect::Bash,
        };
        if is_included && self.is_lenient() {
            return self.include(&file, dialect, arguments, self.ledger.chain());
        }
        let task = if is_included {
            Task::Library(dialect)
        } else {
            Task::Script(dialect)
        };
        let job = self.start_job(file.clone(), task, arguments)?;
        if is_included {
            let _level = self.budget.nest()?;
            let outcome = self.outcome(&job);
            self.take_in(file, dialect, &outcome);
        }
        Ok(())
    }

    /// Walks a file as a part of the one that is being walked.
    pub(super) fn include(
        &mut self,
        file: &Rc<SourceFile>,
        dialect: Dialect,
        arguments: &[Text],
        chain: Vec<Location>,
    ) -> Limited<()> {
        let inherited = self.ledger.script.as_ref().filter(|_| arguments.is_empty());
        let handed = inherited.map_or(arguments, |it| &it.handed);
        let script = Script::new(file, handed, chain);
        let call = (
            file.path.clone(),
            script.handed.clone(),
            self.paths.folders.clone(),
        );
        if !self.calls.included.insert(call) {
            return Ok(());
        }
        self.budget.spend(file.text.len())?;
        self.within(script, |this| {
            let walk = |it: &mut Self| it.run_whole(dialect, file).map(|()| Vec::new());
            this.follow(Followed::Included(file.path.clone()), walk)
                .map(drop)
        })
    }

    pub(super) fn run_whole(&mut self, dialect: Dialect, file: &Rc<SourceFile>) -> Limited<()> {
        if !self.is_lenient() {
            return self.run_script(dialect, &file.code(), &[]).map(drop);
        }
        if file.text.len() <= MAX_WHOLE_BYTES && !self.budget.is_overdrawn() {
            let read = |it: &mut Self| syntax::read_roughly(dialect, &file.code(), it.budget);
            if self.run_parsed(dialect, file, read).is_ok() {
                return Ok(());
            }
        }
        self.finder().leave_unread(&file.path, Gap::Excerpt);
        let read = |this: &mut Self| {
            let excerpt =
                syntax::excerpt(file.code().as_str(), &mut |line| this.line_leads_on(line));
            syntax::read_roughly(dialect, &excerpt, this.budget)
        };
        // The excerpt is kept under a name of its own.
        if let Err(limit) = self.run_parsed(dialect, &SourceFile::new(&file.path, ""), read) {
            self.finder().leave_unread(&file.path, limit.into());
        }
        Ok(())
    }

    fn run_parsed(
        &mut self,
        dialect: Dialect,
        file: &Rc<SourceFile>,
        read: impl FnOnce(&mut Self) -> Limited<syntax::Script>,
    ) -> Limited<()> {
        // cmd looks on disk for each name, which is charged even where the answer is known.
        let _own_work = self.budget.apart(match dialect {
            Dialect::Batch => MAX_WORK / 2,
            _ => QUICK_WORK,
        });
        let key = (file.clone(), dialect);
        let script = match self.caches.scripts.get(&key) {
            Some(script) => script,
            None => self.caches.scripts.set(key, Rc::new(read(self)?)),
        };
        let folders = self.paths.folders.clone();
        let result = self.run_nodes(dialect, &script, &[]);
        if result.is_err() {
            self.paths.folders = folders;
        }
        result.map(drop)
    }

    pub(super) fn run_shebang(&mut self, file: &SourceFile, arguments: &[Text]) -> Limited<()> {
        let line = file.text.lines().next().unwrap_or_default();
        let mut words =
            Text::new(line.trim_start_matches("#!").trim(), 0).split(char::is_whitespace);
        words.push(Text::new(&file.path, 0));
        words.extend_from_slice(arguments);
        self.start_child(&words, &[]).map(drop)
    }
}
