//! Single facts about programs, on which the interpreter acts.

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
    /// It puts what it removes somewhere else, so that a folder among its operands may be the target.
    Moves,
    /// It may overwrite anything in a folder that it is given.
    FillsFolders,
    /// It prints the paths which it is given.
    PrintsPaths,
    /// It makes a link, through which the target can be written.
    Links,
    /// It may make a file executable.
    SetsModes,
    /// It has a row, yet starts nothing.
    OnlyPrints,
    /// It runs the first script among its arguments.
    RunsFirstScript,
    /// It runs the targets of a makefile.
    RunsMakefile,
    /// It runs the scripts of a `package.json`.
    RunsPackage,
    /// It does so for each of its operands.
    RunsEachScript,
    /// It starts the package manager that its first argument names.
    StartsManager,
    /// It takes a verb for a script's name only after `run`.
    NeedsRunVerb,
    /// Without a verb, it installs the package.
    InstallsByDefault,
    /// This verb of a package manager means no script of that name, unless `run` comes first.
    OwnVerb,
    /// It runs a file, though it is no interpreter.
    RunsFiles,
    /// It lists all below its first operands, or what `-name` picks there.
    ListsTree,
    /// It lists its operands.
    ListsOperands,
    /// On a `#!` line, it stands before the interpreter.
    FindsInterpreter,
    /// It prints its one file, or else its input, as it is.
    PrintsWhole,
    /// It prints only names and numbers, and what its arguments spell.
    ListsNames,
    /// Without a file, it prints some of the lines of its input.
    KeepsLines,
    /// With this verb it prints shell code of its own, which is meant to be evaluated.
    PrintsSetUp,
    /// With this verb it prints the folder in which something is installed.
    PrintsFolder,
    /// With this class it makes an object whose `Start` starts no program.
    MakesInertObject,
}

impl Trait {
    pub(super) const fn bit(self) -> u64 {
        1 << self as u32
    }
}
