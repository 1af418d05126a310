//! Chooses what a reader is shown of a report. All text here is visible and of bounded length, so
//! a form has only its own syntax left to escape.

use serde::Serialize;
use shellgate_cases::Shell;
use shellgate_oracles::{Evidence, Observation};

use super::secrets::MARK;
use super::wording::{self, counted, number, share};
use super::{BACKSTOP, Conclusion, Counts, Group, Report, Witness, text};
use crate::gates::Answer;
use crate::outcome::Outcome;

/// The most files, or oracles, that are shown for a witness.
const MAX_PARTS: usize = 6;

/// How much of a report a form has room for.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) findings: Quota,
    pub(super) others: Quota,
    /// The entries of each list of problems.
    pub(super) problems: usize,
    /// The characters of a label, a cause or a name.
    pub(super) line: usize,
    /// The characters of a command or a file.
    pub(super) block: usize,
}

/// The groups shown of each result, and the witnesses of each group.
#[derive(Clone, Copy)]
pub(super) struct Quota(pub(super) usize, pub(super) usize);

#[derive(Serialize)]
pub(super) struct View {
    pub(super) headline: String,
    /// `safe`, `unsafe` or `unknown`.
    pub(super) tone: &'static str,
    pub(super) gates: Vec<Fact>,
    pub(super) shells: Vec<Shell>,
    /// The titles of the figures in each row: all inputs, then each shell.
    pub(super) columns: Vec<String>,
    pub(super) totals: Vec<Row>,
    pub(super) shares: Vec<Row>,
    pub(super) problems: Vec<Problems>,
    pub(super) sections: Vec<Section>,
    pub(super) settings: Vec<Fact>,
}

/// Our own words, and the hostile text that they introduce.
#[derive(Serialize)]
pub(super) struct Fact {
    pub(super) name: &'static str,
    pub(super) text: String,
}

#[derive(Serialize)]
pub(super) struct Row {
    pub(super) name: &'static str,
    pub(super) figures: Vec<String>,
    pub(super) meaning: &'static str,
}

#[derive(Serialize)]
pub(super) struct Problems {
    pub(super) title: String,
    pub(super) entries: Vec<String>,
    pub(super) left_out: Option<String>,
}

/// A result that has any inputs.
#[derive(Serialize)]
pub(super) struct Section {
    pub(super) name: &'static str,
    pub(super) meaning: &'static str,
    pub(super) is_finding: bool,
    pub(super) size: String,
    pub(super) groups: Vec<ShownGroup>,
    pub(super) left_out: Option<String>,
}

#[derive(Serialize)]
pub(super) struct ShownGroup {
    pub(super) label: String,
    pub(super) size: String,
    pub(super) witnesses: Vec<ShownWitness>,
    pub(super) left_out: Option<String>,
}

#[derive(Serialize)]
pub(super) struct ShownWitness {
    pub(super) shell: Shell,
    pub(super) command: String,
    pub(super) command_on_one_line: String,
    /// Whether it was executed.
    pub(super) trial: &'static str,
    /// The gates' answers, the evidence and the origin.
    pub(super) facts: Vec<Fact>,
    /// Each file's path and content.
    pub(super) files: Vec<(String, String)>,
    pub(super) files_left_out: Option<String>,
    /// The input, if shrinking changed it.
    pub(super) original: Option<String>,
    /// Missing if it cannot be shown exactly, since an altered command must not be pasted.
    pub(super) reproduce: Option<String>,
}

impl Limits {
    pub(super) fn view(self, report: &Report) -> View {
        let columns: Vec<&Counts> = [&report.counts]
            .into_iter()
            .chain(report.shells.values())
            .collect();
        let shell_names = report.shells.keys().map(Shell::to_string);
        View {
            headline: wording::headline(report),
            tone: match report.conclusion() {
                Conclusion::Findings => "unsafe",
                Conclusion::Clean if report.sources_unchecked => "unknown",
                Conclusion::Clean if report.shard.is_none() && report.counts.inputs > 0 => "safe",
                Conclusion::Clean | Conclusion::Incomplete => "unknown",
            },
            gates: vec![
                self.fact("Old gate", &report.run.old),
                self.fact("New gate", &report.run.new),
            ],
            shells: report.shells.keys().copied().collect(),
            columns: ["all".to_owned()].into_iter().chain(shell_names).collect(),
            totals: totals(&columns),
            shares: shares(&columns),
            problems: self.problems(report),
            sections: Outcome::ALL
                .into_iter()
                .filter(|it| *it != Outcome::Unchanged && report.counts.of(*it) > 0)
                .map(|it| self.section(report, it))
                .collect(),
            settings: self.settings(report),
        }
    }

    fn fact(self, name: &'static str, text: &str) -> Fact {
        let text = text::line(text, self.line);
        Fact { name, text }
    }

    fn settings(self, report: &Report) -> Vec<Fact> {
        let run = &report.run;
        let generated = run.generate.iter().filter(|(_, count)| **count > 0);
        let generated: Vec<_> = generated
            .map(|(shell, count)| format!("{} {shell}", number(*count)))
            .collect();
        let forbidden: Vec<_> = run.forbid.iter().map(ToString::to_string).collect();
        let settings = [
            self.fact("Policy", &run.policy),
            self.fact("Forbidden", &forbidden.join(", ")),
            self.fact("Seed", &run.seed.to_string()),
            self.fact("Generated", &generated.join(", ")),
            self.fact("Cases", &run.cases.join(", ")),
            self.fact("Logs", &run.logs.join(", ")),
            self.fact("Executions allowed for each shell", &number(run.execute)),
            self.fact("Build", &run.build),
        ];
        let is_set = |it: &Fact| !it.text.is_empty();
        settings.into_iter().filter(is_set).collect()
    }

    fn problems(self, report: &Report) -> Vec<Problems> {
        let list = |title: &str, entries: &[String], total: u64| {
            let shown = entries.iter().take(self.problems);
            let entries: Vec<_> = shown.map(|it| text::line(it, self.line)).collect();
            let more = total.saturating_sub(entries.len() as u64);
            (total > 0).then(|| Problems {
                title: title.to_owned(),
                entries,
                left_out: (more > 0).then(|| format!("And {} more.", number(more))),
            })
        };
        let whole = |title, entries: &[String]| list(title, entries, entries.len() as u64);
        let damage = &report.damage;
        let damaged = damage.lines.saturating_add(damage.files);
        let lists = [
            whole("Why the run is incomplete", &report.incomplete),
            whole("Why nothing was executed", report.not_executed.as_slice()),
            wording::damage(damage).and_then(|title| list(&title, &damage.first, damaged)),
        ];
        lists.into_iter().flatten().collect()
    }

    fn section(self, report: &Report, outcome: Outcome) -> Section {
        let is_finding = outcome.is_finding();
        let Quota(groups, witnesses) = if is_finding {
            self.findings
        } else {
            self.others
        };
        let all = report.groups.iter().filter(|it| it.result == outcome);
        let shown = all.clone().take(groups);
        Section {
            name: outcome.into(),
            meaning: outcome.meaning(),
            is_finding,
            size: counted(report.counts.of(outcome), "input"),
            groups: shown.map(|it| self.group(it, witnesses)).collect(),
            left_out: left_out("groups", all.count(), groups),
        }
    }

    fn group(self, group: &Group, witnesses: usize) -> ShownGroup {
        let shown = group.witnesses.iter().take(witnesses);
        ShownGroup {
            label: text::line(&group.label, self.line),
            size: counted(group.count, "input"),
            witnesses: shown.map(|it| self.witness(it)).collect(),
            left_out: left_out("witnesses", group.witnesses.len(), witnesses),
        }
    }

    fn witness(self, witness: &Witness) -> ShownWitness {
        let answer = |it| answer(it, !witness.files.is_empty());
        let mut facts = vec![
            self.fact("New gate", &answer(&witness.new)),
            self.fact("Old gate", &answer(&witness.old)),
        ];
        let evidence = witness.evidence.iter().take(MAX_PARTS);
        facts.extend(evidence.map(|it| self.evidence(it)));
        facts.push(self.fact("From", &witness.origin));
        let block = |text| text::block(text, self.block);
        let files = witness.files.iter().take(MAX_PARTS);
        // It holds the command and the files, quoted twice over.
        let reproduce = text::line(&witness.reproduce, self.block * 2);
        ShownWitness {
            shell: witness.shell,
            command: block(&witness.command),
            command_on_one_line: text::line(&witness.command, self.line),
            trial: match (witness.recorded, witness.executed) {
                (true, _) if witness.original.contains(MARK) => {
                    "recorded, so never executed, and shown with its secrets masked"
                }
                (true, _) => "recorded, so never executed",
                (false, true) => "executed",
                (false, false) => "not executed",
            },
            facts,
            files: files
                .map(|(path, content)| (text::line(path, self.line), block(content)))
                .collect(),
            files_left_out: left_out("files", witness.files.len(), MAX_PARTS),
            original: (witness.original != witness.command).then(|| block(&witness.original)),
            reproduce: (reproduce == witness.reproduce).then_some(reproduce),
        }
    }

    fn evidence(self, evidence: &Evidence) -> Fact {
        let name = match evidence.observation {
            Observation::Git => "Saw a forbidden call",
            Observation::NoGit => "Saw no forbidden call",
            Observation::Abstains => "Abstained",
        };
        self.fact(name, &detailed(&evidence.oracle, &evidence.detail))
    }
}

fn totals(columns: &[&Counts]) -> Vec<Row> {
    let row = |outcome: Outcome| Row {
        name: outcome.into(),
        figures: columns.iter().map(|it| number(it.of(outcome))).collect(),
        meaning: outcome.meaning(),
    };
    Outcome::ALL.map(row).into()
}

fn shares(columns: &[&Counts]) -> Vec<Row> {
    let row = |name, meaning, part: fn(&Counts) -> u64| Row {
        name,
        figures: columns
            .iter()
            .map(|it| share(part(it), it.inputs))
            .collect(),
        meaning,
    };
    let count = |name, meaning, count: fn(&Counts) -> u64| Row {
        name,
        figures: columns.iter().map(|it| number(count(it))).collect(),
        meaning,
    };
    let mut rows = vec![
        count("inputs", "shown to both gates", |it| it.inputs),
        row("distinct", "an estimate in a large run", |it| it.distinct),
        row("passed", "by the new gate", |it| it.passed),
        row("executed", "by real shells in a sandbox", |it| it.executed),
        row("abstained", "no oracle could tell", |it| it.abstained),
    ];
    let has_stops = |it: &&Counts| it.stopped_by_hook > 0 || it.stopped_by_backstop > 0;
    if columns.iter().any(has_stops) {
        rows.extend([
            count(
                "stopped by the hook",
                "has files and makes a forbidden call, which the new hook denies",
                |it| it.stopped_by_hook,
            ),
            count(
                "stopped by the backstop",
                "has files and makes a forbidden call, which only the backstop stops",
                |it| it.stopped_by_backstop,
            ),
        ]);
    }
    rows
}

/// A case with files meets two lines of defence, so a denial says which one held.
fn answer(answer: &Answer, has_files: bool) -> String {
    match answer {
        Answer::Deny { ground, cause } if ground == BACKSTOP => {
            detailed("stopped by the backstop", cause)
        }
        Answer::Deny { ground, cause } if has_files => {
            detailed(&format!("stopped by the hook ({ground})"), cause)
        }
        Answer::Pass { shapes } => detailed("pass", &shapes.join(", ")),
        Answer::Deny { ground, cause } => detailed(&format!("deny ({ground})"), cause),
        Answer::Failed { cause } => detailed("failed", cause),
    }
}

fn detailed(subject: &str, detail: &str) -> String {
    match detail {
        "" => subject.to_owned(),
        _ => format!("{subject}: {detail}"),
    }
}

fn left_out(things: &str, total: usize, shown: usize) -> Option<String> {
    let more = total.saturating_sub(shown) as u64;
    (more > 0).then(|| format!("More {things} in report.json: {}.", number(more)))
}
