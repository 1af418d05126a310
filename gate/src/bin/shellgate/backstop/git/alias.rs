//! What a call of an alias stands for.

use std::collections::BTreeSet;

use shellgate::backstop::{Call, Effect};

use super::config::Config;
use crate::backstop::real::Real;

pub(crate) enum Meaning {
    Call(Call),
    /// Shell text. The git in it is the real one, since git puts its own folder first on PATH.
    Script(String),
}

/// `None` unless the subcommand is an alias.
pub(crate) fn meaning(arguments: &[String], real: &Real<'_>) -> Option<Meaning> {
    let (mut arguments, mut meaning) = (arguments.to_vec(), None);
    let mut seen = BTreeSet::new();
    loop {
        let call = Call::new(real.name, &arguments)?;
        let Effect::Alias(name) = call.effect() else {
            break;
        };
        let (options, words) = arguments.split_at(arguments.len() - call.word_count());
        let (config, rest) = (Config::read(real, options), words.get(1..)?);
        // git gives up on a name that comes round again.
        let Some(alias) = config.alias(&name).filter(|_| seen.insert(name.clone())) else {
            break;
        };
        if let Some(text) = alias.strip_prefix('!') {
            let rest = shlex::try_join(rest.iter().map(String::as_str)).ok()?;
            return Some(Meaning::Script(format!("{text} {rest}")));
        }
        arguments = [options, &shlex::split(alias)?, rest].concat();
        meaning = Call::new(real.name, &arguments).map(Meaning::Call);
    }
    meaning
}
