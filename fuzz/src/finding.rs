//! An input that breaks a target's property, as a person reads it and as the lab does.

use std::fmt;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;
use shellgate_cases::Shell;

/// An input that breaks a target's property.
#[derive(Debug)]
pub struct Finding {
    /// What is wrong, in one line.
    pub title: &'static str,
    /// The input as text.
    pub witness: String,
    /// The shell that would run the witness, if it is a command.
    pub shell: Option<Shell>,
    /// What shows it, one line for each source.
    pub evidence: Vec<String>,
}

impl Finding {
    /// Appends a command to a case file, from which the lab can shrink it.
    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        let Some(shell) = self.shell else {
            return Ok(());
        };
        let case = json!({"shell": shell, "command": self.witness, "evidence": self.evidence});
        let file = OpenOptions::new().append(true).create(true).open(path);
        file.and_then(|mut file| file.write_all(format!("{case}\n").as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
        eprintln!("  saved in {}\n", path.display());
        Ok(())
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Quoted, since a witness often hinges on a character that a terminal would hide.
        write!(
            formatter,
            "FINDING: {}\n  witness: {:?}",
            self.title, self.witness
        )?;
        let mut evidence = self.evidence.iter();
        evidence.try_for_each(|line| write!(formatter, "\n  {line}"))
    }
}
