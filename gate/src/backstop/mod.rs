//! Judges a call as it is about to start, when its words and its variables are known. Only the
//! `shellgate` command uses this, and it is no part of the stable interface.

mod effect;
mod steering;

use crate::analysis::{self, repositories};
use crate::cause::Cause;
use crate::files::Files;
use crate::path::Platform;
use crate::program_name::Program;
use crate::programs::{self, Table};
use crate::rules::packs::{MAIN, Pack};
use crate::rules::patterns::Doubt;
use crate::rules::policy::{Policy, Preset};
use crate::syntax::Dialect;
use crate::text::{Hole, Text};
use crate::verdict::{Ground, Request, Verdict};
pub use effect::Effect;

/// The programs for which the backstop stands in.
pub fn programs() -> impl Iterator<Item = &'static str> {
    [MAIN.name].into_iter()
}

/// Whether a change to this variable can bear on a verdict.
#[must_use]
pub fn is_watched(name: &str) -> bool {
    steering::is_watched(MAIN, name)
}

/// Whether the user has left the backstop on.
#[must_use]
pub fn is_on(policy: &Policy) -> bool {
    !policy.settings.is_backstop_off
}

/// Whether the request starts a trusted script, with no other shell text around it.
#[must_use]
pub fn runs_trusted(policy: &Policy, request: &Request<'_>) -> bool {
    !policy.settings.trusted.is_empty()
        && matches!(analysis::decide(policy, request), Verdict::Pass(it) if it.runs_trusted)
}

/// Whether the request starts a front end whose calls the policy permits.
#[must_use]
pub fn runs_front_end(policy: &Policy, request: &Request<'_>) -> bool {
    let Verdict::Pass(pass) = analysis::decide(policy, request) else {
        return false;
    };
    pass.grants.iter().any(|it| it.shape == "front-end")
}

/// The variable in which a front end names the script that it runs.
#[must_use]
pub fn script_variable() -> Option<&'static str> {
    MAIN.variables.script
}

/// Whether a program runs the file that it is given, as `node` does.
#[must_use]
pub fn is_interpreter(program: &str) -> bool {
    let program = Program::named_by(&Text::new(program, 0));
    let launcher = program.and_then(|it| programs::find(&Table::default(), &it, Dialect::Sh));
    launcher.is_some_and(|it| it.evaluator().is_some())
}

/// A call of one of the [`programs`].
pub struct Call {
    pack: &'static Pack,
    /// The options before the subcommand, with their values.
    options: Vec<(String, Option<String>)>,
    /// The subcommand with its arguments.
    words: Vec<Text>,
}

/// The [watched](is_watched) variables that have changed since the agent started, with their values.
pub type Changed = [(String, String)];

impl Call {
    /// `None` for any other program.
    #[must_use]
    pub fn new(program: &str, arguments: &[String]) -> Option<Self> {
        let pack = Some(MAIN).filter(|it| it.name == program)?;
        let word = |it: &String| Text::new(&it.replace(Hole::is_marker, "_"), 0);
        let (mut rest, mut options) = (arguments, Vec::new());
        // Unlike a subcommand's, these options do not share a dash.
        while let Some(option) = rest.first().filter(|it| it.starts_with('-')) {
            rest.split_off_first();
            options.push(match option.split_once('=') {
                Some((name, value)) => (name.to_owned(), Some(value.to_owned())),
                None if pack.options.valued.contains(option) => {
                    (option.clone(), rest.split_off_first().cloned())
                }
                None => (option.clone(), None),
            });
        }
        let words = rest.iter().map(word).collect();
        Some(Self {
            pack,
            options,
            words,
        })
    }

    /// The values that an option before the subcommand is given, in order.
    pub fn values<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a str> {
        let given = self.options.iter().filter(move |(name, _)| name == option);
        given.filter_map(|(_, value)| value.as_deref())
    }

    /// How many of the arguments stand from the subcommand on.
    #[must_use]
    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    fn subcommand(&self) -> &str {
        self.words.first().map_or("", Text::as_str)
    }

    fn parts(&self) -> repositories::Call<'_> {
        repositories::Call::new(self.pack, &self.words)
    }

    fn settings(&self) -> impl Iterator<Item = &str> {
        self.values(self.pack.options.setting.unwrap_or_default())
    }

    /// An unknown option may take the next word, and then the subcommand is another.
    fn has_known_options(&self) -> bool {
        let known = &self.pack.options;
        self.options.iter().all(|(name, value)| {
            known.valued.contains(name)
                || (value.is_none() && (known.plain.contains(name) || known.other.contains(name)))
        })
    }

    /// Whether it only looks, and nothing can make it start a program of the caller's choice.
    #[must_use]
    pub fn inspects(&self, changed: &Changed) -> bool {
        let is_inert = |it: &str| steering::is_inert_setting(self.pack, it);
        let mut indirect = self.values(self.pack.options.indirect_setting.unwrap_or_default());
        self.has_known_options()
            && (self.words.is_empty() || self.parts().looks(self.subcommand()))
            && self.settings().all(is_inert)
            && indirect.next().is_none()
            && !steering::steers_inspection(self.pack, changed)
    }

    /// Whether the policy lists it under `deny` or `ask`, which holds even if it only inspects.
    #[must_use]
    pub fn is_listed(&self, policy: &Policy) -> bool {
        let program = policy.guard.find(self.pack.name);
        program.is_some_and(|it| it.listing(&self.words, Doubt::Misses).is_some())
    }

    /// An assignment for each changed variable that could lead it to a protected branch.
    fn rerouting(&self, policy: &Policy, changed: &Changed) -> Vec<String> {
        let matters = !policy.settings.protect.is_empty() && self.parts().sends(self.subcommand());
        let names = changed.iter().map(|it| &it.0);
        let names = names.filter(|it| matters && steering::reroutes(self.pack, it));
        names.map(|it| format!("{it}=_")).collect()
    }

    /// The policy's verdict on it, as a call in the project. Spans refer to the program's name.
    #[must_use]
    pub fn judge(
        &self,
        policy: &Policy,
        changed: &Changed,
        files: &dyn Files,
        platform: Platform,
    ) -> Verdict {
        let is_harmless = |name: &str, value: &Option<String>| {
            Some(name) == self.pack.options.setting
                && steering::is_harmless_setting(self.pack, value.as_deref().unwrap_or_default())
        };
        let options = self.options.iter().filter(|it| !is_harmless(&it.0, &it.1));
        let options = options.flat_map(|(name, value)| [name].into_iter().chain(value));
        let words = self.words.iter().map(Text::as_str);
        let arguments: Vec<&str> = options.map(String::as_str).chain(words).collect();

        let program = self.pack.name;
        let decide = |program, arguments: &[&str]| {
            analysis::decide(
                policy,
                &Request::call(program, arguments).among(files).on(platform),
            )
        };
        let rerouting = self.rerouting(policy, changed);
        let verdict = if rerouting.is_empty() {
            decide(program, &arguments)
        } else {
            let before: Vec<&str> = rerouting.iter().map(String::as_str).collect();
            decide("env", &[&before, [program].as_slice(), &arguments].concat())
        };
        let cause = match verdict {
            _ if policy.settings.preset == Preset::Any => return verdict,
            Verdict::Pass(_) if steering::steers(self.pack, changed) => Cause::SteeringVariable,
            Verdict::Pass(_) if self.parts().sets_aside(self.subcommand()) => Cause::SetsAside,
            _ => return verdict,
        };
        let mut denial = analysis::denial(Ground::Runs, cause, program);
        denial.span = Some(0..program.len());
        denial.program = Some(program.to_owned());
        denial.call = Some([&[program], &*arguments].concat().join(" "));
        Verdict::Deny(denial)
    }
}
