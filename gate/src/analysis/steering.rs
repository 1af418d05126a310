//! The variables by which a permitted call can be made to run a program or to skip a hook.

use super::Interpreter;
use super::facts::Channel;
use crate::names::Names;
use crate::rules::packs::Pack;
use crate::text::Text;

/// A pager or an editor that does nothing.
const IDLE_PROGRAMS: Names = Names("cat true :");

fn is_idle(name: &str, value: &Text) -> bool {
    let names_program = name.ends_with("PAGER") || name.ends_with("EDITOR");
    names_program && (value.is_empty() || IDLE_PROGRAMS.contains(value.as_str()))
}

impl Interpreter<'_> {
    pub(super) fn steers(&mut self, pack: &Pack, runs_hooks: bool) -> bool {
        let known = &pack.variables;
        let is_lenient = self.is_lenient();
        // `set -a` exports every variable, under the name `_`.
        let exported: Vec<String> = self
            .facts
            .exported
            .read_all()
            .map(|(name, _)| name.to_uppercase())
            .collect();
        let is_exported = |name: &str| exported.iter().any(|it| it == name || it == "_");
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
        self.facts.is_on(Channel::Clobbered)
            || self.facts.is_on(Channel::Steered)
            || self.facts.variables.read_all().any(|(name, cases)| {
                steers(name)
                    && !cases
                        .iter()
                        .flat_map(|it| &it.words)
                        .all(|word| is_idle(name, word))
            })
    }
}
