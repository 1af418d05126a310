//! What would make a refused call pass: a small change to it, or a line in the policy.

use super::calls::{Call, IsPath, Refusal};
use super::guard::Guarded;
use super::patterns::{self, Doubt, Given, Pattern, stands_for};
use super::policy::Policy;
use super::shapes::{OwnShape, Source};
use crate::cause::Cause;
use crate::names::matches_wildcards;
use crate::text::Text;

/// How many words of a call are changed to make it pass.
const MAX_CHANGES: usize = 3;

/// A longer call gets no advice, which costs many tries.
const MAX_ARGUMENTS: usize = 64;

pub(crate) struct Adviser<'a, 'i> {
    pub(crate) policy: &'a Policy,
    pub(crate) program: &'a Guarded,
    pub(crate) is_path: IsPath<'i>,
}

impl Adviser<'_, '_> {
    fn refusal(&mut self, arguments: &[Text]) -> Option<Refusal> {
        let call = Call::new(self.program.pack, arguments);
        self.policy.permit(self.program, &call, self.is_path).err()
    }

    /// The nearest call that passes, as a command line with `…` for what must be spelled out.
    pub(crate) fn nearest(&mut self, arguments: &[Text]) -> Option<String> {
        let mut words = Some(arguments.to_vec()).filter(|it| it.len() <= MAX_ARGUMENTS)?;
        for _ in 0..MAX_CHANGES {
            let refusal = self.refusal(&words)?;
            let mut changes = self.changes(&words, &refusal);
            changes.retain(|it| self.program.listing(it, Doubt::Misses).is_none());
            if let Some(passing) = changes.iter().find(|it| self.refusal(it).is_none()) {
                let quoted = passing.iter().map(|word| match word.filled("…").as_str() {
                    plain
                        if !plain.is_empty()
                            && !plain.contains(|it: char| {
                                it.is_whitespace() || "'\"$`*?;&|<>()".contains(it)
                            }) =>
                    {
                        plain.to_owned()
                    }
                    other => shlex::try_quote(other).unwrap_or_default().into_owned(),
                });
                let line = [self.program.name.clone()].into_iter().chain(quoted);
                return Some(line.collect::<Vec<_>>().join(" "));
            }
            words = changes.pop()?;
        }
        None
    }

    /// The calls that differ in the word at fault, the likeliest first.
    fn changes(&mut self, words: &[Text], refusal: &Refusal) -> Vec<Vec<Text>> {
        let pack = self.program.pack;
        let call = Call::new(pack, words);
        let subcommands = self.program.subcommands_of(&call.words);
        let Some(word) = &refusal.word else {
            return Vec::new();
        };
        let with = |at: usize, count: usize, new: &str| {
            let mut words = words.to_vec();
            let new = Some(Text::new(new, 0)).filter(|it| !it.is_empty());
            words.splice(at.min(words.len())..(at + count).min(words.len()), new);
            words
        };
        let start = words.len() - call.words.len();
        match (refusal.cause, words.iter().position(|it| it == word)) {
            (Cause::IncompleteCall, _) => vec![with(start + subcommands.len(), 0, word.as_str())],
            (Cause::ComputedWord, Some(at)) => vec![with(at, 1, word.filled("…").as_str())],
            (Cause::MayBePath, Some(at))
                if at == start + 1
                    && at + 1 == words.len()
                    && (self.is_path)(&call.folders, word) != Some(true) =>
            {
                let instead = pack.effects.switching.iter().take(1);
                instead.map(|it| with(start, 1, it)).collect()
            }
            (Cause::ForbiddenWord | Cause::UnlistedCall, Some(at)) => {
                let mut changes: Vec<_> = self
                    .other_words(&call, &subcommands, word.as_str())
                    .iter()
                    .map(|it| with(at, 1, it))
                    .collect();
                let name = word.as_str().split('=').next().unwrap_or_default();
                if name.starts_with('-') && !self.is_decisive(&subcommands, name) {
                    let takes_next = at == start && pack.options.valued.contains(word.as_str());
                    changes.push(with(at, 1 + usize::from(takes_next), ""));
                } else if !name.starts_with('-') {
                    let usages = self.policy.permits().map(|it| it.usage);
                    let forms = usages.filter(|it| {
                        it.changes && it.rest(&self.program.name, &call.words).is_some()
                    });
                    let needed = forms.map(|it| it.needed_option()).filter(|it| it.len() > 2);
                    changes.extend(needed.map(|it| with(start + subcommands.len(), 0, it)));
                }
                changes
            }
            _ => Vec::new(),
        }
    }

    /// Whether a call without this option, or without one of its letters, does something else.
    fn is_decisive(&self, subcommands: &[String], option: &str) -> bool {
        let pack = self.program.pack;
        let letters = option.chars().skip(1).filter(|_| !option.starts_with("--"));
        let mut names = letters
            .map(|it| format!("-{it}"))
            .chain([option.to_owned()]);
        // Of another program it is not known which options only fine-tune a call.
        pack.options.decisive.0.is_empty()
            || names.any(|name| {
                let mut spellings = pack
                    .spellings_of(subcommands, &name)
                    .map(str::to_owned)
                    .chain([name.clone()]);
                spellings.any(|it| pack.options.decisive.contains(&it))
            })
    }

    /// A word spelled out, its milder kin, or the word without what stands for an option.
    fn other_words(&self, call: &Call<'_>, subcommands: &[String], word: &str) -> Vec<String> {
        let pack = self.program.pack;
        let mut others = Vec::new();
        if word.starts_with('-') {
            let spellings: Vec<&str> = pack
                .spellings_of(subcommands, word)
                .map(|it| it as &str)
                .chain([word])
                .collect();
            let usages = self.policy.permits().map(|it| it.usage);
            let usages = usages.filter(|it| it.rest(&self.program.name, &call.words).is_some());
            let listed = usages
                .flat_map(|it| it.options.split(' '))
                .filter_map(|it| it.split(['=', '[']).next());
            let is_longer = |listed: &&str| {
                spellings
                    .iter()
                    .any(|it| it.len() > 3 && listed.starts_with(it))
            };
            others.extend(listed.filter(is_longer).map(str::to_owned));
            // A capital letter tends to force what its small one does.
            others.extend(
                (word.len() == 2 && !self.is_decisive(subcommands, word))
                    .then(|| word.to_lowercase()),
            );
            let is_cluster =
                word.len() > 2 && word.chars().skip(1).all(|it| it.is_ascii_alphabetic());
            let letters = word
                .chars()
                .skip(1)
                .filter(|it| is_cluster && !self.is_decisive(subcommands, &format!("-{it}")));
            others.extend(letters.map(|it| word.replace(it, "")));
        }
        let kinds = stands_for(pack, &call.words).filter(|it| !self.is_decisive(subcommands, it.1));
        others.extend(
            kinds.filter_map(|it| Some(word.strip_prefix(it.0.strip_suffix('*')?)?.to_owned())),
        );
        others
    }

    /// The narrowest pattern for `allow` that permits the call.
    pub(crate) fn pattern(&mut self, arguments: &[Text]) -> Option<String> {
        // No pattern helps a call that has its shape, and is refused for another reason.
        self.refusal(arguments)?;
        let (program, pack) = (self.program, self.program.pack);
        let call = Some(arguments)
            .filter(|it| it.len() <= MAX_ARGUMENTS)
            .map(|it| Call::new(pack, it))?;
        let subcommands = program.subcommands_of(&call.words);
        let given = Given::new(pack, &subcommands, &call.words);
        let is_cluster =
            |name: &str| name.len() > 2 && !name.starts_with("--") && pack.may_be_cluster(name);
        let mut options: Vec<&str> = given
            .options
            .iter()
            .map(|it| it.0.as_str())
            .filter(|it| !is_cluster(it))
            .collect();
        let is_given = |kind: &str| {
            given
                .operands
                .iter()
                .any(|it| matches_wildcards(kind, it.0.as_str()))
        };
        options.extend(
            stands_for(pack, &call.words)
                .filter(|it| is_given(it.0))
                .map(|it| it.1 as &str),
        );

        let mut permits = |subcommands: &[String], options: &[&str]| {
            let words = [program.name.as_str()]
                .into_iter()
                .chain(subcommands.iter().map(String::as_str));
            let written = words
                .chain(options.iter().copied())
                .collect::<Vec<_>>()
                .join(" ");
            let pattern = Pattern::parse(&written)
                .ok()
                .filter(|_| !written.contains('|'))?
                .pop()?;
            pattern
                .check_opening()
                .and(pattern.check_spelling(Some(pack)))
                .ok()?;
            let mut shapes = Vec::new();
            patterns::open(&mut shapes, pack, &pattern, Source::Allow);
            let fit = program.fit(shapes.iter().map(OwnShape::permit), &call, self.is_path);
            fit.is_ok().then_some(written)
        };
        // The first operand may be a subcommand that the pack does not list.
        let longer = call
            .words
            .iter()
            .take(subcommands.len() + 1)
            .map(|it| it.as_str().to_owned());
        let longer: Vec<String> = longer.collect();
        let plain: Vec<&str> = options.iter().copied().filter(|it| *it != "--").collect();
        let choices = [
            (&subcommands, &plain),
            (&subcommands, &options),
            (&longer, &plain),
        ];
        let (subcommands, options) = choices
            .into_iter()
            .find(|it| permits(it.0, it.1).is_some())?;
        let mut options = options.clone();
        for at in (0..options.len()).rev() {
            let removed = options.remove(at);
            if permits(subcommands, &options).is_none() {
                options.insert(at, removed);
            }
        }
        permits(subcommands, &options)
    }
}
