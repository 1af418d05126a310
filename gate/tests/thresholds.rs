//! Where the gate's smaller limits lie, and which work counts towards the budget.

use shellgate::{Ground, Policy, Request, Shell, Verdict, decide};

/// The ground of a denial, or `None` for a pass.
fn ground(command: &str) -> Option<Ground> {
    match decide(&Policy::never(), &Request::new(Shell::Bash, command)) {
        Verdict::Deny(denial) => Some(denial.ground),
        _ => None,
    }
}

#[test]
fn the_fields_of_an_f_string_may_nest_16_deep() {
    let nested = |depth| {
        let fields = "{1:".repeat(depth) + &"}".repeat(depth);
        ground(&format!("python3 -c 'print(f\"{fields}\")'"))
    };
    assert_eq!(nested(16), None);
    assert_eq!(nested(17), Some(Ground::Opaque));
}

#[test]
fn printf_is_followed_while_its_template_repeats_to_one_mebibyte() {
    let template = "%s".repeat(512);
    let with_values = |count| ground(&format!("printf {template}{} | sh", " ''".repeat(count)));
    assert_eq!(with_values(1024), None);
    assert_eq!(with_values(1025), Some(Ground::Opaque));
}

#[test]
fn reading_commands_spends_the_budget() {
    // The parenthesis keeps them from being walked, which would spend it too.
    assert_eq!(ground(&(":;".repeat(150_000) + ")")), Some(Ground::Input));
}

#[test]
fn comparing_the_values_of_a_variable_spends_the_budget() {
    let assignments = |name: fn(u32) -> String| {
        let assignments: Vec<String> = (0..30).map(|n| format!("{}={n}$long", name(n))).collect();
        let long = "a".repeat(200_000);
        ground(&format!("long={long}; {}", assignments.join("; ")))
    };
    assert_eq!(assignments(|n| format!("x{n}")), None);
    assert_eq!(assignments(|_| "x".to_owned()), Some(Ground::Input));
}
