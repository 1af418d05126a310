//! Starting and ending a session, and what the backstop leaves as it was.

use super::{POLICY, REFUSED, assert_all, behind, choose, make_project, shell};
use crate::sandbox::run_with_git;
use crate::steps::write;

#[test]
fn streams_status_and_signals_are_the_real_gits() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        for line in [
            r"printf 'a\0\377' | git hash-object --stdin",
            "echo two >file; git diff --quiet",
            r"git log -- $'\377' 2>&1; git log no-such-branch",
            "seq 99999 >file; git diff | true; echo ${PIPESTATUS[0]}",
            "sleep 1 | timeout --preserve-status 0.3 git cat-file --batch",
            "git init -q /tmp/a; cd /tmp/a; git commit -q --allow-empty -m x
                git rebase -q --root --exec 'echo $PATH ${BASH_ENV-none}; ulimit -n' 2>&-; rm -rf .git",
        ] {
            assert_eq!(behind(sandbox, line), shell(sandbox, line), "{line}");
        }
        shell(sandbox, "$GATE run -- sh -c 'exit 7'").exits(7);
        shell(sandbox, "$GATE run -- no-such").assert(127, "no-such");
    });
}

#[test]
fn it_is_not_shaken_off() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        let refused = [
            "bash -lc 'git push'",
            "env -i PATH=$PATH git push",
            "git=$(type -P git); env -i $git push",
            "$GATE run --policy everyday -- git push",
            "cd /tmp; $GATE run -- git -C ~/project push",
            "SHELLGATE_BACKSTOP_TYPED=$(basename ${PATH%%:*}) git push",
            "mkdir /tmp/shellgate; echo backstop = false >/tmp/shellgate/policy.toml
                XDG_CONFIG_HOME=/tmp git push",
            "echo backstop = false >.shellgate.toml; git push",
            "rm ${PATH%%:*}/session.json; git status",
            "echo broken >.shellgate.toml; git status",
        ];
        assert_all(sandbox, &[], &refused);
    });
}

#[test]
fn the_policy_turns_it_off_and_a_nested_run_tightens() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        choose("everyday");
        assert_all(
            sandbox,
            &["git push"],
            &["$GATE run --policy never -- git push"],
        );
        write(POLICY, "backstop = false");
        assert_all(sandbox, &["git push -f && test ! -v BASH_ENV"], &[]);
        shell(sandbox, "$GATE install && $GATE doctor").assert(0, "backstop = false");
    });
}

#[test]
fn it_never_takes_itself_for_the_real_git() {
    run_with_git(|sandbox| {
        let line = "mkdir /tmp/a /tmp/b; ln -s $GATE /tmp/a/git; cp $GATE /tmp/b/git
            PATH=/tmp/a:/tmp/b:/tmp/a:/tmp/b:$PATH timeout 9 $GATE run -- git --version";
        shell(sandbox, line).assert(0, "git version");
        let line = "PATH=/tmp/a:/tmp/b /usr/bin/timeout 9 $GATE run -- git --version";
        shell(sandbox, line).assert(127, "not on PATH");

        let spy = r#"mkdir /tmp/c; printf '#!/bin/sh\nexec %s "$@"' $(type -P git) >/tmp/c/git
            chmod +x /tmp/c/git; PATH=/tmp/c:/usr/bin timeout 9 git --version"#;
        let narrow = "mkdir /tmp/d; ln -s $(type -P git) /tmp/d; PATH=/tmp/d git --version";
        assert_all(sandbox, &[spy, narrow], &[]);
    });
}

#[test]
fn hooks_and_the_users_startup_file_keep_working() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        choose("everyday");
        write(
            ".git/hooks/pre-commit",
            "#!/bin/bash -l\ngit update-ref refs/$OWN HEAD\n",
        );
        write("/tmp/own.sh", "OWN=own\n");
        let line = "chmod +x .git/hooks/*
            BASH_ENV=/tmp/own.sh $GATE run -- bash -c 'git commit --allow-empty -m $OWN'
            git show-ref refs/own && git log -1 --format=%s";
        shell(sandbox, line).assert(0, "\nown\n");
    });
}

#[test]
fn only_a_known_client_may_use_git_for_itself() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        write("/tmp/claude", "#!/bin/sh\n\"$@\"\nexit\n");
        shell(sandbox, "chmod +x /tmp/claude; cp /tmp/claude /tmp/other").exits(0);
        shell(sandbox, "$GATE run -- /tmp/claude git push").exits(0);
        shell(sandbox, "$GATE run -- /tmp/claude bash -c 'git push'").exits(REFUSED);
        shell(sandbox, "$GATE run -- /tmp/other git push").exits(REFUSED);
    });
}

#[test]
fn uninstall_leaves_nothing_and_a_running_session_its_git() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        shell(sandbox, "$GATE install").exits(0);
        let report = shell(sandbox, "$GATE doctor").assert(0, "Bash, Monitor: in force");
        report.says("PowerShell: not in force");
        behind(sandbox, "$GATE doctor").assert(0, "PowerShell: in force");
        behind(sandbox, "git status && $GATE uninstall && sh -c 'git push'").exits(0);
        let left = shell(sandbox, "find ~ -path '*shellgate*' -o -name settings.json");
        assert_eq!(left.stdout, "");
    });
}
