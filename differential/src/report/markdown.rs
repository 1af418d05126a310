//! The report as a pull request's comment.

use anyhow::Result;

use super::view::{Limits, Quota};
use super::{Report, wording};
use crate::template;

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

pub(super) fn render(report: &Report) -> Result<String> {
    let (templates, source) = (template::environment()?, include_str!("comment.md.jinja"));
    for limits in LIMITS {
        let comment = template::markdown(&templates, source, &limits.view(report))?;
        if comment.len() < MAX_BYTES {
            return Ok(comment);
        }
    }
    Ok(wording::headline(report))
}
