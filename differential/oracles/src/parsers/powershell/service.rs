//! A resident pwsh that parses texts and describes each in a record. `ParserService.cs` is the
//! other end.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};
use shellgate_process::{NoAnswer, Resident};
use tempfile::TempDir;

use crate::pwsh;

const TIME_LIMIT: Duration = Duration::from_secs(5);
const LONGEST_TEXT: usize = 1 << 20;
const END_OF_RECORD: char = '\x1e';
const END_OF_FIELD: char = '\x1f';

/// What the parser found in one text.
pub(super) struct Record(String);

impl Record {
    /// Each field's kind and value.
    pub(super) fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        let fields = self.0.split_terminator(END_OF_FIELD);
        fields.filter_map(|field| field.split_at_checked(1))
    }
}

/// A record, or why the text has none.
pub(super) type Answer = Result<Record, &'static str>;

pub(super) struct Service {
    /// The C# class that writes the records.
    class: &'static str,
    /// The process, and its home.
    running: Option<(Resident, TempDir)>,
}

impl Service {
    pub(super) fn new(class: &'static str) -> Self {
        Self {
            class,
            running: None,
        }
    }

    /// One answer for each text, in order.
    pub(super) fn ask(&mut self, texts: &[&str]) -> Result<Vec<Answer>> {
        let refusals: Vec<_> = texts.iter().map(|text| refusal(text)).collect();
        let accepted: Vec<_> = (texts.iter().zip(&refusals))
            .filter_map(|(text, refusal)| refusal.is_none().then_some(*text))
            .collect();
        let mut parsed = self.parse(&accepted)?.into_iter();
        let answers = refusals.into_iter().map(|refusal| match refusal {
            Some(reason) => Some(Err(reason)),
            None => parsed.next(),
        });
        answers
            .collect::<Option<_>>()
            .context("pwsh left a text unanswered")
    }

    fn parse(&mut self, texts: &[&str]) -> Result<Vec<Answer>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let (process, home) = self.running.take().map_or_else(|| self.start(), Ok)?;
        match process.ask(request(texts)?, TIME_LIMIT) {
            Ok(answer) => {
                self.running = Some((process, home));
                let records = answer.split_terminator(END_OF_RECORD);
                Ok(records.map(|it| Ok(Record(it.to_owned()))).collect())
            }
            Err(NoAnswer::Died) if texts.len() == 1 => Ok(vec![Err("the parser crashed")]),
            Err(NoAnswer::TimedOut) if texts.len() == 1 => Ok(vec![Err("the parser timed out")]),
            // Asking again one by one finds the text that is to blame.
            Err(_) => {
                drop(process);
                let mut answers = Vec::new();
                for text in texts {
                    answers.extend(self.parse(&[text])?);
                }
                Ok(answers)
            }
        }
    }

    fn start(&self) -> Result<(Resident, TempDir)> {
        let home = tempfile::tempdir()?;
        fs::write(home.path().join(pwsh::ASSEMBLY), pwsh::assembly()?)?;
        let script = format!(
            "$null = [Reflection.Assembly]::LoadFrom('{}'); [{}]::new().Serve()",
            pwsh::ASSEMBLY,
            self.class
        );
        let process = Resident::start(&mut pwsh::command(home.path(), &script)?)?;
        Ok((process, home))
    }
}

fn request(texts: &[&str]) -> Result<Vec<u8>> {
    let mut request = i32::try_from(texts.len())?.to_le_bytes().to_vec();
    for text in texts {
        request.extend(i32::try_from(text.len())?.to_le_bytes());
        request.extend(text.as_bytes());
    }
    Ok(request)
}

/// Why a text must not reach the parser, which runs outside the sandbox.
fn refusal(text: &str) -> Option<&'static str> {
    if text.len() > LONGEST_TEXT {
        return Some("too long");
    }
    // A keyword cannot be quoted or escaped, but comments may stand between two of them.
    let text = text.to_ascii_lowercase();
    let loads_code = has_keyword(&text, "using")
        && (has_keyword(&text, "module") || has_keyword(&text, "assembly"))
        || has_keyword(&text, "configuration")
        || text.contains("import-dscresource");
    loads_code.then_some("parsing it could load code")
}

fn has_keyword(text: &str, keyword: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    text.contains(keyword) && text.split(|c| !is_letter(c)).any(|word| word == keyword)
}
