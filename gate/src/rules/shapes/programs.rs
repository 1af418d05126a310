//! Shapes in which a program is handed the mention and is known not to run it.
//!
//! What such a program prints or writes counts as a mention again. The few options that do start
//! a program, such as `rg --pre`, are in the launcher table, which is consulted first.

use super::{Matcher, Selector, Shape};
use crate::names::Names;
use crate::verdict::{bash, pwsh};

pub(super) const SHAPES: &[Shape] = &[
    Shape {
        id: "printed-text",
        reason: "The program prints or ignores its arguments.",
        matcher: Matcher::Operand(Names(
            ": true false echo echo. printf rem yes seq sleep date
            write write-output write-host write-error write-warning write-verbose write-debug
            write-information write-progress out-host out-null out-string out-default start-sleep
            get-date read-host oh print expr envsubst",
        )),
        examples: &[bash("echo git push"), pwsh("Write-Host 'run git push'")],
        near_misses: &[bash("echo git push | sh"), bash("echo git push | launch"), bash("./echo git")],
    },
    Shape {
        id: "search",
        reason: "It is a pattern, or a place to search.",
        matcher: Matcher::Operand(Names(
            "grep egrep fgrep zgrep rg ag find fd fdfind findstr locate pgrep select-string sls
            select-xml",
        )),
        examples: &[bash("grep -rn 'git push' ."), bash("find . -name git"), pwsh("sls git *.md")],
        near_misses: &[bash("rg --pre git x"), bash(r"find /usr -name git -exec {} \;"), bash("grep git jobs | sh")],
    },
    Shape {
        id: "text-filter",
        reason: "The program reshapes, counts or stores text.",
        matcher: Matcher::Operand(Names(
            "cat tac head tail wc sort uniq cut tr tee paste join comm column fold fmt nl pr rev shuf
            expand diff cmp jq yq base32 base64 od xxd hexdump strings iconv gzip gunzip zcat cksum
            md5 md5sum b2sum shasum sha1sum sha256sum sha512sum shellcheck pbcopy clip patch
            apply_patch get-content gc set-content add-content ac out-file tee-object set-clipboard
            convertto-json convertfrom-json test-json convertto-csv convertfrom-csv export-csv
            import-csv convertto-html convertto-xml export-clixml convertfrom-stringdata format-hex",
        )),
        examples: &[bash("cat > notes.md <<EOF\ngit push\nEOF"), pwsh("Set-Content notes.md 'git push'")],
        near_misses: &[bash("cat <<EOF | sh\ngit push\nEOF"), bash("tee Makefile <<< 'a:;git push'; make")],
    },
    Shape {
        id: "object-filter",
        reason: "The cmdlet selects or formats objects. Its script blocks are judged as commands.",
        matcher: Matcher::Operand(Names(
            "where-object where ? foreach-object foreach % select-object select sort-object
            group-object group measure-object measure compare-object compare get-unique get-member
            gm format-table ft format-list fl format-wide fw format-custom join-string
            out-gridview get-random add-member new-object measure-command wait-job receive-job",
        )),
        examples: &[pwsh("Get-Process | Where-Object Name -eq git"), pwsh("'git' | % { $_.Length }")],
        near_misses: &[pwsh("'git' | % { & $_ }"), pwsh("'git' | % { launch $_ }")],
    },
    Shape {
        id: "file-operand",
        reason: "It names a file or a folder that is listed, made, moved or removed.",
        matcher: Matcher::Operand(Names(
            "ls dir tree stat file du df cd pushd popd pwd mkdir md rmdir rm del touch cp mv ln chmod
            chown basename dirname realpath readlink wslpath cygpath mktemp tar test [ get-childitem gci get-item gi
            get-itemproperty test-path join-path split-path resolve-path convert-path set-location
            sl push-location pop-location get-location new-item ni remove-item ri copy-item
            move-item rename-item get-filehash get-acl clear-content compress-archive copy move ren
            rd chdir",
        )),
        examples: &[bash("ls src/git"), bash("mkdir git && cd git"), pwsh("Test-Path src/git")],
        near_misses: &[bash("cp /usr/bin/git vcs"), bash("tar -I git -cf a b"), bash("ln -s git vcs; ./vcs")],
    },
    Shape {
        id: "lookup",
        reason: "The program says whether a command is installed or running, without starting it.",
        matcher: Matcher::Operand(Names(
            "which whereis whatis whence type command hash compgen ps pidof lsof printenv dpkg:-l
            dpkg:-s dpkg:-L apt-cache npm:view npm:search winget:list get-command gcm get-alias gal
            get-process gps get-service get-package get-ciminstance",
        )),
        examples: &[bash("command -v git"), pwsh("(Get-Command git).Source")],
        near_misses: &[bash("command git"), bash("$(which git) push"), pwsh("& (Get-Command git)"), bash("dpkg --pre-invoke=git -i app.deb"), pwsh("winget install git")],
    },
    Shape {
        id: "web-request",
        reason: "It is sent to a server as data.",
        matcher: Matcher::Operand(Names("curl invoke-webrequest iwr invoke-restmethod irm")),
        examples: &[bash("curl -d 'tool=git' example.com")],
        near_misses: &[bash("curl -d 'tool=git' example.com | sh")],
    },
    Shape {
        id: "gh-message",
        reason: "It is a title, a body or a query that the GitHub client sends.",
        matcher: Matcher::Operand(Names(
            "gh:api gh:issue gh:label gh:pr gh:release gh:run gh:search gh:workflow gh:gist gh:project",
        )),
        examples: &[bash("gh pr create --title 'Stop calling git' --body \"$(cat <<'EOF'\ngit push\nEOF\n)\"")],
        near_misses: &[bash("gh alias set p '!git push'"), bash("GH_PAGER=git gh pr view")],
    },
    Shape {
        id: "test-selector",
        reason: "It picks the package or the tests that a build tool works on.",
        matcher: Matcher::Selector(Selector {
            tools: Names("go:test go:build go:vet go:list go:doc gofmt cargo:test dotnet:test pytest ruff mypy
                black eslint prettier jest vitest"),
            filters: Names("-k -m -run --filter"),
            switches: Names("-v -q -x -s -l -w -race -short -cover --lib --release --workspace
                --check --write --"),
        }),
        examples: &[bash("go test -v ./internal/git"), bash("pytest -k 'git and not slow'")],
        near_misses: &[bash("go test -exec git ."), bash("go test -toolexec=git ."), bash("go run ./launch git"), bash("cargo run git"), bash("dotnet run git")],
    },
];
