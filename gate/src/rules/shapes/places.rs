//! Shapes in which the shell itself holds the mention, and no program is handed it.

use super::{Matcher, Place, Shape};
use crate::verdict::{bash, pwsh};

pub(super) const SHAPES: &[Shape] = &[
    Shape {
        id: "comment",
        reason: "No shell runs a comment.",
        matcher: Matcher::Place(Place::Comment),
        examples: &[
            bash("make # then git push"),
            pwsh("<# git push #> Get-Date"),
        ],
        near_misses: &[bash("echo a#; git push"), pwsh("# note\rgit push")],
    },
    Shape {
        id: "name",
        reason: "It names a variable, a member or a label, not a program.",
        matcher: Matcher::Place(Place::Name),
        examples: &[bash("git=1; make \"$git\""), pwsh("$tools.git")],
        near_misses: &[bash("$git push"), bash("git() { :; }; git")],
    },
    Shape {
        id: "stored-value",
        reason: "It is put in a variable or a parameter. Each use of the value is judged by itself, \
                 and no unknown program may run while the environment could hold it.",
        matcher: Matcher::Place(Place::Stored),
        examples: &[
            bash("hint='git push'; echo \"$hint\""),
            pwsh("$hint = 'git push'"),
        ],
        near_misses: &[
            bash("tool=git; launch $tool"),
            bash("CC=git make"),
            pwsh("$env:CC = 'git'; make"),
        ],
    },
    Shape {
        id: "expression",
        reason: "The shell compares it, prints it or computes with it. The result counts as a \
                 mention wherever it goes.",
        matcher: Matcher::Place(Place::Expression),
        examples: &[
            bash("[[ $tool == git ]]"),
            pwsh("'git push'"),
            pwsh("'git push'.Split(' ')"),
        ],
        near_misses: &[
            pwsh("'git push' | iex"),
            pwsh("launch 'git push'.Split(' ')"),
            pwsh("$shell.Launch('git')"),
        ],
    },
    Shape {
        id: "here-document",
        reason: "It is text that the shell feeds to a command. Whatever reads it needs a shape too.",
        matcher: Matcher::Place(Place::Document),
        examples: &[bash(
            "while read -r step; do echo \"$step\"; done <<EOF\ngit add\ngit push\nEOF",
        )],
        near_misses: &[
            bash("while read -r step; do $step; done <<< 'git push'"),
            bash("launch <<< 'git push'"),
        ],
    },
    Shape {
        id: "redirection",
        reason: "It names a file that is read or written, not run.",
        matcher: Matcher::Place(Place::Redirection),
        examples: &[bash("make > logs/git"), bash("wc -l < git")],
        near_misses: &[bash("cat < /usr/bin/git > vcs; ./vcs")],
    },
    Shape {
        id: "launcher-setting",
        reason: "A launcher takes it for a user, a folder or a variable's name.",
        matcher: Matcher::Place(Place::Setting),
        examples: &[
            bash("sudo -u git ls"),
            bash("env -C src/git make"),
            pwsh("Start-Process make -WorkingDirectory git"),
        ],
        near_misses: &[bash("sudo -u dev git"), bash("strace -o '|git push' ls")],
    },
    Shape {
        id: "inert-code",
        reason: "It is in, or is handed to, an inline program that uses nothing able to start \
                 another.",
        matcher: Matcher::Place(Place::InertCode),
        examples: &[
            bash("python3 -c 'print(\"git push\")'"),
            bash("sed -n '/git push/p' notes"),
            bash("awk '$1 == \"git\"' history"),
        ],
        near_misses: &[
            bash("python3 -c 'import runner; runner.go(\"git\")'"),
            bash("sed '1e git push' notes"),
        ],
    },
];
