//! The summary that a run prints.

use std::io::{self, Write};

use itertools::Itertools;

use super::view::{Limits, Quota, Row, ShownWitness, View};
use super::{Report, printable, text};

const LIMITS: Limits = Limits {
    findings: Quota(3, 2),
    others: Quota(0, 0),
    problems: 5,
    line: 300,
    block: 0,
};

/// The headline, the totals and the first witnesses of findings. Hostile text never opens a line,
/// where it could pose as ours or as a command to a CI runner.
pub(crate) fn summary(report: &Report) -> String {
    let view = LIMITS.view(report);
    let mut lines = vec![view.headline.clone(), String::new()];
    lines.extend(table(&view));
    for problems in &view.problems {
        lines.push(format!("\n{}:", problems.title));
        lines.extend(problems.entries.iter().map(|it| format!("  - {it}")));
        lines.extend(problems.left_out.iter().map(|it| format!("  {it}")));
    }
    for section in view.sections.iter().filter(|it| it.is_finding) {
        lines.push(format!("\n{}: {}", section.name, section.meaning));
        for group in &section.groups {
            lines.push(format!("  {}: {}", group.size, group.label));
            lines.extend(group.witnesses.iter().flat_map(witness));
        }
        lines.extend(section.left_out.iter().map(|it| format!("  {it}")));
    }
    lines.join("\n") + "\n"
}

fn witness(witness: &ShownWitness) -> Vec<String> {
    let command = format!("    {}> {}", witness.shell, witness.command_on_one_line);
    let paths = witness.files.iter().map(|(path, _)| path).join(", ");
    let paths = text::line(&paths, LIMITS.line);
    let files = (!paths.is_empty()).then(|| format!("      with the files: {paths}"));
    [command].into_iter().chain(files).collect()
}

fn table(view: &View) -> Vec<String> {
    let rows = || view.totals.iter().chain(&view.shares);
    let figures = rows().flat_map(|row| &row.figures).chain(&view.columns);
    let width = figures.map(String::len).max().unwrap_or_default();
    let name_width = rows().map(|row| row.name.len()).max().unwrap_or_default();
    let line = |name: &str, cells: &[String]| {
        let cells: Vec<_> = cells.iter().map(|it| format!("{it:>width$}")).collect();
        format!("{name:name_width$}  {}", cells.join("  "))
    };
    let row = |row: &Row| line(row.name, &row.figures);
    let mut lines = vec![line("", &view.columns)];
    lines.extend(view.totals.iter().map(row));
    lines.push(String::new());
    lines.extend(view.shares.iter().map(row));
    lines
}

/// Prints a line of a command's result.
pub(crate) fn tell(line: &str) {
    _ = writeln!(io::stdout(), "{}", printable(line));
}
