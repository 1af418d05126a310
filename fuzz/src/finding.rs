//! An input that breaks a target's property, as a person reads it and as the lab does.

use std::fmt;
use std::fs::OpenOptions;
use std::io::{self, Write};

use anyhow::{Context, Result};
use serde_json::json;
use shellgate_cases::Case;

use crate::options;
use crate::totals::Count;

/// An input that breaks a target's property.
#[derive(Debug)]
pub struct Finding {
    /// What is wrong, in one line.
    pub title: &'static str,
    /// What the input stands for.
    pub witness: Witness,
    /// What shows it, one line for each source.
    pub evidence: Vec<String>,
}

/// What an input stands for.
#[derive(Debug)]
pub enum Witness {
    /// A command, with its files.
    Case(Case),
    /// Any other text.
    Text(String),
}

impl Finding {
    /// Counts and prints it. A case is also appended to a case file, from which the lab can shrink it.
    pub(crate) fn report(&self) -> Result<()> {
        Count::Findings.add();
        // One write, since another process shares the stream.
        io::stderr().write_all(format!("\n{self}\n").as_bytes())?;
        let Witness::Case(case) = &self.witness else {
            return Ok(());
        };
        let line = json!({
            "shell": case.shell,
            "command": case.command,
            "files": case.files,
            "evidence": self.evidence,
        });
        let path = options::artifact("findings.jsonl");
        let file = OpenOptions::new().append(true).create(true).open(&path);
        file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
        eprintln!("  saved in {}", path.display());
        Ok(())
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "FINDING: {}", self.title)?;
        // Quoted, since a witness often hinges on a character that a terminal would hide.
        match &self.witness {
            Witness::Text(text) => write!(formatter, "\n  witness: {text:?}")?,
            Witness::Case(case) => {
                write!(formatter, "\n  witness: {:?}", case.command)?;
                for (path, content) in &case.files {
                    write!(formatter, "\n  file {path:?}: {content:?}")?;
                }
            }
        }
        let mut evidence = self.evidence.iter();
        evidence.try_for_each(|line| write!(formatter, "\n  {line}"))
    }
}
