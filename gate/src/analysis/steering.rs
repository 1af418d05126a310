//! The variables by which a permitted call can be made to run a program or to skip a hook.

use super::ledger::{Flag, Ledger};
use super::variables::Variables;
use crate::rules::packs::Pack;
use crate::text::Text;

fn is_idle(pack: &Pack, name: &str, value: &Text) -> bool {
    let names_program = name.ends_with("PAGER") || name.ends_with("EDITOR");
    names_program && (value.is_empty() || pack.variables.idle.contains(value.as_str()))
}

impl Variables {
    /// The name of one that is set. It is empty if the command sets variables that it does not name.
    pub(super) fn steer(
        &mut self,
        ledger: &mut Ledger<'_>,
        pack: &Pack,
        runs_hooks: bool,
    ) -> Option<String> {
        let known = &pack.variables;
        let is_lenient = ledger.is_lenient;
        // `set -a` exports every variable, under the name `_`.
        let exported: Vec<String> = self
            .exported
            .read_all()
            .map(|(name, _)| name.to_uppercase())
            .collect();
        let is_exported = |name: &str| {
            exported
                .iter()
                .any(|it| it.eq_ignore_ascii_case(name) || it == "_")
        };
        let steers = |name: &str| match known
            .prefix
            .and_then(|it| name.strip_prefix(it))
            .and_then(|it| it.split('_').next())
        {
            Some(setting) if is_lenient => known.steering.contains(setting),
            Some(setting) if is_exported(name) => !known.harmless.contains(setting),
            None if known.skipping.contains(name) => {
                runs_hooks && (is_exported(name) || !is_lenient)
            }
            // Scripts set the others for their own ends.
            None if is_lenient => false,
            _ => {
                known.surroundings.contains(name)
                    || known.program_endings.iter().any(|it| name.ends_with(it))
            }
        };
        let is_unnamed = ledger.is_raised(Flag::Clobbered) || ledger.is_raised(Flag::Steered);
        let named = self.values.read_all().find(|(name, cases)| {
            let mut words = cases.iter().flat_map(|it| &it.words);
            steers(name) && !words.all(|word| is_idle(pack, name, word))
        });
        named
            .map(|it| it.0.clone())
            .or(is_unnamed.then(String::new))
    }
}
