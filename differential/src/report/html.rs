//! The report as one page that loads nothing and runs no script.

use anyhow::Result;
use minijinja::value::Serde;

use super::Report;
use super::view::{Limits, Quota};

const LIMITS: Limits = Limits {
    findings: Quota(200, 12),
    others: Quota(200, 3),
    problems: 100,
    line: 1000,
    block: 4000,
};

pub(super) fn render(report: &Report) -> Result<String> {
    let mut templates = crate::template::environment()?;
    templates.add_template("page.css", include_str!("page.css"))?;
    // The name's ending turns escaping on.
    templates.add_template("page.html", include_str!("page.html"))?;
    let page = templates.get_template("page.html")?;
    Ok(page.render(Serde(&LIMITS.view(report)))?)
}
