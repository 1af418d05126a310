//! Windows gives a program's first thread far less stack than Linux does.

use crate::world::World;

#[test]
fn the_deepest_nesting_gets_its_verdict() {
    let nested = |inner| format!("{}{inner}{}", "echo \"$(".repeat(64), ")\"".repeat(64));
    // Each text is parsed in full before its depth is added up, so this takes the most stack.
    let evaluated = (0..8).fold("ls".to_owned(), |text, _| {
        let quoted = text.replace('\'', "''");
        format!("{}iex '{quoted}'{}", "& { ".repeat(55), " }".repeat(55))
    });
    for (shell, command, code, verdict) in [
        ("bash", nested("ls"), 0, "pass"),
        ("bash", nested("git push"), 1, "deny[runs]"),
        ("powershell", evaluated, 2, "over 64 levels"),
    ] {
        let run = World::new().shellgate(&["check", "--shell", shell, &command]);
        run.assert(code, verdict);
    }
}
