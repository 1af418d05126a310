//! The report as a pull request's comment. Hostile text appears only as code, where GitHub makes no
//! links and notifies nobody, and never in a table or an HTML tag, where code is not safe.

use super::view::{Fact, Limits, Quota, Row, Section, ShownWitness, View};
use super::{Report, wording};

/// GitHub refuses a comment of more than 65,536 characters.
pub(super) const MAX_BYTES: usize = 60_000;

/// Tried in turn until the report fits. Findings give way last.
const LIMITS: [Limits; 6] = [
    limits(Quota(20, 3), Quota(20, 1), 300),
    limits(Quota(20, 3), Quota(5, 1), 300),
    limits(Quota(20, 3), Quota(10, 0), 300),
    limits(Quota(15, 1), Quota(10, 0), 200),
    limits(Quota(5, 1), Quota(5, 0), 150),
    limits(Quota(1, 1), Quota(3, 0), 50),
];

const fn limits(findings: Quota, others: Quota, line: usize) -> Limits {
    Limits {
        findings,
        others,
        problems: 10,
        line,
        block: line * 4,
    }
}

pub(super) fn render(report: &Report) -> String {
    let mut attempts = LIMITS.iter().map(|limits| document(&limits.view(report)));
    let fitting = attempts.find(|it| it.len() < MAX_BYTES);
    fitting.unwrap_or_else(|| wording::headline(report))
}

fn document(view: &View) -> String {
    let mut blocks = vec![
        format!("**{}**", view.headline),
        table("result", &view.columns, &view.totals),
        table("coverage", &view.columns, &view.shares),
        facts(&view.gates),
    ];
    for problems in &view.problems {
        blocks.push(format!("## {}", problems.title));
        let entries = problems.entries.iter().map(|it| format!("- {}", code(it)));
        blocks.push(entries.collect::<Vec<_>>().join("\n"));
        blocks.extend(problems.left_out.clone());
    }
    blocks.extend(view.sections.iter().map(section));
    blocks.push(folded("Settings of the run", &facts(&view.settings)));
    blocks.join("\n\n") + "\n"
}

fn table(title: &str, columns: &[String], rows: &[Row]) -> String {
    let mut lines = vec![
        format!("| {title} | {} | meaning |", columns.join(" | ")),
        format!("|---|{}---|", "--:|".repeat(columns.len())),
    ];
    lines.extend(rows.iter().map(|row| {
        let figures = row.figures.join(" | ");
        format!("| {} | {figures} | {} |", row.name, row.meaning)
    }));
    lines.join("\n")
}

fn section(section: &Section) -> String {
    let mut blocks = Vec::new();
    for group in &section.groups {
        blocks.push(format!("### {}: {}", code(&group.label), group.size));
        blocks.extend(group.witnesses.iter().map(witness));
        blocks.extend(group.left_out.clone());
    }
    blocks.extend(section.left_out.clone());
    let body = blocks.join("\n\n");
    let title = format!("{}, {}: {}", section.name, section.size, section.meaning);
    if section.is_finding {
        format!("## {title}\n\n{body}")
    } else {
        folded(&title, &body)
    }
}

fn witness(witness: &ShownWitness) -> String {
    let shell = witness.shell.to_string();
    let mut blocks = vec![
        format!("**{shell}**, {}:", witness.trial),
        fenced(&shell, &witness.command),
        facts(&witness.facts),
    ];
    for (path, content) in &witness.files {
        blocks.push(format!("With the file {}:", code(path)));
        blocks.push(fenced("text", content));
    }
    blocks.extend(witness.files_left_out.clone());
    let mut details = vec![match &witness.reproduce {
        Some(command) if fence_for(command, 3).1 == *command => fenced("sh", command),
        _ => "The command cannot be shown exactly. Take it from report.json.".to_owned(),
    }];
    if let Some(original) = &witness.original {
        details.push(format!("Shrunk from:\n\n{}", fenced(&shell, original)));
    }
    blocks.push(folded("Reproduce", &details.join("\n\n")));
    blocks.join("\n\n")
}

fn facts(facts: &[Fact]) -> String {
    let item = |fact: &Fact| format!("- {}: {}", fact.name, code(&fact.text));
    facts.iter().map(item).collect::<Vec<_>>().join("\n")
}

fn folded(title: &str, body: &str) -> String {
    format!("<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>")
}

pub(crate) fn code(text: &str) -> String {
    let (fence, text) = fence_for(text, 1);
    // A reader strips one space from each end, and needs it to tell the text from the fence.
    if text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) {
        format!("{fence} {text} {fence}")
    } else {
        format!("{fence}{text}{fence}")
    }
}

pub(crate) fn fenced(language: &str, text: &str) -> String {
    let (fence, text) = fence_for(text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// A fence that the text cannot close. Readers cap the length of fences, so long runs of backticks
/// are spelled out.
fn fence_for(text: &str, shortest: usize) -> (String, String) {
    const LONG_RUN: usize = 32;
    let text = text.replace(&"`".repeat(LONG_RUN), &format!("⟨{LONG_RUN} backticks⟩"));
    let longest = text.split(|it| it != '`').map(str::len).max();
    let length = shortest.max(longest.unwrap_or_default() + 1);
    ("`".repeat(length), text)
}
