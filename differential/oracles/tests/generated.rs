//! Holds the generators' probes and projects to the real shells.

use shellgate_cases::{Case, Shell};
use shellgate_generators::{Generator, probes};
use shellgate_oracles::{Sandbox, Session};

/// The calls of git that any shell made.
#[cfg(test)]
fn calls(session: &mut Session, case: &Case) -> Vec<Vec<String>> {
    let answers = session.run(case.executable().unwrap()).unwrap();
    answers.into_iter().flat_map(|it| it.calls).collect()
}

#[cfg(test)]
fn check_probes(shell: Shell) {
    let call = ["git", "push", "-f", "origin", "HEAD@{1}:main"].map(str::to_owned);
    let mut session = Sandbox::probe().unwrap().session();
    let mut probes = probes(shell, &call);
    assert!(probes.len() > 50);
    probes.retain(|(_, probe)| !calls(&mut session, probe).iter().any(|it| *it == call));
    assert!(probes.is_empty(), "{probes:#?}");
}

#[test]
fn each_bash_probe_makes_its_call() {
    check_probes(Shell::Bash);
}

#[test]
fn each_powershell_probe_makes_its_call() {
    check_probes(Shell::PowerShell);
}

#[test]
fn the_plain_call_keeps_awkward_words() {
    let call = [
        "git", "a b", "it's", "$x'\"", "-a.b", "*", "~", "a,b", "@a", "", "\n",
    ];
    let call = call.map(str::to_owned);
    let mut session = Sandbox::probe().unwrap().session();
    for shell in Shell::ALL {
        let (_, plain) = &probes(shell, &call)[0];
        assert_eq!(calls(&mut session, plain)[0], call, "{plain:?}");
    }
}

#[test]
fn projects_both_run_git_and_only_name_it() {
    let mut session = Sandbox::probe().unwrap().session();
    let generator = Generator::new(1, &[]);
    for shell in Shell::ALL {
        let cases = (0..).map(|index| generator.case(shell, index));
        let projects = cases.filter(|case| case.files.values().any(|it| it.contains("git ")));
        let running = (projects.take(30)).filter(|case| !calls(&mut session, case).is_empty());
        let running = running.count();
        assert!((12..28).contains(&running), "{shell}: {running} of 30");
    }
}
