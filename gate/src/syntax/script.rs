//! The one form into which every dialect is read.
//!
//! It keeps what decides which programs run and where text flows, and drops the rest: all loops and
//! conditions are [`Node::Maybe`], and most operators are [`Expr::Derived`]. A reader may say that
//! more can happen than really does, never less.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::text::{Span, Text};

/// A whole text, read to its last byte.
#[derive(Debug, Default)]
pub(crate) struct Script {
    pub(crate) body: Vec<Node>,
    pub(crate) comments: Vec<Text>,
    /// Identifiers that appear nowhere in `body`: labels, here-document delimiters, enum members.
    pub(crate) names: Vec<Text>,
}

/// Something that a shell does.
#[derive(Clone, Debug)]
pub(crate) enum Node {
    /// Each node once, in order.
    Sequence(Vec<Node>),
    /// Nodes that run in order, but perhaps never, many times or in a subshell. What they assign
    /// is certain inside and only possible afterwards.
    Maybe(Vec<Node>),
    /// The same, but certainly in a subshell, which keeps its working folder to itself.
    Subshell(Vec<Node>),
    /// The same, for commands that run unless the one before them fails, which it seldom does.
    Then(Vec<Node>),
    /// Each node reads the output of the one before.
    Pipeline(Vec<Node>),
    Redirected(Box<Node>, Vec<Redirect>),
    Call(Call),
    Assign(Assignment),
    /// Defines a command. Its body runs at an unknown time with unknown input.
    Function {
        name: Text,
        body: Rc<[Node]>,
    },
    /// Writes a value to the output, as a PowerShell expression does.
    Emit(Expr),
    /// Evaluates a value only to test or drop it.
    Test(Expr),
}

/// A command with its arguments.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    /// Variables set for this command alone.
    pub(crate) environment: Vec<Assignment>,
    /// The program, then its arguments. There are none when only redirections were written.
    pub(crate) words: Vec<Expr>,
    pub(crate) span: Span,
    /// Where each word stands, if the reader tells.
    pub(crate) word_spans: Vec<Span>,
}

#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub(crate) variable: Variable,
    pub(crate) value: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// The name as written, without `$`, braces, scope or drive.
    pub(crate) name: Text,
    pub(crate) store: Store,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Store {
    /// Where child processes may see it: any bash variable, and PowerShell's `env:` drive.
    Environment,
    /// In a PowerShell session, in any scope. Letter case does not matter there.
    Session,
}

#[derive(Clone, Debug)]
pub(crate) enum Redirect {
    /// Standard input comes from this file.
    Read(Expr),
    /// Standard input is this text: a here-document or a here-string.
    Feed(Document),
    /// Output goes to a file. `whole` says that it is standard output, and nothing else.
    Write {
        file: Expr,
        append: bool,
        whole: bool,
    },
    /// Errors are mixed into the output or the reverse, as by `2>&1`, or one of them is closed.
    Merge,
    /// Another descriptor is opened or copied, so that text may flow by routes that are not
    /// followed. The inner redirection says what it is opened on.
    Descriptor(Box<Redirect>),
}

/// The text of a here-document. It is filled in late, as it follows the line that asks for it.
pub(crate) type Document = Rc<OnceCell<Expr>>;

/// Something that yields words.
#[derive(Clone, Debug)]
pub(crate) enum Expr {
    /// One word, with quotes and escapes removed.
    Literal(Text),
    /// A PowerShell parameter token such as `-Path`, with an ASCII dash. One that ends in a colon
    /// is followed by its value as the next word.
    Parameter(Text),
    /// A number, from arithmetic on these operands.
    Number(Vec<Expr>, Span),
    /// bash evaluates this text as arithmetic, which expands any subscript in it, and yields a
    /// number.
    Arithmetic(Box<Expr>, Span),
    Variable(Variable),
    /// The parts glued together.
    Concat(Vec<Expr>),
    /// All the words of all the items: an array.
    List(Vec<Expr>),
    /// Any one of these.
    Either(Vec<Expr>),
    /// Any one word of a list, as a loop takes it.
    Element(Box<Expr>),
    /// The value as a single word, as inside double quotes.
    Joined(Box<Expr>),
    /// The value cut at white space, as bash cuts an unquoted expansion.
    Split(Box<Expr>),
    /// A word with unquoted wildcards, which file names replace.
    Glob(Box<Expr>),
    /// What these nodes write to their output. They may run in a subshell.
    Output(Vec<Node>, Span),
    /// `<(…)`: the name of a file that holds the nodes' output.
    OutputFile(Vec<Node>, Span),
    /// `>(…)`: the name of a file whose content becomes the nodes' input.
    InputFile(Vec<Node>, Span),
    /// Any value at all, worked out from these operands by rules that are not followed.
    Derived(Vec<Expr>, Span),
    /// PowerShell's `@name`: any parameters and arguments, taken from a variable.
    Splat(Variable),
    /// A PowerShell script block. It runs at an unknown time with unknown input.
    Block(Vec<Node>, Span),
    /// A .NET type, as in a cast, an attribute or a static call.
    Type(Text),
    /// A chain of members and subscripts. It is flat so that its length costs no stack.
    Access(Box<Expr>, Vec<Step>, Span),
    /// The path of the batch file that is running.
    OwnPath(Span),
    /// A part of the value, as cmd cuts it.
    Modified(Box<Expr>, Modifier),
    /// The value, which cmd puts into a line before it looks for operators.
    Reread(Box<Expr>, Span),
}

#[derive(Clone, Debug)]
pub(crate) enum Modifier {
    /// The letters in `%~dp0`, in lower case.
    PathParts(String),
    /// What follows the colon in `%NAME:~1,2%` or `%NAME:old=new%`.
    Edit(Text),
    /// All of it or any of its words, as `for /f` may take.
    Field,
}

/// One link of an [`Expr::Access`].
#[derive(Clone, Debug)]
pub(crate) enum Step {
    /// `.name` or `::name`.
    Property(Expr),
    /// `.name(…)` or `::name(…)`.
    Method(Expr, Vec<Expr>),
    /// `[…]`.
    Index(Expr),
}
