//! Real tools that start git, behind the backstop.

use std::fs;

use super::{assert_all, behind, choose, make_project, shell};
use crate::sandbox::{NODE_MODULES, Sandbox, run_with_git};
use crate::steps::write;

const SUITE: &str = r#"
import os, subprocess, tempfile, unittest

class Scratch(unittest.TestCase):
    def test_clone_and_push(self):
        for place in None, os.getcwd():
            with tempfile.TemporaryDirectory(dir=place) as top:
                for call in ("init --bare far", "clone far near", "-C near config user.name test",
                             "-C near commit --allow-empty -m x", "-C near push -f origin HEAD",
                             "-C near reset --hard", "-C near clean -fdx"):
                    subprocess.run(["git", *call.split()], cwd=top, check=True)
"#;

/// A build backend that needs no download.
const BACKEND: &str = r#"
import zipfile

def build_wheel(folder, config_settings=None, metadata_directory=None):
    with zipfile.ZipFile(f"{folder}/lib-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("lib.py", "")
        wheel.writestr("lib-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: lib\nVersion: 1\n")
        wheel.writestr("lib-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("lib-1.dist-info/RECORD", "")
    return "lib-1-py3-none-any.whl"
"#;

#[test]
fn builds_tests_and_installs_succeed_under_never() {
    run_with_git(|sandbox| {
        write("test_scratch.py", SUITE);
        write("Makefile", "stamp:\n\tgit describe --always --dirty >$@\n");
        write("go.mod", "module example.com/a\n");
        write("main.go", "package main\n\nfunc main() {}\n");
        write(
            "package.json",
            &format!(
                r#"{{"scripts": {{"prepare": "husky"}}, "devDependencies": {{"husky": "file:{NODE_MODULES}/husky"}}}}"#
            ),
        );
        write("/tmp/lib/backend.py", BACKEND);
        let system = "requires = []\nbuild-backend = 'backend'\nbackend-path = ['.']";
        write(
            "/tmp/lib/pyproject.toml",
            &format!("[build-system]\n{system}\n"),
        );
        make_project(sandbox);
        shell(sandbox, "cd /tmp/lib; git init; git add .; git commit -m x").exits(0);
        let passing = [
            "python3 -m unittest test_scratch",
            "make && test -s stamp",
            "go build -o a && go version -m a | grep vcs.revision",
            "npm install --offline --install-links --no-audit && test -x node_modules/.bin/husky",
            "python3 -m pip install --no-index --target /tmp/t git+file:///tmp/lib@main && ls /tmp/t/lib.py",
        ];
        assert_all(sandbox, &passing, &[]);
    });
}

const PRE_COMMIT: &str = "repos:
- repo: local
  hooks: [{id: a, name: a, language: system, entry: sh tool.sh}]
";

/// The check fails, so that the tool also tries to roll back.
fn assert_keeps_work(sandbox: &Sandbox, commands: &[&str]) {
    write(".pre-commit-config.yaml", PRE_COMMIT);
    write(".lintstagedrc", r#"{"file": "sh tool.sh"}"#);
    write("tool.sh", "touch /tmp/checked; exit 1\n");
    write("other", "");
    make_project(sandbox);
    let line = "echo staged >>file; git add file; echo unstaged | tee -a file >other";
    shell(sandbox, line).exits(0);
    let state = || shell(sandbox, "git diff; git diff --cached; git stash list").stdout;
    let before = state();
    for preset in ["never", "read-only", "everyday"] {
        choose(preset);
        for command in commands {
            let run = behind(sandbox, command);
            assert_eq!(state(), before, "{preset}: {command}: {run:?}");
            let log = shell(
                sandbox,
                "$GATE log; rm ~/.local/state/shellgate/denials.jsonl",
            );
            log.prints("(backstop)");
        }
    }
    // A permitted commit's hook is not behind the backstop, and finishes.
    write(
        ".git/hooks/pre-commit",
        &format!("#!/bin/sh\n{}\n", commands[0]),
    );
    _ = fs::remove_file("/tmp/checked");
    behind(sandbox, "chmod +x .git/hooks/*; git commit -m x").exits(1);
    fs::remove_file("/tmp/checked").unwrap();
    assert_eq!(state(), before);
}

#[test]
fn pre_commit_loses_no_unstaged_work() {
    run_with_git(|sandbox| assert_keeps_work(sandbox, &["pre-commit run"]));
}

#[test]
fn lint_staged_loses_no_unstaged_work() {
    run_with_git(|sandbox| {
        let tool = format!("{NODE_MODULES}/.bin/lint-staged");
        assert_keeps_work(sandbox, &[&tool]);
    });
}
