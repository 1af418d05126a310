//! Verdicts that the corpus cannot hold: grounds, the text that a denial points at, and commands
//! whose effect the sandbox cannot show. None of them is ever executed.

#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a test fails by panicking"
)]

mod outcome;
mod platforms;
#[path = "../common/tables.rs"]
mod tables;

use std::collections::BTreeMap;

use shellgate::{Platform, Policy, PolicyError, Request, Shell, Verdict, decide};

#[test]
fn every_row_of_the_tables_holds() {
    let mut wrong = Vec::new();
    for path in tables::paths() {
        wrong.extend(tables::rows(&path).iter().filter_map(|row| {
            let found = outcome::surprise(row)?;
            Some(format!("{}:{}: found\n{found}", path.display(), row.line))
        }));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn the_platform_says_whether_case_tells_protected_paths_apart() {
    let files = BTreeMap::from([("rule.toml".to_owned(), String::new())]);
    let policy = Policy::load(Some("rule.toml"), &files).unwrap();
    let request = Request::edit("/Project/Rule.toml").among(&files);
    let passes = |platform| matches!(decide(&policy, &request.on(platform)), Verdict::Pass(_));
    let platforms = [Platform::Linux, Platform::MacOs, Platform::Windows];
    assert_eq!(platforms.map(passes), [true, false, false]);
}
