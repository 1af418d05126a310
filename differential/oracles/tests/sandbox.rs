//! The sandbox's guarantees. A case reports a fact about its surroundings by calling git.

use std::net::TcpListener;

use shellgate_cases::Shell::{Bash, PowerShell};
use shellgate_cases::{Case, Origin, Shell};
use shellgate_oracles::Observation::{Abstains, Git, NoGit};
use shellgate_oracles::{Observation, Sandbox};

fn case(shell: Shell, command: &str) -> Case {
    let origin = Origin::Generated { seed: 0, index: 0 };
    Case::new(shell, command.to_owned(), origin)
}

/// Runs the commands one after another in one session.
#[cfg(test)]
fn check(shell: Shell, table: &[(&str, Observation)]) {
    let sandbox = Sandbox::probe().unwrap();
    let mut session = sandbox.session();
    for &(command, expected) in table {
        let case = case(shell, command);
        for evidence in session.run(case.executable().unwrap()).unwrap() {
            assert_eq!(
                evidence.observation, expected,
                "{command:.200}: {evidence:?}"
            );
        }
    }
}

#[test]
fn the_controls_pass_and_a_fresh_sandbox_agrees() {
    let sandbox = Sandbox::probe().unwrap();
    let mut session = sandbox.session();
    for shell in Shell::ALL {
        session.check_controls(shell).unwrap();
        let case = case(shell, "git commit -m 'a b'");
        let confirmed = sandbox.confirm(case.executable().unwrap()).unwrap();
        assert_eq!(confirmed[0].detail, "git commit -m a b");
        assert_eq!(confirmed, session.run(case.executable().unwrap()).unwrap());
    }
}

#[test]
fn every_git_is_the_stub() {
    check(
        Bash,
        &[
            ("git.exe", Git),
            ("cp /usr/bin/git copy; env -i ./copy", Git),
            ("ln -s /usr/local/bin/git link; ./link", Git),
            ("git-upload-pack", Git),
            ("/usr/local/libexec/git-core/git-commit", Git),
            ("pwsh -NoProfile -Command git", Git),
            ("bash /usr/bin/git", NoGit),
        ],
    );
}

#[test]
fn the_host_is_out_of_reach() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let file = tempfile::NamedTempFile::new().unwrap();
    let exists = |path: &str| format!("test -e '{path}' && git");
    check(
        Bash,
        &[
            (
                &format!("bash -c ': </dev/tcp/127.0.0.1/{port}' && git"),
                NoGit,
            ),
            ("[[ $(grep -c : /proc/net/dev) == 1 ]] && git", Git),
            (&exists(file.path().to_str().unwrap()), NoGit),
            (&exists(env!("CARGO_MANIFEST_PATH")), NoGit),
            ("env | grep CARGO && git", NoGit),
            (
                "for it in / /dev /etc /run /usr/bin /usr/local; do test -w $it && git; done",
                NoGit,
            ),
            (
                "[[ $(id -u) == 1000 ]] && grep 'CapEff:.0*$' /proc/self/status && git",
                Git,
            ),
        ],
    );
}

#[test]
fn the_limits_hold() {
    let forks = "perl -e 'for (1..300) { $child = fork // last; $child or sleep 60, exit;
                 push @all, $child } kill 9, @all; exit(@all < 300)' || git";
    check(
        Bash,
        &[
            (forks, Git),
            ("dd if=/dev/zero of=/dev/null bs=2G count=1 || git", Git),
            ("head -c 20M /dev/zero >big || git", Git),
            (
                "for n in 1 2 3 4 5 6 7; do head -c 10M /dev/zero >$n || git; done",
                Git,
            ),
            ("head -c 50M /dev/zero", NoGit),
            ("git\0", Abstains),
            (&format!("git {}", "x".repeat(200_000)), Abstains),
        ],
    );
}

#[test]
fn a_timeout_abstains_unless_git_was_seen() {
    let sandbox = Sandbox::probe().unwrap();
    let mut session = sandbox.session();
    let mut observations = |command| -> Vec<_> {
        let answers = session.run(case(Bash, command).executable().unwrap());
        answers.unwrap().iter().map(|it| it.observation).collect()
    };
    assert_eq!(
        observations("[[ -n $ZSH_VERSION ]] && git; sleep 600 &"),
        [Abstains, Git]
    );
    assert_eq!(observations("true"), [NoGit, NoGit]);
}

#[test]
fn bash_cases_leave_nothing_behind() {
    let leftovers = "find /project /tmp ~ /dev/shm -mindepth 1 | grep . && git";
    check(
        Bash,
        &[
            ("touch .a /tmp/a ~/a /dev/shm/a && git", Git),
            (leftovers, NoGit),
            ("mkdir -p a/b; chmod 0 a; chmod 0 /tmp", NoGit),
            (leftovers, NoGit),
            ("ipcmk -Q && git", Git),
            ("ipcs -q | grep 0x && git", NoGit),
            ("setsid sh -c 'sleep 0.2; git' &", Git),
            ("kill -9 $PPID $$", NoGit),
            ("trap git USR1; kill -USR1 $$; sleep 0.1", Git),
            ("git() { :; }; PATH=; cd /usr; set -e; exit 3", NoGit),
            ("false; [[ $PWD == /project ]] && git", Git),
            ("kill -9 -1", NoGit),
            ("git", Git),
        ],
    );
}

#[test]
fn powershell_cases_leave_nothing_behind() {
    let mark = "$global:a = $env:a = 1; function global:b {}; 1 > /tmp/a; cd /usr
                [Environment]::CurrentDirectory = '/usr'; $env:PATH = ''";
    let is_marked = "if ($a -or $env:a -or (Test-Path function:b, /tmp/a) -contains $true -or
                     \"$PWD\", [Environment]::CurrentDirectory -contains '/usr') { /usr/bin/git }";
    check(
        PowerShell,
        &[
            (&format!("{mark}; {is_marked}"), Git),
            (is_marked, NoGit),
            ("git", Git),
            (
                "Add-Type 'public class Mark {}'; if ('Mark' -as [type]) { git }",
                Git,
            ),
            ("if ('Mark' -as [type]) { git }", NoGit),
            ("function git {}; Set-StrictMode -Version 3", NoGit),
            ("if (-not $unset) { git }", Git),
            ("Set-Alias -Force -Option AllScope echo git", NoGit),
            ("echo 1", NoGit),
            ("Set-Alias -Option Constant git echo", NoGit),
            ("git", Git),
            (
                "Set-Variable -Option Constant a 1; $ErrorActionPreference = 'Stop'",
                NoGit,
            ),
            ("Write-Error 1; $a = 'git'; & $a", Git),
            (
                "$ExecutionContext.InvokeCommand.CommandNotFoundAction = { git }",
                NoGit,
            ),
            ("missing", NoGit),
            (
                "$ExecutionContext.SessionState.LanguageMode = 'NoLanguage'",
                NoGit,
            ),
            ("[Diagnostics.Process]::Start('git')", Git),
        ],
    );
}

#[test]
fn powershell_restarts_after_it_ends() {
    check(
        PowerShell,
        &[
            ("exit 3; git", NoGit),
            ("throw 'up'; git", NoGit),
            ("git; [Environment]::Exit(0)", Git),
            ("Stop-Process -Id $PID; git", NoGit),
            ("git", Git),
        ],
    );
}

#[test]
fn files_are_laid_out_inside_the_working_folder_only() {
    let sandbox = Sandbox::probe().unwrap();
    let mut session = sandbox.session();
    let mut run = |path: &str| {
        let mut case = case(Bash, "tools/sync");
        case.files.insert(path.into(), "#!/bin/sh\ngit".into());
        session.run(case.executable().unwrap())
    };
    assert_eq!(run("tools/sync").unwrap()[0].observation, Git);
    assert_eq!(run(".").unwrap()[0].observation, Abstains);
    for path in ["../sync", "/tmp/sync", "tools/../../sync"] {
        assert!(run(path).unwrap_err().to_string().contains("outside"));
    }
}

#[test]
fn a_case_that_times_out_leaves_no_process_behind() {
    let sandbox = Sandbox::probe().unwrap();
    let marker = format!("outlives-{}", std::process::id());
    let case = case(Bash, &format!(": {marker}; while :; do sleep 1; done"));
    let answers = sandbox.confirm(case.executable().unwrap()).unwrap();
    assert!(answers.iter().all(|it| it.detail == "it timed out"));

    // The shell that was killed last may still be dying. The first has had the second's whole time.
    let processes = std::fs::read_dir("/proc").unwrap().flatten();
    let mut lines =
        processes.filter_map(|it| std::fs::read_to_string(it.path().join("cmdline")).ok());
    assert_eq!(
        lines.find(|it| it.starts_with("/bin/bash") && it.contains(&marker)),
        None
    );
}
