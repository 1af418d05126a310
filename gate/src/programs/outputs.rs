//! Calls whose output is not known, but is of a kind that the gate can follow.

use super::{Invocation, Table, Trait};
use crate::syntax::Dialect;
use crate::text::{Hole, Text};

pub(crate) enum Printed<'a> {
    /// Names, one to a line.
    Names,
    /// Some of the lines of its input.
    Lines,
    /// One object, which prints as the name of its class.
    Object,
    /// All of its input.
    Input,
    /// All of this file.
    File(&'a Text),
    /// Shell code that came with the program.
    SetUp,
    /// The folder in which something is installed.
    Folder,
}

/// Whether text stays mere words wherever a shell finds it. A hole counts if it holds a name.
pub(crate) fn is_plain(text: &Text) -> bool {
    let is_special = |it: char| "\n\r!\"#$%&'();<>@^`{|}".contains(it) || ('‘'..='„').contains(&it);
    let masked = text.masked_names();
    masked.is_some_and(|it| !it.as_str().contains(is_special))
}

impl<'a> Invocation<'a> {
    pub(crate) fn printed(&self, table: &Table) -> Option<Printed<'a>> {
        let name = &self.program.name;
        let first = self.arguments.first().map_or("", Text::as_str);
        let with_verb = [name, ":", &first.to_lowercase()].concat();
        let has = |wanted| table.has(wanted, name) || table.has(wanted, &with_verb);
        if has(Trait::PrintsWhole) {
            self.whole()
        } else if has(Trait::ListsNames) {
            self.echoes_only_names().then_some(Printed::Names)
        } else if table.has(Trait::KeepsLines, &with_verb) {
            // The one operand is the pattern, and any other word could be a file.
            matches!(self.arguments, [_, pattern] if pattern.is_known() && !is_option(pattern))
                .then_some(Printed::Lines)
        } else if has(Trait::KeepsLines) {
            self.only_counts_and_orders().then_some(Printed::Lines)
        } else if has(Trait::PrintsSetUp) {
            self.has_only_plain_words().then_some(Printed::SetUp)
        } else if has(Trait::PrintsFolder) {
            self.has_only_plain_words().then_some(Printed::Folder)
        } else {
            has(Trait::MakesInertObject).then_some(Printed::Object)
        }
    }

    fn whole(&self) -> Option<Printed<'a>> {
        let (mut files, mut is_raw) = (Vec::new(), self.dialect != Dialect::PowerShell);
        let mut words = self.arguments.iter();
        while let Some(word) = words.next() {
            match word.as_str().to_lowercase().as_str() {
                _ if !is_option(word) => files.push(word),
                _ if self.dialect != Dialect::PowerShell => return None,
                "-raw" => is_raw = true,
                "-path" | "-literalpath" => {}
                "-encoding" | "-erroraction" => _ = words.next(),
                _ => return None,
            }
        }
        match files.as_slice() {
            [] => Some(Printed::Input),
            // Without `-Raw`, `Invoke-Expression` runs each line by itself, even one in a comment.
            [file] if is_raw && !file.has(Hole::Unquoted) => Some(Printed::File(file)),
            _ => None,
        }
    }

    fn has_only_plain_words(&self) -> bool {
        (self.arguments.iter()).all(|it| it.is_known() && is_plain(it))
    }

    /// A format, or a command that `find` is given, could print any text. So could a drive such as
    /// `function:`, whose items are no files.
    fn echoes_only_names(&self) -> bool {
        self.arguments.iter().all(|word| match word.as_str() {
            "(" | ")" | "!" => true,
            text if text.find(':').is_some_and(|at| at > 1) => false,
            text => is_plain(word) && !text.ends_with("printf") && !text.ends_with("print0"),
        })
    }

    /// Whether the arguments are short options and their numbers, so that they name no file.
    fn only_counts_and_orders(&self) -> bool {
        let is_count = |it: &Text| it.as_str().parse::<u32>().is_ok();
        let is_short = |it: &Text| is_option(it) && !it.as_str().starts_with("--") && it.is_known();
        self.arguments.iter().all(|it| is_count(it) || is_short(it))
    }
}

fn is_option(word: &Text) -> bool {
    word.as_str().starts_with('-')
}
