//! What each language's module tells about it.

use std::ops::Range;

use super::common::imports::Import;
use super::common::outline::{Function, Outline};
use super::common::tokens::Token;
use super::{ReadResult, Reading};
use crate::names::Names;
use crate::text::Text;

pub(super) struct LanguageSpec {
    /// The strict reader, for a program in a command. What it does not know counts against it.
    pub(super) read: fn(&Text, &mut Reading) -> ReadResult,
    pub(super) files: Option<&'static FileSpec>,
}

/// What the lenient reader in `modules` needs to read a program on disk.
pub(crate) struct FileSpec {
    pub(super) extensions: Names,
    pub(super) tokenize: fn(&str) -> Vec<Token>,
    pub(super) imports: fn(&str) -> Vec<Import>,
    /// The function, class or main block that begins at a token.
    pub(super) function_at: fn(&Outline, usize) -> Option<Function>,
    /// The end of the block that the statement at a token opens.
    pub(super) block_end: fn(&Outline, usize) -> usize,
    /// The other name under which a module exports the function at a token.
    pub(super) exported_as: fn(&Outline, usize) -> Option<&str>,
    /// Whether the name at a token is a call, where calls need no parentheses. In such a language,
    /// a function is also visible in every file.
    pub(super) is_bare_call: Option<fn(&Outline, usize) -> bool>,
    /// The positions of the arguments that a name at a token stands for without being declared.
    pub(super) implicit_parameter: fn(&Outline, &Function, &str, usize) -> Option<Range<usize>>,
    /// The operator that joins strings, and the signs that end an expression.
    pub(super) concatenation: &'static str,
    pub(super) separators: &'static str,
    /// Whether objects that belong to no class have methods.
    pub(super) has_object_methods: bool,
    /// How the lines begin that are comments or only pass names on.
    pub(super) inert_lines: &'static [&'static str],
    /// The first words of the conditions that hold only in the file that was started.
    pub(super) main_tests: &'static [&'static [&'static str]],
    /// Keywords that declare a variable, and words that begin a list of imports or exports.
    pub(super) declarations: Names,
    pub(super) listings: Names,
    /// A method's parameters that stand for its object.
    pub(super) receivers: Names,

    /// A file can start a program only if it spells one of these, unless there are none.
    pub(super) libraries: Names,
    /// The functions that start a program. Only the last part of a dotted name counts.
    pub(super) spawning: &'static [Names],
    /// The command, given the name of such a function and its arguments.
    pub(super) command: fn(&str, Vec<String>) -> Vec<String>,
    /// Library functions that call the function which they are passed, where others only keep it.
    pub(super) higher_order: Names,
    /// Methods that the language or a test runner calls on an object.
    pub(super) implicit_methods: Names,
    /// Names whose value is a known word, or none if that is empty.
    pub(super) constants: &'static [(&'static str, &'static str)],
    /// Names that give a temporary folder.
    pub(super) temporary_folders: Names,
    /// Names that give the program's own path, or the working folder.
    pub(super) own_paths: Names,
    /// Functions that give the path which their arguments make up, or one near it.
    pub(super) path_functions: Names,
    /// Members that keep the words of their object, or a path near it.
    pub(super) preserving: Names,
    /// Standard modules, whose functions are not methods of a value.
    pub(super) namespaces: Names,
}

impl FileSpec {
    /// What most languages have. In one that has no more than this, nothing is found.
    pub(super) const DEFAULT: Self = Self {
        extensions: Names::NONE,
        tokenize: |_| Vec::new(),
        imports: |_| Vec::new(),
        function_at: Outline::keyword_function,
        block_end: Outline::indented_end,
        exported_as: |_, _| None,
        is_bare_call: None,
        implicit_parameter: |_, _, _, _| None,
        concatenation: "+",
        separators: ",",
        has_object_methods: false,
        inert_lines: &["# "],
        main_tests: &[],
        declarations: Names::NONE,
        listings: Names::NONE,
        receivers: Names::NONE,
        libraries: Names::NONE,
        spawning: &[],
        command: |_, words| words,
        higher_order: Names::NONE,
        implicit_methods: Names::NONE,
        constants: &[],
        temporary_folders: Names::NONE,
        own_paths: Names::NONE,
        path_functions: Names::NONE,
        preserving: Names::NONE,
        namespaces: Names::NONE,
    };
}
