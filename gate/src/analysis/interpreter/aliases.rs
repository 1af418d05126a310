//! Follows a subcommand that the settings define. Where every call needs a shape, none passes anyway.

use super::{Interpreter, Limited};
use crate::analysis::ledger::Flag;
use crate::analysis::refs::Refs;
use crate::analysis::repositories::Call;
use crate::cause::Cause;
use crate::names::Names;
use crate::rules::calls::Refusal;
use crate::rules::guard::Guarded;
use crate::text::Text;

impl Interpreter<'_> {
    /// `words` are the program's name and its arguments.
    pub(super) fn follow_alias(&mut self, program: &Guarded, words: &[Text]) -> Limited<()> {
        let pack = program.pack;
        let call = Call::new(pack, words.get(1..).unwrap_or_default());
        let (Some(start), Some((name, rest))) = (pack.settings.alias, call.words.split_first())
        else {
            return Ok(());
        };
        if call.may_set(Names(start)) {
            self.ledger.raise(Flag::Aliased);
        }
        if pack.subcommands.contains(name.as_str()) {
            return Ok(());
        } else if !self.is_lenient() && self.ledger.is_raised(Flag::Aliased) {
            return self.refuse_call(program, words, Refusal::at(Cause::ComputedWord, name));
        }
        let key = [start, name.as_str()].concat();
        let given = call.settings.iter().filter_map(|it| it.split_once('='));
        let given = given.filter(|it| !it.0.is_known() || it.0.as_str().eq_ignore_ascii_case(&key));
        let mut values: Vec<Text> = given.map(|it| it.1).collect();
        let repositories = self.repositories_for(pack, &call)?.unwrap_or_default();
        let stored = repositories.iter().flatten().flat_map(Refs::settings);
        let stored = stored.filter(|it| it.key.eq_ignore_ascii_case(&key));
        values.extend(stored.map(|it| Text::new(&it.value, name.origin(0))));

        let before = words.get(..words.len() - call.words.len());
        for value in values {
            let word = |it: &str| Text::new(it, value.origin(0));
            let meaning: Vec<Text> = if value.as_str().starts_with('!') {
                let handed = word(if rest.is_empty() { "" } else { " \"$@\"" });
                let script = Text::join([&value.tail(1), &handed], "");
                vec![word("sh"), word("-c"), script, word("sh")]
            } else {
                let own = shlex::split(value.as_str()).unwrap_or_default();
                let before = before.unwrap_or_default().iter().cloned();
                before.chain(own.iter().map(|it| word(it))).collect()
            };
            self.start_child(&[&meaning, rest].concat(), &[])?;
        }
        Ok(())
    }
}
