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

/// The tables have no sign for these bytes.
#[test]
fn a_nul_in_a_script_is_dropped_and_other_control_characters_are_text() {
    let controls = ('\u{e}'..' ').map(|it| format!("echo {it}; git push"));
    for text in controls.chain(["\n".repeat(200) + "git pu\0sh"]) {
        let files = BTreeMap::from([("job.sh".to_owned(), text)]);
        let request = Request::new(Shell::Bash, "sh job.sh").among(&files);
        let Verdict::Deny(denial) = decide(&Policy::never(), &request) else {
            panic!("{files:?}");
        };
        assert_eq!(denial.call.as_deref(), Some("git push"));
    }
}
