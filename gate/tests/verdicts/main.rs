//! Verdicts that the corpus cannot hold: grounds, the text that a denial points at, and commands
//! whose effect the sandbox cannot show. None of them is ever executed.
//!
//! A row is `pass` or a ground, and a command. `⏎` is a line feed, and `«…»`, where it is given,
//! marks the text that a denial points at.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod platforms;

use std::collections::BTreeMap;

use shellgate::{Platform, Policy, Request, Shell, Verdict, decide};

/// The row for a command as it would have to be written to hold.
fn found(shell: Shell, marked: &str) -> String {
    let mut command = marked.replace(['«', '»'], "").replace('⏎', "\n");
    let Verdict::Deny(denial) = decide(&Policy::never(), &Request::new(shell, &command)) else {
        return format!("pass {marked}");
    };
    if let Some(span) = denial.span.filter(|_| marked.contains('«')) {
        command.insert(span.end, '»');
        command.insert(span.start, '«');
    }
    format!("{} {}", denial.ground, command.replace('\n', "⏎"))
}

#[track_caller]
fn check(shell: Shell, table: &str) {
    let is_row = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let rows: Vec<&str> = table.lines().filter(is_row).collect();
    assert!(!rows.is_empty());
    let wrong = rows.into_iter().filter_map(|row| {
        let found = found(shell, row.split_once(' ').unwrap().1);
        (found != row).then(|| format!("- {row}\n+ {found}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn bash() {
    check(Shell::Bash, include_str!("bash.txt"));
}

#[test]
fn powershell() {
    check(Shell::PowerShell, include_str!("powershell.txt"));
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
