//! The limits on size, nesting and work. They count, so these tests need no clock.

use shellgate::{Ground, Policy, Request, Shell, Verdict, decide};

/// `"pass"`, the cause of a denial on the ground `input`, or another ground.
fn outcome(shell: Shell, command: &str) -> String {
    match decide(&Policy::never(), &Request::new(shell, command)) {
        Verdict::Deny(denial) if denial.ground == Ground::Input => denial.cause,
        Verdict::Deny(denial) => denial.ground.to_string(),
        _ => "pass".to_owned(),
    }
}

/// Openers and closers that each add one level.
const NESTINGS: &[(Shell, &str, &str)] = &[
    (Shell::Bash, "( ", " )"),
    (Shell::Bash, "{ ", "; }"),
    (Shell::Bash, "echo $(", ")"),
    (Shell::Bash, "echo \"a$(", ")\""),
    (Shell::Bash, "echo ${x:-", "}"),
    (Shell::Bash, "if :; then ", "; fi"),
    (Shell::Bash, "env ", ""),
    (Shell::Bash, "eval ", ""),
    (Shell::PowerShell, "(", ")"),
    (Shell::PowerShell, "& { ", " }"),
    (Shell::PowerShell, "echo @(", ")"),
    (Shell::PowerShell, "if ($a) { ", " }"),
];

#[test]
fn nesting_is_read_up_to_the_limit_and_denied_past_it() {
    for (shell, open, close) in NESTINGS {
        let nested = |levels| {
            outcome(
                *shell,
                &format!("{}ls{}", open.repeat(levels), close.repeat(levels)),
            )
        };
        assert_eq!(nested(64), "pass", "{open}");
        for levels in [65, 500] {
            assert_eq!(
                nested(levels),
                "the nesting is over 64 levels deep",
                "{levels} of {open}"
            );
        }
    }
}

#[test]
fn a_command_may_be_one_mebibyte_long() {
    let comment = |bytes: usize| "#".repeat(bytes);
    for shell in [Shell::Bash, Shell::PowerShell] {
        assert_eq!(outcome(shell, &comment(1 << 20)), "pass");
        assert_eq!(
            outcome(shell, &comment((1 << 20) + 1)),
            "the command is over 1 MiB long"
        );
    }
}

#[test]
fn a_long_harmless_document_passes() {
    let body = "Run git status in $HOME, then read \"the output\".\n".repeat(10_500);
    assert!(body.len() > 500_000);
    for delimiter in ["'EOF'", "EOF"] {
        assert_eq!(
            outcome(
                Shell::Bash,
                &format!("cat > notes.md <<{delimiter}\n{body}EOF\n")
            ),
            "pass"
        );
    }
    for quote in ['\'', '"'] {
        let command = format!("Set-Content notes.md @{quote}\n{body}{quote}@");
        assert_eq!(outcome(Shell::PowerShell, &command), "pass");
    }
}

#[test]
fn a_launcher_cannot_multiply_its_arguments_unseen() {
    let many = |word: &str| word.repeat(5000);
    for command in [
        format!("xargs {} echo", many("-Ig -Ii ")),
        format!("perl {} {}", many("-Ma "), many("a ")),
        format!("sed {} {}", many("-fa "), many("a ")),
    ] {
        assert_eq!(outcome(Shell::Bash, &command), "opaque");
    }
    let command = format!("Set-Content {}a {}", many("a,"), many(&"x".repeat(80)));
    assert_eq!(
        outcome(Shell::PowerShell, &command),
        "the work budget for one command is spent"
    );
}

#[test]
fn work_that_multiplies_spends_the_budget() {
    // Each script runs the next one twice.
    let scripts = (0..24).map(|n| format!("echo 'sh s{0}; sh s{0}' > s{n}\n", n + 1));
    let command = scripts.chain(["sh s0".to_owned()]).collect::<String>();
    assert_eq!(
        outcome(Shell::Bash, &command),
        "the work budget for one command is spent"
    );
}
