//! Turns the patterns of `allow` and `ask` into shapes. Each is one of the pack's own shapes with
//! further options, so that what the pack knows of the operands still holds.

use std::cmp::Ordering;

use super::{Pattern, option_name};
use crate::options::Takes;
use crate::rules::packs::Pack;
use crate::rules::shapes::{Operands, OwnShape, Source, Usage};

/// Adds the shapes that a pattern opens. Patterns for one subcommand add up.
pub(crate) fn open(shapes: &mut Vec<OwnShape>, pack: &Pack, pattern: &Pattern, source: Source) {
    let mut named = pattern.spelled_options(pack).concat();
    let count = pattern.subcommands.len();
    let mut forms: Vec<Usage<'_>> = pack.usages_for(&pattern.subcommands).collect();
    // Where a form counts its operands, a further word of the pattern is a subcommand of its own.
    forms.retain(|it| it.depth() >= count || !it.operands.are_counted());
    // What follows `--` is a path, whatever the forms make of one.
    let has_dashes = named.extract_if(.., |it| it == "--").count() > 0;
    forms.retain(|_| !has_dashes);
    // A form that only previews is not what the subcommand is for.
    let is_covered = forms.iter().any(|it| match it.depth().cmp(&count) {
        Ordering::Less => it.requires.is_empty(),
        Ordering::Equal => it.requires.is_empty() || it.changes,
        Ordering::Greater => false,
    });
    let options = if pack.name.is_empty() {
        "*"
    } else {
        pack.options.open.0
    };
    let unlisted = Usage {
        command: "",
        options,
        requires: if has_dashes { "--" } else { "" },
        operands: if options.is_empty() && !has_dashes {
            Operands::Plain
        } else {
            Operands::Any
        },
        changes: true,
    };
    let is_free = |option: &str| {
        forms
            .iter()
            .any(|it| it.requires.is_empty() && it.takes(option).is_some())
    };
    for form in forms.iter().chain((!is_covered).then_some(&unlisted)) {
        let words = [&pattern.program].into_iter().chain(&pattern.subcommands);
        let words = words
            .map(String::as_str)
            .chain(form.command.split(' ').skip(count + 1));
        let mut shape = OwnShape::new(&words.collect::<Vec<_>>().join(" "), *form, source);
        // The pattern has named the one branch, so a further operand would be a path.
        if form.operands == Operands::Branch && form.depth() < count {
            shape.operands = Operands::None;
        }
        shape.vouches = !form.command.is_empty();
        let earlier = shapes.iter().rfind(|it| it.grew_from(&shape));
        let mut shape = earlier.cloned().unwrap_or(shape);
        (shape.id, shape.source) = (format!("{source}: {}", pattern.written), source);
        for option in &named {
            let name = option_name(option);
            let takes = form
                .takes(name)
                .or_else(|| pack.takes(&pattern.subcommands, name));
            let marks = match takes {
                _ if name != option => "",
                Some(Takes::Value) => "=",
                Some(Takes::AttachedValue) => "[=]",
                None if name.len() > 2 => "[=]",
                _ => "",
            };
            shape.added = format!("{option}{marks} {}", shape.added);
            shape.inspects &= is_free(name) && form.values(name).is_none();
            // An option that no other form has makes a call of its own, as `--hard` does of `reset`.
            if form.changes && !form.requires.is_empty() && !is_free(name) && !has_dashes {
                shape.requires = format!("{} {name}", shape.requires);
            }
        }
        shape.options = [&shape.added, form.options].concat();
        shapes.retain(|it| !(it.grew_from(&shape) && it.source == source));
        shapes.push(shape);
    }
}
