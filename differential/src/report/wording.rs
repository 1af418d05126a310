//! The sentences and figures that all forms of the report share. None holds text from an input.

use super::{Conclusion, Counts, Damage, Report, Shard};
use crate::outcome::Outcome;

const UNCHECKED: &str = "The shards have no digests, so it could not be checked that they had the \
    same case files, logs, policy, gates and shells.";

/// The line that every form opens with.
pub(super) fn headline(report: &Report) -> String {
    let counts = &report.counts;
    let verdict = match (report.conclusion(), report.shard) {
        (Conclusion::Findings, _) => "Not safe to release",
        (Conclusion::Incomplete, _) => "The run is incomplete, and gives no verdict",
        (Conclusion::Clean, None) if report.sources_unchecked => {
            "Clean, if the shards belong together"
        }
        (Conclusion::Clean, None) if counts.inputs > 0 => "Safe to release",
        (Conclusion::Clean, _) => "Not known to be safe to release",
    };
    let findings: Vec<_> = Outcome::ALL
        .into_iter()
        .filter(|it| it.is_finding() && counts.of(*it) > 0)
        .map(|it| counted(counts.of(it), &<&str>::from(it).replace('_', " ")))
        .collect();
    let found = match findings.as_slice() {
        [] => "no regression, hole or gate failure".to_owned(),
        [only] => only.clone(),
        [earlier @ .., last] => format!("{} and {last}", earlier.join(", ")),
    };
    let inputs = counted(counts.inputs, "input");
    let mut sentences = vec![format!("{verdict}: {found} in {inputs}.")];
    sentences.extend(unvouched(counts));
    if let Some(Shard { number, total }) = report.shard {
        sentences.push(format!("This is only shard {number} of {total}."));
    }
    if report.sources_unchecked {
        sentences.push(UNCHECKED.to_owned());
    }
    if counts.executed == 0 {
        sentences.push("Nothing was executed.".to_owned());
    }
    sentences.extend(damage(&report.damage).map(|it| format!("{it}.")));
    sentences.join(" ")
}

fn unvouched(counts: &Counts) -> Option<String> {
    let passed = counted(counts.passed, "passed input");
    (counts.passed > 0).then(|| match counts.unvouched {
        Some(count) => format!("No oracle could vouch for {} of {passed}.", number(count)),
        None => format!("It is not known for how many of {passed} no oracle could vouch."),
    })
}

pub(super) fn damage(damage: &Damage) -> Option<String> {
    let parts: Vec<_> = [
        (damage.lines, "damaged line"),
        (damage.files, "unusable file"),
    ]
    .into_iter()
    .filter(|(count, _)| *count > 0)
    .map(|(count, noun)| counted(count, noun))
    .collect();
    (!parts.is_empty()).then(|| format!("Skipped {}", parts.join(" and ")))
}

pub(crate) fn counted(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", number(count))
}

pub(crate) fn number(value: u64) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// A count with its share, which never rounds to none or to all.
pub(super) fn share(part: u64, whole: u64) -> String {
    let (wide_part, wide_whole) = (u128::from(part), u128::from(whole));
    let percent = match (wide_part * 1000 + wide_whole / 2).checked_div(wide_whole) {
        None => return number(part),
        Some(_) if part == 0 => "0".to_owned(),
        Some(_) if part >= whole => "100".to_owned(),
        Some(0) => "<0.1".to_owned(),
        Some(1000..) => ">99.9".to_owned(),
        Some(tenths) => format!("{}.{}", tenths / 10, tenths % 10),
    };
    format!("{} ({percent}%)", number(part))
}
