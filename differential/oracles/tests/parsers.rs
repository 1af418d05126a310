//! What the reference parsers say, and that no input stops them.

use shellgate_cases::Shell::{Bash, PowerShell};
use shellgate_cases::{Case, Origin, Shell};
use shellgate_oracles::Observation::{Abstains, Git, NoGit};
use shellgate_oracles::{Landmark, Observation, Outliner, Parsers};

#[cfg(test)]
fn check(table: &[(Shell, &str, Observation)]) {
    let origin = Origin::Generated { seed: 0, index: 0 };
    let cases: Vec<_> = table
        .iter()
        .map(|&(shell, command, _)| Case::new(shell, command.to_owned(), origin.clone()))
        .collect();
    let answers = Parsers::new().read(&cases).unwrap();
    assert_eq!(answers.len(), table.len());
    for ((_, command, expected), evidence) in table.iter().zip(answers) {
        assert_eq!(
            evidence.observation, *expected,
            "{command:.80}: {evidence:?}"
        );
    }
}

#[test]
fn the_controls_pass() {
    let mut parsers = Parsers::new();
    for shell in Shell::ALL {
        parsers.check_controls(shell).unwrap();
    }
}

#[test]
fn reads_bash() {
    check(&[
        (Bash, r#"X=1 \g'i'"t" status"#, Git),
        (Bash, "/mnt/c/Git/GIT.EXE", Git),
        (Bash, "git-upload-pack .", Git),
        (Bash, r"echo `echo \`git log\``", Git),
        (Bash, "echo ${x#$(git log)}", Git),
        (Bash, "cat <<E\n'$(git log)'\nE", Git),
        (Bash, "cat <<'E'\n$(git log)\nE", NoGit),
        (Bash, "x=git; printf '%s' \"$x\" | grep git # git", NoGit),
        (Bash, "cat <<E\nx\\\nE\ngit log\nE", Abstains),
        (Bash, "echo \"$({ cat <<'E'\n(`git`\nE\n})\"", Abstains),
        (Bash, "( ( echo '$(git log)' ) )", Abstains),
        (Bash, "( (git log); ls )", Git),
        (Bash, "(( $(git log) ))", Git),
        (Bash, "git-lfs pull", Abstains),
        (Bash, "git() { :; }; git", Abstains),
        (Bash, "git log; fi", Abstains),
        (Bash, "echo git | sh", Abstains),
        (Bash, "echo $((x))", Abstains),
        (Bash, "echo ${(e)x}", Abstains),
        (Bash, "printf %d x", Abstains),
    ]);
}

#[test]
fn reads_powershell() {
    check(&[
        (PowerShell, r"& 'C:\Program Files\Git\cmd\Git.exe'", Git),
        (PowerShell, "g`it status", Git),
        (PowerShell, "\"$(git log)\"", Git),
        (PowerShell, "# note\rgit log", Git),
        (PowerShell, "$x = 'git log'; Write-Output $x", NoGit),
        (PowerShell, "", NoGit),
        (PowerShell, "git log }", Abstains),
        (PowerShell, "function git {}; git", Abstains),
        (PowerShell, "Set-Alias git echo; git", Abstains),
        (PowerShell, "& $tool", Abstains),
        (PowerShell, "$process.Start()", Abstains),
        (PowerShell, "${alias:echo} = 'git'; echo", Abstains),
    ]);
}

#[test]
fn powershell_that_would_load_code_is_not_parsed() {
    let origin = Origin::Generated { seed: 0, index: 0 };
    let commands = [
        "USING <# #> module ./a.psm1",
        "using assembly ./a.dll",
        "Configuration c {}",
    ];
    let cases = commands.map(|it| Case::new(PowerShell, it.to_owned(), origin.clone()));
    for evidence in Parsers::new().read(&cases).unwrap() {
        assert_eq!(evidence.detail, "parsing it could load code");
    }
}

#[test]
fn an_input_that_breaks_a_parser_costs_only_its_own_answer() {
    let nest = |open: &str, close: &str, depth| open.repeat(depth) + "git" + &close.repeat(depth);
    check(&[
        (PowerShell, "git log", Git),
        (Bash, &nest("$(", ")", 30_000), Abstains),
        (Bash, &nest("$(", ")", 1900), Abstains),
        (Bash, &nest("( ", "", 60), Abstains),
        (Bash, &nest("$(echo \")\" ", "", 60), Abstains),
        (Bash, &nest("case x in x) ", "\nesac", 60), Abstains),
        (Bash, "echo 99999999999999>x", Abstains),
        (Bash, "cat <<'' ", NoGit),
        (PowerShell, &nest("(", ")", 200_000), Abstains),
        (Bash, "git log", Git),
        (PowerShell, "echo git", NoGit),
    ]);
}

#[test]
fn outlines_powershell_in_bytes() {
    let text = "é🙂 \"$(b 'c')\" x'y' # d";
    let mut outliner = Outliner::default();
    let mut outline = outliner.outline(text).unwrap().unwrap();
    outline.sort_by_key(|(_, bytes)| bytes.start);
    let quote = |(landmark, bytes)| (landmark, text.get(bytes).unwrap());
    assert_eq!(
        outline.into_iter().map(quote).collect::<Vec<(_, &str)>>(),
        [
            (Landmark::Command, "é🙂 \"$(b 'c')\" x'y'"),
            (Landmark::String, "\"$(b 'c')\""),
            (Landmark::Command, "b 'c'"),
            (Landmark::String, "'c'"),
            (Landmark::Comment, "# d"),
        ]
    );
    assert_eq!(outliner.outline("'unclosed").unwrap(), None);
    assert_eq!(outliner.outline("using module ./a.psm1").unwrap(), None);
}
