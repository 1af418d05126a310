//! What the doctor found, as lines for a person. All text is escaped here, as much of it comes
//! from files that a stranger may have written.

use std::io::{self, Write};

use crate::message::escape;

#[derive(Default)]
pub(crate) struct Report {
    lines: Vec<String>,
    problems: Vec<String>,
}

impl Report {
    pub(crate) fn heading(&mut self, text: &str) {
        self.lines.push(escape(text));
    }

    pub(crate) fn fact(&mut self, text: &str) {
        self.line("", text);
    }

    pub(crate) fn ok(&mut self, text: &str) {
        self.line("ok", text);
    }

    /// Worth a look, though the rule holds.
    pub(crate) fn warning(&mut self, text: &str) {
        self.line("warning", text);
    }

    pub(crate) fn problem(&mut self, text: &str) {
        self.problems.push(escape(text));
        self.line("PROBLEM", text);
    }

    fn line(&mut self, label: &str, text: &str) {
        self.lines.push(format!("  {label:<7}  {}", escape(text)));
    }

    pub(crate) fn into_problems(self) -> Vec<String> {
        self.problems
    }

    /// Prints it, and returns the exit status.
    pub(super) fn finish(self) -> io::Result<u8> {
        let summary = match self.problems.len() {
            0 => "A session that starts in this folder is protected.".to_owned(),
            1 => "Do not rely on shellgate here: there is 1 problem.".to_owned(),
            count => format!("Do not rely on shellgate here: there are {count} problems."),
        };
        writeln!(io::stdout(), "{}\n\n{summary}", self.lines.join("\n"))?;
        Ok((!self.problems.is_empty()).into())
    }
}
