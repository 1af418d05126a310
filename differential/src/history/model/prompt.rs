//! Puts prompts together: the instructions from `prompts/`, and then the material.

use itertools::Itertools;
use serde_json::{Value, json};

use super::Shown;
use crate::history::audit::Audit;
use crate::history::engine::Visit;
use crate::history::issue::Issue;
use crate::history::variant::Variant;
use crate::history::witness::{Quotation, Witness};

const SETTING: &str = include_str!("prompts/setting.md");
const REVIEW: &str = include_str!("prompts/review.md");
const VERIFY: &str = include_str!("prompts/verify.md");

pub(super) fn review(
    audit: &Audit<'_>,
    variant: Variant,
    visit: &Visit<'_>,
    shown: &Shown<'_>,
    diff: &str,
) -> String {
    let issues = shown.issues.iter();
    let mut issues = issues.map(|it| describe(it, &it.open_in(visit.ancestry)));
    let ledger = shown.ledger.iter();
    let mut ledger = ledger.map(|it| json!({"invariant": it.id, "statement": it.statement}));
    let files: Vec<_> = visit.changes.iter().map(|it| it.path.as_str()).collect();
    assemble(
        &[SETTING, focus(audit, variant), REVIEW],
        &[
            ("hook", audit.options.subject.hook()),
            (
                "forbidden",
                &audit.options.subject.forbid.patterns.iter().join("\n"),
            ),
            ("rulings", &audit.rulings.listing()),
            ("ledger", &ledger.join("\n")),
            ("open_issues", &issues.join("\n")),
            ("commit_message", &visit.commit.message),
            ("changed_files", &files.join("\n")),
            ("diff", diff),
        ],
    )
}

pub(super) fn verify(audit: &Audit<'_>, issue: &Issue, concern: &Quotation, code: &str) -> String {
    let witness = Witness::Quotation(concern.clone());
    assemble(
        &[SETTING, VERIFY],
        &[
            ("hook", audit.options.subject.hook()),
            (
                "forbidden",
                &audit.options.subject.forbid.patterns.iter().join("\n"),
            ),
            ("rulings", &audit.rulings.listing()),
            ("concern", &describe(issue, &[&witness]).to_string()),
            ("code_at_head", code),
        ],
    )
}

fn focus<'a>(audit: &'a Audit<'_>, variant: Variant) -> &'a str {
    match variant {
        Variant::Broad | Variant::Replay => include_str!("prompts/broad.md"),
        Variant::Deletions => include_str!("prompts/deletions.md"),
        Variant::Siblings => include_str!("prompts/siblings.md"),
        Variant::Intent => include_str!("prompts/intent.md"),
        Variant::Fixes => include_str!("prompts/fixes.md"),
        Variant::Tests => include_str!("prompts/tests.md"),
        Variant::Invariants => include_str!("prompts/invariants.md"),
        Variant::Custom => &audit.custom_prompt,
    }
}

fn describe(issue: &Issue, witnesses: &[&Witness]) -> Value {
    let story = issue.events.iter();
    let story = story.map(|it| format!("{}: {}", it.transition, it.note));
    json!({
        "issue": issue.id,
        "title": issue.title,
        "files": issue.files,
        "story": story.collect::<Vec<_>>(),
        "witnesses": witnesses,
    })
}

/// Empty material is left out, and none can close its own tag.
fn assemble(instructions: &[&str], material: &[(&str, &str)]) -> String {
    let instructions = instructions.iter().map(|it| it.trim().to_owned());
    let material = material.iter().filter(|(_, text)| !text.is_empty());
    let material = material.map(|(tag, text)| {
        let text = text
            .trim_end()
            .replace(&format!("</{tag}"), &format!("<\\/{tag}"));
        format!("<{tag}>\n{text}\n</{tag}>")
    });
    instructions.chain(material).join("\n\n")
}
