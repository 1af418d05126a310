//! What would let a logged command pass. It is worked out when the log is shown, so that it fits
//! today's policy, and a line is offered only once it has been tried.

use std::collections::HashMap;
use std::io;

use serde_json::{Value, json};
use shellgate::{Denial, Ground, Request, Verdict};

use super::retrial::Setting;
use super::{Entry, Retrial};
use crate::arguments::Rule;
use crate::draft::Draft;
use crate::in_force::{Choice, InForce};
use crate::message::escape;
use crate::record;

/// A command that needs more is no matter for a line or two.
const MAX_PATTERNS: usize = 8;

/// All its text is safe to print.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Remedy {
    /// Lines for a shell, after all of which the command passes.
    Allow(Vec<String>),
    /// What else would help, or why nothing does.
    Advice(String),
    Passes,
}

impl Remedy {
    /// Each with a label.
    pub(super) fn lines(&self) -> Vec<(&'static str, &str)> {
        match self {
            Self::Allow(lines) => lines.iter().map(|it| ("to allow", it.as_str())).collect(),
            Self::Advice(text) => vec![("note", text)],
            Self::Passes => vec![("note", "it passes by now")],
        }
    }

    pub(super) fn add_to(&self, json: &mut Value) {
        let (allow, advice) = match self {
            Self::Allow(lines) => (lines.as_slice(), None),
            Self::Advice(text) => (&[][..], Some(text)),
            Self::Passes => (&[][..], None),
        };
        record::add(json, "allow", json!(allow));
        record::add(json, "advice", json!(advice));
        record::add(json, "passes", json!(*self == Self::Passes));
    }
}

pub(super) struct Remedies<'a> {
    retrial: Retrial<'a>,
    /// What `shellgate allow` changes in the working folder, without `--policy`.
    usual: Option<Choice>,
    /// By shell, command and folder, as an agent often tries again.
    known: HashMap<[Option<String>; 3], Remedy>,
}

impl<'a> Remedies<'a> {
    pub(super) fn new(given: &'a Rule) -> Self {
        Self {
            retrial: Retrial::new(given),
            usual: InForce::here(&Rule::default())
                .ok()
                .map(|(it, _)| it.editable()),
            known: HashMap::new(),
        }
    }

    pub(super) fn of(&mut self, entry: &Entry) -> Remedy {
        let Some(request) = entry.request() else {
            return Remedy::Advice(
                "it was not logged in full, so it cannot be tried again".to_owned(),
            );
        };
        let key = [&entry.shell, &entry.command, &entry.folder].map(Clone::clone);
        let remedy = self
            .known
            .entry(key)
            .or_insert_with(|| match self.retrial.setting(entry) {
                Ok(setting) => find(request, setting, self.usual.as_ref()),
                Err(error) => Remedy::Advice(error.to_string()),
            });
        match remedy {
            // The backstop also minds the caller's variables, which are not logged.
            Remedy::Passes if entry.backstop => {
                Remedy::Advice("as a command of its own it passes by now".to_owned())
            }
            _ => remedy.clone(),
        }
    }
}

fn find(request: Request<'_>, setting: &Setting, usual: Option<&Choice>) -> Remedy {
    let mut lines = Vec::new();
    for (choice, policy) in &setting.policies {
        let verdict = setting.decide(policy, request);
        let patterns = match patterns(verdict, request, setting, choice) {
            Ok(patterns) => patterns,
            Err(advice) => return Remedy::Advice(advice),
        };
        let option = match choice.file() {
            _ if patterns.is_empty() || usual.is_some_and(|it| it.is_same(choice)) => String::new(),
            Some(file) => format!(" --policy {}", quoted(&file.to_string_lossy())),
            None => {
                let patterns: Vec<String> = patterns.iter().map(|it| quoted(it)).collect();
                let patterns = patterns.join(", ");
                return Remedy::Advice(format!(
                    "a policy file in place of {choice} could allow {patterns}"
                ));
            }
        };
        lines.extend(
            patterns
                .iter()
                .map(|it| format!("shellgate allow{option} {}", quoted(it))),
        );
    }
    if lines.is_empty() {
        Remedy::Passes
    } else {
        Remedy::Allow(lines)
    }
}

/// The patterns with which the command passes under one policy. An error is advice.
fn patterns(
    mut verdict: Verdict,
    request: Request<'_>,
    setting: &Setting,
    choice: &Choice,
) -> Result<Vec<String>, String> {
    let mut patterns: Vec<String> = Vec::new();
    loop {
        let (denial, is_asked) = match verdict {
            Verdict::Pass(_) => return Ok(patterns),
            Verdict::Deny(denial) => (denial, false),
            Verdict::Ask(denial) => (denial, true),
            _ => return Err("the verdict is of an unknown kind".to_owned()),
        };
        let is_useful = |it: &String| !patterns.contains(it) && patterns.len() < MAX_PATTERNS;
        let pattern = denial
            .pattern
            .clone()
            .filter(is_useful)
            .ok_or_else(|| advice(&denial, is_asked))?;
        patterns.push(pattern);
        let policy = draft(choice, &patterns).and_then(|it| it.load(&setting.machine));
        verdict = setting.decide(&policy.map_err(|_| advice(&denial, is_asked))?, request);
    }
}

fn draft(choice: &Choice, patterns: &[String]) -> io::Result<Draft> {
    let path = choice.file().or_else(|| Choice::default().file());
    let path = path.ok_or(io::ErrorKind::NotFound)?;
    let mut draft = match choice.rule.preset() {
        Some(preset) => Draft::of_preset(&path, preset),
        None => Draft::read(&path)?,
    };
    patterns
        .iter()
        .try_for_each(|it| draft.allow(it).map(drop))?;
    Ok(draft)
}

/// For a denial that no pattern lifts.
fn advice(denial: &Denial, is_asked: bool) -> String {
    let ground = denial.ground;
    let advice = match (denial.cause_id, &denial.file) {
        _ if ground == Ground::Protected => {
            "no policy allows this, as it protects the rule or the repository"
        }
        ("denied-call", _) => "remove its entry under `deny`, which outranks `allow`",
        ("asked-call", _) => "move its entry from `ask` to `allow`",
        ("protected-branch", _) => "remove the branch from `protect`",
        ("unknown-branch", None) => "the push must name its branch, as long as `protect` lists any",
        (_, Some(file)) => &format!("list {} under `trusted`", escape(file)),
        _ if is_asked => "you are asked about it, and no pattern lets it pass",
        _ if ground == Ground::Input => {
            "no policy allows this; the command must be shorter or simpler"
        }
        _ => &format!("no pattern allows this; with `ask = [\"{ground}\"]` you would be asked"),
    };
    advice.to_owned()
}

/// One word for a shell, always in quotes. A character that a terminal would obey is spelled out.
fn quoted(word: &str) -> String {
    format!("'{}'", escape(word).replace('\'', r"'\''"))
}
