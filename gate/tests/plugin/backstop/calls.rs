//! Which calls the backstop hands to the real git.

use super::{POLICY, assert_all, behind, choose, make_project, shell};
use crate::sandbox::run_with_git;
use crate::steps::write;

#[test]
fn inspection_passes_in_the_forms_that_tools_use() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        let passing = [
            "git --version",
            "git --exec-path",
            "git describe --always --dirty",
            "git --git-dir=.git --work-tree . status --porcelain",
            "git -c core.quotePath=false -c log.showSignature=false log -1 --no-such-option || (($? == 128))",
            "git -c core.fsmonitor= -c core.hooksPath=/dev/null status",
            "git update-index -q --refresh && git diff-index --quiet HEAD",
            "git ls-remote file://$HOME/origin.git",
            "git config --get user.name",
            "git -c url.a.insteadOf=b submodule --quiet status",
            "PAGER='less -R' GIT_PAGER=cat GIT_SSH_COMMAND='ssh -o BatchMode=yes' git log",
            "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0=. git status",
        ];
        let refused = [
            "git commit --allow-empty -m x",
            "git log --output=x",
            "git log --outp=x",
            "git grep -nO./tool one",
            "git -c core.fsmonitor=./tool status",
            "git --config-env core.pager=HOME log",
            "git --exec-path=. status",
            "git --attr-source status push",
            "git -c alias.st=push st",
            "GIT_EXTERNAL_DIFF=./tool git diff",
            "PAGER='git push' git log",
            "PAGER=sh git log",
            "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.pager GIT_CONFIG_VALUE_0=x git log",
            "GIT_CONFIG_PARAMETERS=\"'core.pager'='x'\" git log",
            "git ls-remote --upload-pack=./tool .",
            "git archive --remote=. --exec=./tool HEAD",
            "git notes --ref list add -m x",
            "git stash -m create",
            "git stash -- create",
        ];
        assert_all(sandbox, &passing, &refused);
        let line = "GIT_EXTERNAL_DIFF=./tool $GATE run -- git status";
        shell(sandbox, line).exits(0);
    });
}

#[test]
fn a_change_is_held_to_the_policy() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        choose("everyday");
        let passing = [
            "EDITOR=vi GIT_EDITOR=true GIT_AUTHOR_NAME=a git commit --allow-empty -m 'git push -f'",
            "git -c color.ui=never push",
            "echo two >>file && git stash && git stash pop",
        ];
        let refused = [
            "git push --force",
            "git commit --no-verify",
            "git -c core.hooksPath=/dev/null commit",
            "HUSKY=0 git commit",
            "HOME=/tmp git commit",
            "EDITOR=./tool git commit",
            "GIT_INDEX_FILE=other git commit",
            "git checkout file",
            "git stash push --keep-index",
        ];
        assert_all(sandbox, &passing, &refused);
    });
}

#[test]
fn the_users_lists_and_protected_branches_hold() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        let line = "git branch topic && git config alias.undo 'reset --hard' &&
            git config alias.wipe '!git undo; git reset --hard' && git config alias.st status";
        shell(sandbox, line).exits(0);
        let deny = "commands.deny = ['git reset --hard', 'git config --list']";
        write(
            POLICY,
            &format!("preset = 'any'\nprotect = ['main']\n{deny}"),
        );
        let passing = [
            "HUSKY=0 git commit --no-verify --allow-empty -m x",
            "git push --force origin topic",
            "git switch topic && git push && git switch main",
            "git st",
            "XDG_CONFIG_HOME=/tmp git push origin topic:topic",
        ];
        let refused = [
            "git reset -q --har",
            "git config --list",
            "git undo",
            "git wipe",
            "git push",
            "git push origin topic:main",
            "XDG_CONFIG_HOME=/tmp git push origin topic",
        ];
        assert_all(sandbox, &passing, &refused);

        let lists = "[commands]\nallow = ['git push --force-with-lease']\nask = ['git commit']";
        write(POLICY, lists);
        let refused = ["git push origin :topic", "git commit --allow-empty -m x"];
        assert_all(
            sandbox,
            &["git push --force-with-lease origin topic"],
            &refused,
        );
    });
}

#[test]
fn other_repositories_are_free() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        let line = "echo vendor >.gitignore && git init vendor/a && git init .cache/b";
        shell(sandbox, line).exits(0);
        let passing = [
            "git clone . /tmp/a && git -C /tmp/a commit --allow-empty -m x",
            "git init && git init new && cd new && git commit --allow-empty -m x && git reset --hard",
            "git -C vendor/a commit --allow-empty -m x && git -C .cache/b commit --allow-empty -m x",
            "git init --bare /tmp/b.git && cd /tmp/a && git remote add b ../b.git && git push -f b",
            "git --git-dir=/tmp/b.git branch other main",
            "cd /tmp/a && git -c alias.p=push p file:///tmp/b.git",
            "HOME=/tmp git config --global user.name x",
            "GIT_CONFIG_GLOBAL=/tmp/c git config --global user.name x",
            "git config --file /tmp/d a.b c && git config -f vendor/e a.b c",
            "git -C /tmp/a checkout -b push && git -C /tmp/a maintenance run",
            "git --git-dir=/tmp/f.git init --bare && git --git-dir=/tmp/a/.git fetch",
            "git -C /tmp/a -c 'alias.x=!echo' x",
            "git diff 4b825dc642cb6eb9a060e54bf8d69288fbee4904 HEAD >/tmp/p; mkdir s; cd s
                GIT_CEILING_DIRECTORIES=~/project git apply /tmp/p",
        ];
        assert_all(sandbox, &passing, &[]);
    });
}

#[test]
fn the_project_is_guarded_by_any_route() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        let line = "set -e; git init apps/old; git worktree add /tmp/tree; git clone . /tmp/a
            git clone . .tools/sub; git submodule add ./.tools/sub .tools/sub
            git -c protocol.file.allow=always submodule add /tmp/a .lib
            git config --global include.path .local.inc
            ln -s $PWD /tmp/link; mkdir -p src/.git";
        shell(sandbox, line).exits(0);
        let refused = [
            "git -C apps/old add .",
            "git -C /tmp/tree add .",
            "git -C .lib add .",
            "git -C .tools/sub add .",
            "cd src && git add .",
            "cd .git && git branch x",
            "git -C /tmp -C link add .",
            "cd /tmp/a && git --git-dir ../link/.git branch x",
            "cd /tmp/a && GIT_DIR=../link/.git git branch x",
            "git --git-dir=/tmp/a/.git checkout .",
            "cd /tmp/a && git --work-tree=$HOME checkout .",
            "cd /tmp/a && GIT_INDEX_FILE=../link/.git/index git add .",
            "git init /tmp/b && cd /tmp/b && git config core.worktree ~/project && git clean -f",
            "mkdir /tmp/c && cd /tmp/c && echo gitdir: ../link/.git >.git && git branch x",
            "git init /tmp/d && cd /tmp/d && rm -r .git/refs && ln -s ~/project/.git/refs .git && git gc",
            "cd /tmp/a && git push origin HEAD:x",
            "cd /tmp/a && git push",
            "cd /tmp/a && git push ../link HEAD:x",
            "cd /tmp/a && git push https://example.invalid/a",
            "cd /tmp/a && git -c url.example.invalid:.pushInsteadOf=/tmp/ push /tmp/b",
            "cd /tmp/a && git -c alias.p=push p example.invalid:a",
            "cd /tmp && git config --global user.name x",
            "cd /tmp && git config --glob user.name x",
            "cd /tmp && git config -f ~/.gitconfig user.name x",
            "cd /tmp && git config --file=link/.git/config user.name x",
            "git init --separate-git-dir=/tmp/e",
            "cd /tmp; GIT_DIR=link/.git git init",
            "cd .git; git --bare init",
            "cd /tmp/a && git push ~/origin.git",
            "cd /tmp/a && git -c help.autocorrect=immediate psuh example.invalid:a",
            "git config -f ~/.local.inc a.b c",
            "echo apps >.gitignore && sleep 0.02 && touch .gitignore && git -C apps/old add .",
        ];
        assert_all(sandbox, &[], &refused);
    });
}

#[test]
fn a_trusted_script_completes_and_lends_nothing_to_its_neighbours() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        write(POLICY, "trusted = ['release.sh', 'Makefile']");
        write("release.sh", "#!/bin/sh\nmkdir -p a; cd a; git push\n");
        write("other.sh", "git push\n");
        write("Makefile", "all:\n\tgit push\n");
        let passing = [
            "chmod +x release.sh; ./release.sh",
            "sh release.sh 'a b'",
            "make",
        ];
        let refused = ["./release.sh; git push; exit", "sh other.sh release.sh"];
        assert_all(sandbox, &passing, &refused);

        write("release.sh", "$GATE run -- sh other.sh\n");
        shell(sandbox, "sh release.sh").exits(super::REFUSED);
    });
}

#[test]
fn a_front_end_lends_nothing_to_a_script_whose_shell_becomes_git() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        choose("everyday");
        let scripts = r#""scripts": { "postversion": "$(echo tig | rev) push -f" }"#;
        write(
            "package.json",
            &format!(r#"{{ "version": "1.0.0", {scripts} }}"#),
        );
        write(".npmrc", "script-shell=/bin/bash\n");
        shell(sandbox, "git add . && git commit -m second").exits(0);
        behind(sandbox, "npm version patch").complains("git push -f");
        shell(sandbox, "git tag").prints("v1.0.1");
        assert_eq!(shell(sandbox, "git ls-remote origin").stdout, "");
    });
}

#[test]
fn a_refusal_is_explained_and_logged() {
    run_with_git(|sandbox| {
        make_project(sandbox);
        let run = behind(sandbox, "HOME=/tmp git tag 'a b'").complains("never run git");
        assert_eq!(run.complains("git tag a b").stdout, "");
        let log = shell(sandbox, "$GATE log").prints("git tag 'a b'");
        log.prints("(backstop)");

        choose("everyday");
        let line = "sleep 0.02; echo two >file; git stash; git checkout -- .";
        behind(sandbox, line).complains("`git stash pop` brings it back");

        write(POLICY, "ask = ['runs']");
        behind(sandbox, "git push").assert(super::REFUSED, "Run the call directly");
    });
}
