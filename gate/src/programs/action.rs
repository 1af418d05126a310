//! What a row of the table can say that a call does.

use crate::cause::Cause;
use crate::languages::Language;
use crate::syntax::Dialect;
use crate::text::Text;

/// A language in which a launcher runs text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evaluator {
    Shell(Dialect),
    Program(Language),
    /// One that the gate does not read.
    Foreign,
}

impl Evaluator {
    pub(crate) fn takes_code_as_operand(self) -> bool {
        matches!(self, Self::Program(Language::Sed | Language::Awk))
    }
}

/// Where code comes from.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Inline(Text),
    File(Text),
    /// A file that the shell itself reads, so that what it defines stays.
    Included(Text),
    /// Any file that the command writes whose name ends like this.
    Written(&'static str),
    Input,
}

/// What a program prints or writes.
#[derive(Clone, Debug)]
pub(crate) enum Content {
    Text(Text),
    /// Its input, unchanged.
    Input,
    /// Its input without these characters.
    InputWithout(Text),
    /// The value of any variable.
    Variables,
    /// The path of a temporary file or folder that it has made, as the command may know it.
    Temporary(Text),
    Unknown,
}

/// One thing that a call does.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// Starts a program, which gets the input.
    Start(Vec<Text>),
    StartWithoutInput(Vec<Text>),
    Evaluate {
        evaluator: Evaluator,
        source: Source,
        arguments: Vec<Text>,
    },
    /// Has a shell run this text at an unknown time, with unknown input.
    EvaluateLater(Dialect, Text),
    Print(Content),
    /// Works on these arguments and the input. The shapes say whether that is harmless.
    Use(Vec<Text>),
    /// May do anything with these arguments.
    Unknown(Vec<Text>),
    /// May take these arguments for a command, in a way that the row does not follow.
    Doubt(Vec<Text>),
    /// Leaves these arguments and the input with the shell, for `$1` and its like.
    Keep(Vec<Text>),
    /// Takes these for a user, a folder or a variable's name.
    Settings(Vec<Text>),
    Set {
        name: Text,
        value: Text,
        is_certain: bool,
    },
    Export(Text),
    SetAnyVariable,
    /// May remove a function, so that its name means a program again.
    RemoveFunction,
    DeclareIntegers,
    DeclareArray(Text),
    /// Evaluates text as bash arithmetic, or as a name with a subscript.
    Arithmetic(Text),
    Write {
        files: Vec<Text>,
        content: Content,
        appends: bool,
    },
    /// Changes files in place, as the call's arguments say.
    Edit(Vec<Text>),
    /// May overwrite or remove these, in ways that are not followed.
    Change {
        paths: Vec<Text>,
        /// Whether that takes in all that a folder holds.
        is_whole: bool,
    },
    /// Changes the files in a folder that a patch names: its input, one of these, or a file's text.
    Patch {
        folder: Text,
        patches: Vec<Text>,
    },
    /// Has wildcards match the names that begin with a dot.
    MatchHidden,
    /// Makes files with these names, which a listing or a wildcard may then turn into words.
    Create(Vec<Text>),
    Copy {
        originals: Vec<Text>,
        copy: Text,
    },
    /// Copies, moves or links files to `target`, which may be a file or a folder.
    Transfer {
        originals: Vec<Text>,
        target: Text,
    },
    /// Makes this the working folder.
    Enter(Text),
    /// Goes back to a folder in which the shell was before.
    GoBack,
    /// Makes `name` stand for shell text.
    Alias {
        name: Text,
        code: Text,
    },
    /// Makes `name` start `program`.
    Rename {
        name: Text,
        program: Text,
    },
    /// Makes the call's redirections those of the whole shell.
    TakeOverStreams,
    /// Does something that the gate does not follow.
    Opaque(Cause),
    /// The same, but it is common and passes if the command mentions no guarded program.
    OpaqueIfMentioned(Cause),
    /// Evaluates computed text if the variable of this name is an array.
    OpaqueIfArray(Text),
}

impl Action {
    pub(super) fn evaluate(evaluator: Evaluator, source: Source, arguments: &[Text]) -> Self {
        Self::Evaluate {
            evaluator,
            source,
            arguments: arguments.to_vec(),
        }
    }

    pub(super) fn script(dialect: Dialect, code: Text) -> Self {
        Self::evaluate(Evaluator::Shell(dialect), Source::Inline(code), &[])
    }

    /// Overwrites the files with unknown text.
    pub(super) fn fill(files: Vec<Text>) -> Self {
        Self::Write {
            files,
            content: Content::Unknown,
            appends: false,
        }
    }

    pub(super) fn overwrite(file: &Text, content: Content) -> Self {
        Self::Write {
            files: vec![file.clone()],
            content,
            appends: false,
        }
    }
}
