//! The variables by which a permitted call of git can be made to run a program or to skip a hook.

use super::Interpreter;
use super::facts::Channel;
use crate::names::Names;
use crate::text::Text;

/// Endings of the names of variables that hold a program.
const PROGRAM_ENDINGS: Names = Names("PAGER EDITOR VISUAL ASKPASS SSH SSH_COMMAND EXTERNAL_DIFF");

/// Variables that choose git's configuration, its libraries or its name.
const SURROUNDINGS: Names = Names(
    "HOME XDG_CONFIG_HOME GNUPGHOME LD_PRELOAD LD_AUDIT LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES
    DYLD_LIBRARY_PATH ARGV0",
);

/// Variables with which hook managers do nothing.
const SKIPPING: Names = Names(
    "HUSKY HUSKY_SKIP_HOOKS SKIP LEFTHOOK LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE SKIP_SIMPLE_GIT_HOOKS",
);

/// What may follow `GIT_` in a name that the command exports: git's own harmless settings, and the
/// names under which builds commonly pass on a version. Any other may be one that steers git.
const HARMLESS_SETTINGS: Names = Names(
    "AUTHOR COMMITTER TERMINAL OPTIONAL MERGE LFS BRANCH COMMIT COMMITS DATE DESCRIBE DIRTY HASH HEAD
    REF REPO REV REVISION ROOT SHA SHA1 SHORT STATUS TAG TREE URL VERSION",
);

/// What follows `GIT_` in the names that are known to steer it. Only these count in a file.
const STEERING_SETTINGS: Names =
    Names("ASKPASS CONFIG EDITOR EXEC EXTERNAL PAGER PROXY SEQUENCE SSH TEMPLATE TRACE TRACE2");

/// A pager or an editor that does nothing.
const IDLE_PROGRAMS: Names = Names("cat true :");

fn is_idle(name: &str, value: &Text) -> bool {
    let names_program = name.ends_with("PAGER") || name.ends_with("EDITOR");
    names_program && (value.is_empty() || IDLE_PROGRAMS.contains(value.as_str()))
}

impl Interpreter<'_> {
    pub(super) fn steers_git(&mut self, runs_hooks: bool) -> bool {
        let is_lenient = self.is_lenient();
        // `set -a` exports every variable, under the name `_`.
        let exported: Vec<String> = self
            .facts
            .exported
            .read_all()
            .map(|(name, _)| name.to_uppercase())
            .collect();
        let is_exported = |name: &str| exported.iter().any(|it| it == name || it == "_");
        let steers = |name: &str| match name
            .strip_prefix("GIT_")
            .and_then(|it| it.split('_').next())
        {
            Some(setting) if is_lenient => STEERING_SETTINGS.contains(setting),
            Some(setting) if is_exported(name) => !HARMLESS_SETTINGS.contains(setting),
            None if SKIPPING.contains(name) => runs_hooks && (is_exported(name) || !is_lenient),
            // Scripts set the others for their own ends.
            None if is_lenient => false,
            _ => SURROUNDINGS.contains(name) || PROGRAM_ENDINGS.iter().any(|it| name.ends_with(it)),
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
