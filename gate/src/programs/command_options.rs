//! Ordinary programs that have an option whose value is a command.

use super::options::attached_value;
use super::{Action, Invocation, Plan, doubtful, ordinary};
use crate::cause::Cause;
use crate::names::Names;
use crate::syntax::Dialect;

/// An ordinary program, unless it is given one of `options`. Its other options need not be known,
/// so a word is taken for one of these whenever it could be.
pub(super) fn runs_options(call: &Invocation<'_>, options: Names) -> Vec<Action> {
    let mut scripts = Vec::new();
    for (index, argument) in call.arguments.iter().enumerate() {
        if let Some(attached) = options
            .iter()
            .find_map(|option| attached_value(argument, option, index))
        {
            let following = call
                .arguments
                .get(index + 1)
                .filter(|_| attached.is_empty());
            let code = following.unwrap_or(&attached);
            // tar's checkpoint action has this prefix.
            let code = code.tail(if code.as_str().starts_with("exec=") {
                5
            } else {
                0
            });
            scripts.push(Action::EvaluateLater(Dialect::Sh, code));
        }
    }
    let mut actions = ordinary(call);
    actions.extend(doubtful(call.arguments));
    actions.extend((!scripts.is_empty()).then(|| Action::Unknown(call.arguments.to_vec())));
    actions.extend(scripts);
    actions
}

/// The words after `-W` are expanded once more.
pub(super) fn compgen(call: &Invocation<'_>) -> Plan {
    let has_list = call
        .arguments
        .iter()
        .any(|it| it.as_str().starts_with('-') && it.as_str().contains('W'));
    if has_list
        && call
            .arguments
            .iter()
            .any(|it| !it.is_known() || it.as_str().contains(['$', '`', '(']))
    {
        return Ok(vec![Action::Opaque(Cause::ExpandedWordList)]);
    }
    Ok(Vec::new())
}
