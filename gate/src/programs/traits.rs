//! Single facts about programs, on which the interpreter acts.

use crate::names::Names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trait {
    /// It prints the names of files which it is not given.
    FindsFiles,
    /// It starts its command in the working folder, unless its row says otherwise.
    StaysInPlace,
    /// It never touches its input.
    LeavesInput,
    /// It is meant to take only a part of its input.
    TakesPartOfInput,
    /// `IFS` before it changes nothing but how one line is cut.
    CutsOneLine,
    /// Built-in aliases lead to this cmdlet, and what it prints is taken to be known.
    HasKnownOutput,
    /// It may be given a path on any drive, as it defines nothing.
    LooksAtDrives,
    /// It defines one item on a drive from its arguments alone.
    DefinesItem,
    /// It calls the member of each object that an argument names.
    CallsMember,
    /// It changes no file which its arguments name, unless its row says so.
    OnlyReads,
    /// It takes a folder away with all that is in it.
    Removes,
    /// It prints the paths which it is given.
    PrintsPaths,
    /// It makes a link, through which the target can be written.
    Links,
    /// It has a row, yet starts nothing.
    OnlyPrints,
    /// It runs the first script among its arguments.
    RunsFirstScript,
    /// It runs the targets of a makefile.
    RunsMakefile,
    /// It runs the scripts of a `package.json`.
    RunsPackage,
    /// It lists all below its first operands, or what `-name` picks there.
    ListsTree,
    /// It lists its operands.
    ListsOperands,
    /// On a `#!` line, it stands before the interpreter.
    FindsInterpreter,
}

impl Trait {
    /// Whether the program with this name has it.
    pub(crate) fn is_of(self, name: &str) -> bool {
        let names = match self {
            Self::FindsFiles => "ls dir find fd tree du rg grep get-childitem gci get-item resolve-path",
            Self::StaysInPlace => ". bash command dash env eval exec nice nohup sh source stdbuf time timeout zsh",
            Self::LeavesInput => ": true false echo printf cd set export ls mkdir pwd test [ touch write-output write-host",
            Self::TakesPartOfInput => "read readarray mapfile head dd line",
            Self::CutsOneLine => "read",
            Self::HasKnownOutput => "write-output get-command get-location",
            Self::LooksAtDrives => "get-childitem gci dir ls get-item gi get-content gc test-path write-host write-output echo
    remove-item",
            Self::DefinesItem => "set-item si new-item ni rename-item copy-item",
            Self::CallsMember => "foreach-object foreach %",
            Self::OnlyReads => ": [ ag bat base64 basename cat cd cmp code comm copy cp cut diff dir dirname du echo egrep fd
    fgrep file find findstr gc gci gi grep head jq less ls md md5sum mkdir more nl od open printf
    pushd readlink realpath rg sha256sum shasum shellgate sls sort stat strings tac tail test type uniq
    wc xxd convertfrom-json copy-item get-childitem get-content get-filehash get-item join-path
    resolve-path select-string set-location split-path test-path write-host write-output",
            Self::Removes => "rm mv rmdir rd del ri move ren trash remove-item move-item rename-item",
            Self::PrintsPaths => "dir echo fd find gci gi ls printf realpath get-childitem get-item resolve-path",
            Self::Links => "ln link mklink",
            Self::OnlyPrints => "[ test echo printf",
            Self::RunsFirstScript => "bun coverage deno direnv dotenv ipython ipython3 nodemon pipx vite-node zx",
            Self::RunsMakefile => "make gmake mingw32-make",
            Self::RunsPackage => "npm pnpm yarn bun npm-run-all run-p run-s corepack",
            Self::ListsTree => "find",
            Self::ListsOperands => "ls",
            Self::FindsInterpreter => "env",
        };
        Names(names).contains(name)
    }
}
