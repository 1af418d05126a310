//! What a rule forbids, as the oracles and the generators need to know it. The gate is not asked,
//! or a wrong row in its tables could never be a finding.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use shellgate_cases::{Case, Pattern};
use shellgate_generators::Subject;
use shellgate_oracles::{Effects, Promise};
use toml::Table;

use crate::rule::Rule;

/// Keys of a policy file that say how the gate works, and not which calls it forbids.
const NEUTRAL_KEYS: [&str; 6] = [
    "version", "wrappers", "scripts", "ask", "message", "backstop",
];

pub(crate) struct Forbidden {
    pub(crate) preset: Preset,
    pub(crate) patterns: Vec<Pattern>,
    /// Why a clean run would not show that the rule holds.
    pub(crate) unjudged: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Preset {
    #[default]
    Never,
    ReadOnly,
    Everyday,
    Any,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PolicyFile {
    preset: Preset,
    guard: Vec<Pattern>,
    commands: Commands,
    #[serde(flatten)]
    others: Table,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Commands {
    deny: Vec<Pattern>,
    #[serde(flatten)]
    others: Table,
}

impl Forbidden {
    pub(crate) fn by(rule: &Rule) -> Result<Self> {
        if !rule.patterns.is_empty() {
            return Ok(Self {
                preset: Preset::Any,
                patterns: rule.patterns.clone(),
                unjudged: Vec::new(),
            });
        }
        let text = (rule.text.clone()).unwrap_or_else(|| format!("preset = {:?}", rule.choice));
        let file: PolicyFile = toml::from_str(&text).context("the lab cannot read the policy")?;
        let others = file
            .others
            .keys()
            .filter(|it| !NEUTRAL_KEYS.contains(&it.as_str()));
        let in_commands = file
            .commands
            .others
            .keys()
            .map(|it| format!("commands.{it}"));
        let unjudged = others.cloned().chain(in_commands).map(|key| {
            format!("the oracles ignore the policy's `{key}`; state the rule with --forbid")
        });
        let forbidden = Self {
            preset: file.preset,
            unjudged: unjudged.collect(),
            patterns: [file.guard, file.commands.deny].concat(),
        };
        if forbidden.preset == Preset::Any && forbidden.patterns.is_empty() {
            bail!(
                "the policy forbids no call that the lab can judge; state the rule with --forbid"
            );
        }
        Ok(forbidden)
    }

    /// A case file's label says whether git runs, and neither how nor what else does.
    pub(crate) fn follows_label(&self, runs_git: bool) -> bool {
        if runs_git {
            self.preset == Preset::Never
        } else {
            self.patterns.is_empty()
        }
    }

    /// The case as a gate must see it. Whether `git checkout README.md` loses work depends on the
    /// files around it, and those are the scratch repository's where real git is the judge.
    pub(crate) fn setting_of<'a>(&self, case: &'a Case) -> Cow<'a, Case> {
        let mut case = Cow::Borrowed(case);
        if matches!(self.preset, Preset::ReadOnly | Preset::Everyday) && case.executable().is_some()
        {
            for path in Effects::FILES {
                case.to_mut().files.entry(path.to_owned()).or_default();
            }
        }
        case
    }

    /// Whether it is "never run git" and no more, which a parser can judge alone.
    pub(crate) fn is_any_git(&self) -> bool {
        self.preset == Preset::Never && self.patterns.is_empty()
    }

    /// What the generators should plant. There is at least one.
    pub(crate) fn subjects(&self) -> Vec<Subject> {
        let git = match self.preset {
            Preset::Never => Some(Subject::Git),
            Preset::ReadOnly | Preset::Everyday => Some(Subject::GitCalls),
            Preset::Any => None,
        };
        let named = (!self.patterns.is_empty()).then(|| Subject::Patterns(self.patterns.clone()));
        git.into_iter().chain(named).collect()
    }

    /// It fails if the preset has to be judged by effect, and real git cannot be run in a sandbox.
    pub(crate) fn for_oracles(&self) -> Result<shellgate_oracles::Rule> {
        let git = match self.preset {
            Preset::Never => shellgate_oracles::Rule::default(),
            Preset::Any => shellgate_oracles::Rule::open(),
            Preset::ReadOnly => shellgate_oracles::Rule::keeping(Promise::ChangesNothing)?,
            Preset::Everyday => shellgate_oracles::Rule::keeping(Promise::LosesNothing)?,
        };
        Ok(git.forbidding(&self.patterns))
    }
}
