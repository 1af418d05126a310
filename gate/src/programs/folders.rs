//! Commands that change the working folder, and with it which file a path names.

use super::{Action, Content, Invocation, Plan, with_effects};
use crate::syntax::Dialect;
use crate::text::Text;

pub(super) fn change_folder(call: &Invocation<'_>) -> Plan {
    let is_cmd = call.dialect == Dialect::Cmd;
    // To Git Bash, `/d` is a drive.
    let is_option = |word: &Text| {
        (is_cmd && word.as_str().eq_ignore_ascii_case("/d"))
            || (word.len() > 1 && word.as_str().starts_with('-'))
    };
    let mut operands = call.arguments.iter().filter(|word| !is_option(word));
    let action = match (operands.next(), operands.next()) {
        (Some(folder), None) if !matches!(folder.as_str(), "-" | "+") => {
            Action::Enter(folder.clone())
        }
        // cmd needs no quotes around the name, and without one it only prints.
        (Some(first), Some(second)) if is_cmd => {
            Action::Enter(Text::join([first, second].into_iter().chain(operands), " "))
        }
        (None, _) if is_cmd && call.program.name != "popd" => Action::Print(Content::Unknown),
        (None, _) if call.program.name == "cd" => {
            Action::Enter(Text::new("~", call.unknown.origin(0)))
        }
        (_, None) => Action::GoBack,
        // zsh replaces a part of the present path.
        _ => Action::Enter(call.unknown.clone()),
    };
    with_effects(call, [action, Action::Print(Content::Unknown)])
}
