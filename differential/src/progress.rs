//! Shows how far a long run has come.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::report::printable;

/// A bar on standard error, if that is a terminal. Without a length it only counts.
pub(crate) fn bar(phase: &'static str, length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (
            ProgressBar::new(length),
            "{msg:10} {wide_bar} {human_pos}/{human_len}, {eta} left",
        ),
        None => (ProgressBar::no_length(), "{msg:10} {spinner} {human_pos}"),
    };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style)
        .with_message(phase)
        .with_finish(ProgressFinish::AndClear)
}

/// A line on standard error. Unlike a bar it also shows in a log, which a run of hours needs.
pub(crate) fn say(line: &str) {
    _ = writeln!(io::stderr(), "{}", printable(line));
}
