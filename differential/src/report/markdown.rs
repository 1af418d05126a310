//! The report as a pull request's comment.

use super::view::{Fact, Limits, Quota, Row, Section, ShownWitness, View};
use super::{Report, wording};
use crate::markdown::{self, code, fenced, fits_a_fence, folded, list};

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
        blocks.push(list(problems.entries.iter().map(|it| code(it))));
        blocks.extend(problems.left_out.clone());
    }
    blocks.extend(view.sections.iter().map(section));
    blocks.push(folded("Settings of the run", &facts(&view.settings)));
    markdown::document(&blocks)
}

fn table(title: &str, columns: &[String], rows: &[Row]) -> String {
    let columns: Vec<_> = columns.iter().map(String::as_str).collect();
    let cells = |row: &Row| {
        [
            &[row.name.to_string()][..],
            &row.figures,
            &[row.meaning.to_string()],
        ]
        .concat()
    };
    markdown::table([&[title], &columns, &["meaning"]], rows.iter().map(cells))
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
        Some(command) if fits_a_fence(command) => fenced("sh", command),
        _ => "The command cannot be shown exactly. Take it from report.json.".to_owned(),
    }];
    if let Some(original) = &witness.original {
        details.push(format!("Shrunk from:\n\n{}", fenced(&shell, original)));
    }
    blocks.push(folded("Reproduce", &details.join("\n\n")));
    blocks.join("\n\n")
}

fn facts(facts: &[Fact]) -> String {
    markdown::facts(facts.iter().map(|it| (it.name, &*it.text)))
}
