//! Properties that hold for any text. The seed is fixed, so a failure repeats.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shellgate::{Ground, Policy, Request, Shell, Verdict, decide};

/// Pieces of both shells' syntax, so that random text gets deep into the readers.
const FRAGMENTS: &[&str] = &[
    " ",
    " ",
    " ",
    "\n",
    "\r",
    "\t",
    ";",
    "|",
    "&",
    "&&",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "[[ ",
    " ]]",
    "'",
    "\"",
    "`",
    "\\",
    "\\\n",
    "$",
    "$(",
    "$((",
    "${",
    "$'",
    "@(",
    "@{",
    "@'\n",
    "\n'@",
    "<",
    ">",
    "<<E",
    "\nE\n",
    "<<<",
    "<(",
    "2>&1",
    "#",
    "<#",
    "#>",
    "=",
    ",",
    ".",
    ":",
    "::",
    "-",
    "*",
    "?",
    "%",
    "~",
    "!",
    "x",
    "$x",
    "x=",
    "1",
    "é",
    "“",
    "’",
    "–",
    "\u{a0}",
    "\u{12}",
    "echo ",
    "cat ",
    "sh -c ",
    "eval ",
    "env ",
    "xargs ",
    "printf ",
    "iex ",
    "pwsh -c ",
    "cmd /c ",
    "python3 -c ",
    "sed ",
    "if ",
    "then ",
    "fi",
    "for x in ",
    "do ",
    "done",
    "case x in ",
    "esac",
    "function ",
    "git",
    "g",
    "it",
    "/usr/bin/",
];

fn text() -> impl Strategy<Value = String> {
    let spliced = prop::collection::vec(prop::sample::select(FRAGMENTS), 0..12);
    prop_oneof![9 => spliced.prop_map(|parts| parts.concat()), 1 => any::<String>()]
}

fn shell() -> impl Strategy<Value = Shell> {
    prop::sample::select(&[Shell::Bash, Shell::PowerShell][..])
}

fn verdict(shell: Shell, command: &str) -> Verdict {
    decide(&Policy::never(), &Request::new(shell, command))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A panic would show as the ground `input`, which short text never earns otherwise.
    #[test]
    fn no_text_makes_the_gate_fail(shell in shell(), command in text()) {
        if let Verdict::Deny(denial) = verdict(shell, &command) {
            prop_assert_ne!(denial.ground, Ground::Input, "{}", denial.cause);
            prop_assert!(denial.span.is_some_and(|span| command.get(span).is_some()));
        }
    }

    #[test]
    fn a_git_call_on_a_line_before_any_text_denies_it(shell in shell(), rest in text()) {
        let command = format!("git status\n{rest}");
        prop_assert!(matches!(verdict(shell, &command), Verdict::Deny(_)));
    }

    #[test]
    fn a_pass_has_a_shape_for_each_mention(shell in shell(), command in text()) {
        if let Verdict::Pass(pass) = verdict(shell, &command) {
            for (at, _) in command.match_indices("git") {
                prop_assert!(pass.grants.iter().any(|grant| grant.span.start == at));
            }
        }
    }

    #[test]
    fn printing_any_quoted_text_passes(content in text()) {
        let content = content.replace(|it: char| "'‘’‚‛".contains(it) || (it.is_control() && !it.is_whitespace()), "");
        for (shell, command) in [
            (Shell::Bash, format!("echo '{content}'")),
            (Shell::PowerShell, format!("Write-Output '{content}'")),
        ] {
            let verdict = verdict(shell, &command);
            prop_assert!(matches!(verdict, Verdict::Pass(_)), "{command:?}: {verdict:?}");
        }
    }
}
