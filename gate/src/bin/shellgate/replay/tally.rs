//! Counts the calls, and gathers the stopped ones by cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use shellgate::transcripts::Call;
use shellgate::transcripts::json_lines::Line;
use shellgate::{Ground, Verdict};

use super::judge::Judged;

#[derive(Default)]
pub(super) struct Tally {
    pub(super) passed: usize,
    pub(super) asked: usize,
    pub(super) denied: usize,
    /// How many calls were judged in the working folder, for want of their own.
    pub(super) moved: usize,
    pub(super) damaged: Vec<(Line, String)>,
    pub(super) unusable: Vec<(Arc<Path>, String)>,
    groups: BTreeMap<Kind, Vec<Stopped>>,
}

/// What the calls of a group have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kind {
    pub(super) verdict: &'static str,
    pub(super) ground: String,
    pub(super) cause_id: &'static str,
    pub(super) program: Option<String>,
    pub(super) pattern: Option<String>,
    /// Only the wording tells one entry of the policy's lists from another.
    wording: Option<String>,
}

pub(super) struct Stopped {
    pub(super) line: Line,
    pub(super) call: Call,
    pub(super) cause: String,
    /// The script on disk in which the cause lies.
    pub(super) file: Option<String>,
    /// The start of the text that decided, in bytes.
    pub(super) start: usize,
}

impl Tally {
    pub(super) fn add(&mut self, line: Line, call: Call, judged: Judged) {
        self.moved += usize::from(judged.is_moved);
        let (verdict, denial) = match judged.verdict {
            Ok(Verdict::Pass(_)) => return self.passed += 1,
            Ok(Verdict::Ask(denial)) => ("ask", denial),
            Ok(Verdict::Deny(denial)) => ("deny", denial),
            Ok(_) => {
                return self.add_unjudged(
                    line,
                    call,
                    "the verdict is of an unknown kind".to_owned(),
                );
            }
            Err(cause) => return self.add_unjudged(line, call, cause),
        };
        let is_listed = matches!(
            denial.cause_id,
            "denied-call" | "asked-call" | "protected-branch"
        );
        let kind = Kind {
            verdict,
            ground: denial.ground.to_string(),
            cause_id: denial.cause_id,
            program: denial.program,
            wording: is_listed.then(|| denial.cause.clone()),
            pattern: denial.pattern,
        };
        let stopped = Stopped {
            line,
            call,
            cause: denial.cause,
            file: denial.file,
            start: denial.span.map_or(0, |it| it.start),
        };
        self.file(kind, stopped);
    }

    fn add_unjudged(&mut self, line: Line, call: Call, cause: String) {
        let kind = Kind {
            verdict: "deny",
            ground: Ground::Input.to_string(),
            cause_id: "bad-request",
            program: None,
            pattern: None,
            wording: Some(cause.clone()),
        };
        self.file(
            kind,
            Stopped {
                line,
                call,
                cause,
                file: None,
                start: 0,
            },
        );
    }

    fn file(&mut self, kind: Kind, stopped: Stopped) {
        match kind.verdict {
            "ask" => self.asked += 1,
            _ => self.denied += 1,
        }
        self.groups.entry(kind).or_default().push(stopped);
    }

    pub(super) fn stopped(&self) -> usize {
        self.asked + self.denied
    }

    pub(super) fn calls(&self) -> usize {
        self.passed + self.stopped()
    }

    /// The largest first.
    pub(super) fn groups(&self) -> Vec<(&Kind, &[Stopped])> {
        let groups = self.groups.iter();
        let mut groups: Vec<_> = groups
            .map(|(kind, calls)| (kind, calls.as_slice()))
            .collect();
        groups.sort_by_key(|(_, calls)| Reverse(calls.len()));
        groups
    }
}
