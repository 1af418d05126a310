//! Counts what decisions cost. A shortcut that stops working changes no verdict, and a benchmark
//! would lose it in the noise.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a test fails by panicking"
)]

#[allow(dead_code, reason = "the labels are for the test of the verdicts")]
#[path = "../../tests/common/cases.rs"]
mod cases;
#[allow(unreachable_pub, reason = "the benchmarks export them")]
#[path = "../../../benches/src/long_texts.rs"]
mod long_texts;
#[allow(dead_code, reason = "the outcomes are for the test of the verdicts")]
#[path = "../../tests/common/tables.rs"]
mod tables;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, iter};

use super::interpreter::judge;
use crate::budget::Budget;
use crate::{Entry, Files, Policy, Request, Verdict};

/// Files that count the questions for which the hook would ask the system.
#[derive(Debug)]
struct Counted<'a>(&'a dyn Files, AtomicUsize);

impl Counted<'_> {
    fn ask(&self) -> &dyn Files {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0
    }
}

impl Files for Counted<'_> {
    fn working_folder(&self) -> String {
        self.0.working_folder()
    }

    fn folder_in(&self, variable: &str) -> Option<String> {
        self.0.folder_in(variable)
    }

    fn find(&self, path: &str) -> Option<Entry> {
        self.ask().find(path)
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.ask().read(path, limit)
    }

    fn list(&self, folder: &str, limit: usize) -> Vec<String> {
        self.ask().list(folder, limit)
    }
}

/// The units of work, and the questions about files.
fn cost(policy: &Policy, request: Request<'_>) -> (usize, usize) {
    let (files, budget) = (Counted(request.files, 0.into()), Budget::default());
    _ = judge(policy, &request.among(&files), &budget);
    (budget.spent(), files.1.into_inner())
}

fn total(path: &Path, costs: impl Iterator<Item = (usize, usize)>) -> String {
    let (work, lookups) = costs.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    let [folder, file] = [path.parent().unwrap(), path].map(|it| it.file_name().unwrap().display());
    format!("{work:>12} {lookups:>7} {folder}/{file}")
}

/// After a change that is meant to cost more or less, run this with `INSTA_UPDATE=always`.
#[test]
fn each_file_of_cases_keeps_its_cost() {
    let corpus = cases::paths().into_iter().map(|path| {
        let cases = cases::read(&path);
        total(
            &path,
            cases.iter().map(|it| cost(&it.policy(), it.request())),
        )
    });
    let tables = tables::paths().into_iter().map(|path| {
        let cost = |row: &tables::Row| Some(cost(&row.policy().ok()?, row.request()));
        total(&path, tables::rows(&path).iter().filter_map(cost))
    });
    let heading = iter::once("        work lookups".to_owned());
    let lines: Vec<String> = heading.chain(corpus).chain(tables).collect();
    insta::with_settings!({ snapshot_path => "../../tests/snapshots", prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("costs", lines.join("\n"));
    });
}

/// Work that grew with the square of the text would be a hundred times as much.
#[test]
fn ten_times_the_text_is_about_ten_times_the_work() {
    for long in long_texts::LONG_TEXTS {
        let name = format!("{:?}, {}", long.shell, long.name);
        let [small, large] = [4_000, 40_000].map(|bytes| {
            let (text, budget) = (long.text(bytes), Budget::default());
            let request = Request::new(long.shell, &text);
            let verdict = judge(&Policy::never(), &request, &budget);
            // A text that is refused at its first word would measure nothing.
            assert!(
                matches!(verdict, Ok(Verdict::Pass(_))),
                "{name}: {verdict:?}"
            );
            budget.spent()
        });
        assert!(
            (2 * small..15 * small).contains(&large),
            "{name}: {small}, then {large}"
        );
    }
}
