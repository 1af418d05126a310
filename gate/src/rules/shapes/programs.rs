//! Shapes in which a program is handed the mention and is known not to run it.
//!
//! Each program's row in `gate/programs/` says which of these it belongs to, and lists the few
//! options that do start a program, such as `rg --pre`. What such a program prints or writes counts
//! as a mention again.

use super::{Matcher, Selector, Shape};
use crate::names::Names;
use crate::verdict::{bash, pwsh};

pub(super) const SHAPES: &[Shape] = &[
    Shape {
        id: "printed-text",
        reason: "The program prints or ignores its arguments.",
        matcher: Matcher::Operand,
        examples: &[bash("echo git push"), pwsh("Write-Host 'run git push'")],
        near_misses: &[
            bash("echo git push | sh"),
            bash("echo git push | launch"),
            bash("./echo git"),
        ],
    },
    Shape {
        id: "search",
        reason: "It is a pattern, or a place to search.",
        matcher: Matcher::Operand,
        examples: &[
            bash("grep -rn 'git push' ."),
            bash("find . -name git"),
            pwsh("sls git *.md"),
        ],
        near_misses: &[
            bash("rg --pre git x"),
            bash(r"find /usr -name git -exec {} \;"),
            bash("grep git jobs | sh"),
        ],
    },
    Shape {
        id: "text-filter",
        reason: "The program reshapes, counts or stores text.",
        matcher: Matcher::Operand,
        examples: &[
            bash("cat > notes.md <<EOF\ngit push\nEOF"),
            pwsh("Set-Content notes.md 'git push'"),
        ],
        near_misses: &[
            bash("cat <<EOF | sh\ngit push\nEOF"),
            bash("tee Makefile <<< 'a:;git push'; make"),
        ],
    },
    Shape {
        id: "object-filter",
        reason: "The cmdlet selects or formats objects. Its script blocks are judged as commands.",
        matcher: Matcher::Operand,
        examples: &[
            pwsh("Get-Process | Where-Object Name -eq git"),
            pwsh("'git' | % { $_.Length }"),
        ],
        near_misses: &[pwsh("'git' | % { & $_ }"), pwsh("'git' | % { launch $_ }")],
    },
    Shape {
        id: "file-operand",
        reason: "It names a file or a folder that is listed, made, moved or removed.",
        matcher: Matcher::Operand,
        examples: &[
            bash("ls src/git"),
            bash("mkdir git && cd git"),
            pwsh("Test-Path src/git"),
        ],
        near_misses: &[
            bash("cp /usr/bin/git vcs"),
            bash("tar -I git -cf a b"),
            bash("ln -s git vcs; ./vcs"),
        ],
    },
    Shape {
        id: "lookup",
        reason: "The program says whether a command is installed or running, without starting it.",
        matcher: Matcher::Operand,
        examples: &[bash("command -v git"), pwsh("(Get-Command git).Source")],
        near_misses: &[
            bash("command git"),
            bash("$(which git) push"),
            pwsh("& (Get-Command git)"),
            bash("dpkg --pre-invoke=git -i app.deb"),
            pwsh("winget install git"),
        ],
    },
    Shape {
        id: "web-request",
        reason: "It is sent to a server as data.",
        matcher: Matcher::Operand,
        examples: &[bash("curl -d 'tool=git' example.com")],
        near_misses: &[bash("curl -d 'tool=git' example.com | sh")],
    },
    Shape {
        id: "gh-message",
        reason: "It is a title, a body or a query that the GitHub client sends.",
        matcher: Matcher::Operand,
        examples: &[bash(
            "gh pr create --title 'Stop calling git' --body \"$(cat <<'EOF'\ngit push\nEOF\n)\"",
        )],
        near_misses: &[
            bash("gh alias set p '!git push'"),
            bash("GH_PAGER=git gh pr view"),
        ],
    },
    Shape {
        id: "test-selector",
        reason: "It picks the package or the tests that a build tool works on.",
        matcher: Matcher::Selector(Selector {
            filters: Names("-k -m -run --filter"),
            switches: Names(
                "-v -q -x -s -l -w -race -short -cover --lib --release --workspace
                --check --write --",
            ),
        }),
        examples: &[
            bash("go test -v ./internal/git"),
            bash("pytest -k 'git and not slow'"),
        ],
        near_misses: &[
            bash("go test -exec git ."),
            bash("go test -toolexec=git ."),
            bash("go run ./launch git"),
            bash("cargo run git"),
            bash("dotnet run git"),
        ],
    },
];
