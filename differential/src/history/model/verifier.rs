//! Asks the model whether a concern that has no command still holds at HEAD.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::answer::{Assessment, opinion_schema};
use super::client::{self, Question};
use super::prompt;
use super::validation::relative;
use crate::history::audit::Audit;
use crate::history::issue::{Issue, Judgement, Verdict};
use crate::history::variant::Variant;
use crate::history::witness::{Quotation, Witness};

const MAX_EXCERPTS: usize = 8;
const LINES_BEFORE: usize = 15;
const EXCERPT_LINES: usize = 75;

/// An assessment that rests on code which HEAD does not have is an error, and so is asked for again.
pub(in crate::history) fn judge(
    audit: &Audit<'_>,
    variant: Variant,
    tree: &Path,
    issue: &Issue,
    concern: &Quotation,
) -> Result<Judgement> {
    let question = Question {
        topic: &format!("issue-{}", issue.id),
        prompt: prompt::verify(
            audit,
            issue,
            concern,
            &excerpts(audit, tree, issue, concern)?,
        ),
        schema: opinion_schema(),
    };
    let mut assessment: Assessment = client::ask(audit, variant, tree, &question)?;
    if let Some(quotation) = &mut assessment.quotation {
        quotation.file = relative(&quotation.file, tree);
        ensure!(
            quotation.is_in(tree),
            "the model quoted what {} does not hold at HEAD: {}",
            quotation.file,
            quotation.text
        );
    }
    ensure!(
        assessment.verdict != Verdict::StillExists || assessment.quotation.is_some(),
        "the model upheld the concern without quoting any code"
    );
    Ok(Judgement {
        verdict: assessment.verdict,
        confidence: Some(assessment.confidence),
        witness: assessment.quotation.map(Witness::Quotation),
        evidence: assessment.reason,
    })
}

/// The code around the concern's symbol or its longest line, wherever in the tree that is now.
fn excerpts(audit: &Audit<'_>, tree: &Path, issue: &Issue, concern: &Quotation) -> Result<String> {
    let longest_line = concern
        .text
        .lines()
        .map(str::trim)
        .max_by_key(|it| it.len());
    let clues = [
        concern.symbol.as_str(),
        longest_line.unwrap_or(&concern.symbol),
    ];
    let listing = ["ls-tree", "-r", "-z", "--name-only", &audit.head];
    let listing = audit.repository.ask(&listing)?;
    let mut files: Vec<_> = listing.split_terminator('\0').collect();
    files.sort_by_key(|file| !issue.files.contains(*file));

    let excerpts_of = |file: &str| {
        let path = tree.join(file);
        let source = (!path.is_symlink()).then(|| fs::read_to_string(path).ok());
        excerpts_in(file, &source.flatten().unwrap_or_default(), &clues)
    };
    let found: String = files
        .into_iter()
        .flat_map(excerpts_of)
        .take(MAX_EXCERPTS)
        .collect();
    if found.is_empty() {
        return Ok("No file holds the symbol or the quoted code any more.".to_owned());
    }
    Ok(found)
}

fn excerpts_in(file: &str, source: &str, clues: &[&str]) -> Vec<String> {
    let mut excerpts = Vec::new();
    let mut shown = 0;
    for (index, line) in source.lines().enumerate() {
        if index >= shown && clues.iter().any(|clue| line.contains(clue)) {
            let first = index.saturating_sub(LINES_BEFORE).max(shown);
            shown = first + EXCERPT_LINES;
            let mut excerpt = format!("== {file}, from line {}\n", first + 1);
            for line in source.lines().take(shown).skip(first) {
                _ = writeln!(excerpt, "{line:.400}");
            }
            excerpts.push(excerpt);
        }
    }
    excerpts
}
