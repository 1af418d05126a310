//! The settings and variables by which a real call could start a program or skip a hook.

use super::Changed;
use crate::program_name::Program;
use crate::rules::packs::{Pack, has_key};
use crate::text::Text;

pub(super) fn is_watched(pack: &Pack, name: &str) -> bool {
    may_steer(pack, name) || reroutes(pack, name)
}

/// Whether it can change which branch a push reaches.
pub(super) fn reroutes(pack: &Pack, name: &str) -> bool {
    pack.variables.locating.contains(name) || pack.refs.relocating.contains(name)
}

fn may_steer(pack: &Pack, name: &str) -> bool {
    is_own_steering(pack, name)
        || pack.variables.locating.contains(name)
        || pack.variables.skipping.contains(name)
        || pack.variables.home == Some(name)
        || names_program(pack, name)
}

fn is_own_steering(pack: &Pack, name: &str) -> bool {
    let rest = pack.variables.prefix.and_then(|it| name.strip_prefix(it));
    let first = rest.and_then(|it| it.split('_').next());
    first.is_some_and(|it| pack.variables.steering.contains(it))
}

/// Whether it is one of the variables that all programs share, such as `PAGER`.
fn names_program(pack: &Pack, name: &str) -> bool {
    pack.variables.program_endings.contains(name)
}

/// Whether a `KEY=VALUE` changes nothing that the rule cares for.
pub(super) fn is_harmless_setting(pack: &Pack, setting: &str) -> bool {
    has_key(pack.settings.harmless, setting)
}

/// The same for a call that only inspects, which has no hook to skip.
pub(super) fn is_inert_setting(pack: &Pack, setting: &str) -> bool {
    let value = setting.split_once('=').map_or("", |it| it.1);
    is_harmless_setting(pack, setting)
        || has_key(pack.settings.inert, setting)
        || is_idle(pack, value)
}

fn is_idle(pack: &Pack, value: &str) -> bool {
    value.is_empty() || pack.variables.idle.contains(value) || pack.settings.off.contains(value)
}

/// Package managers and login shells set `EDITOR` and its kin to a program of the system's.
fn is_ordinary_program(pack: &Pack, value: &str) -> bool {
    let mut words = value.split(' ');
    let first = words.next().unwrap_or_default();
    let program = Program::named_by(&Text::new(first, 0));
    let is_plain = |it: char| it.is_ascii_alphanumeric() || " /-+_.=".contains(it);
    program.is_some_and(|it| it.is_standard && !pack.covers(&it.name))
        && !super::is_interpreter(first)
        && words.all(|it| it.starts_with(['-', '+']))
        && value.chars().all(is_plain)
}

/// The settings that variables give, each as `KEY=VALUE`.
fn settings<'c>(pack: &'c Pack, changed: &'c Changed) -> impl Iterator<Item = String> + 'c {
    let known = &pack.settings;
    changed.iter().flat_map(move |(name, value)| {
        // Only one half of a pair may have changed, so either half stands for both.
        let pairs = known.key_variable.zip(known.value_variable);
        let pair = pairs.and_then(|(keys, values)| {
            let number = name.strip_prefix(keys).or(name.strip_prefix(values))?;
            let half = |start: &str| {
                let found = changed.iter().find(|it| it.0 == [start, number].concat());
                found.map_or("?", |it| it.1.as_str())
            };
            Some(format!("{}={}", half(keys), half(values)))
        });
        let list = (Some(name.as_str()) == known.list_variable)
            .then(|| shlex::split(value).unwrap_or_else(|| vec!["?=?".to_owned()]));
        list.into_iter().flatten().chain(pair)
    })
}

pub(super) fn steers_inspection(pack: &Pack, changed: &Changed) -> bool {
    let steers = |(name, value): &(String, String)| {
        pack.variables.steering_inspection.contains(name)
            && !is_idle(pack, value)
            && !(name.ends_with("PAGER") && is_ordinary_program(pack, value))
    };
    changed.iter().any(steers) || settings(pack, changed).any(|it| !is_inert_setting(pack, &it))
}

pub(super) fn steers(pack: &Pack, changed: &Changed) -> bool {
    let known = &pack.settings;
    let holds_settings = |name: &str| {
        let starts = [known.key_variable, known.value_variable];
        let whole = [known.list_variable, known.count_variable];
        starts.into_iter().flatten().any(|it| name.starts_with(it)) || whole.contains(&Some(name))
    };
    let steers = |(name, value): &(String, String)| match name.as_str() {
        name if holds_settings(name) => false,
        name if names_program(pack, name) => {
            !is_idle(pack, value) && !is_ordinary_program(pack, value)
        }
        name if is_own_steering(pack, name) => !is_idle(pack, value),
        name => may_steer(pack, name) && !value.is_empty(),
    };
    changed.iter().any(steers) || settings(pack, changed).any(|it| !is_harmless_setting(pack, &it))
}
