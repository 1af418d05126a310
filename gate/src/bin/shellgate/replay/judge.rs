//! Decides a past call as the hook would today: in its folder, under the policy that holds there.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use shellgate::transcripts::Call;
use shellgate::{Policy, Request, Verdict, decide};

use crate::in_force::Choice;
use crate::machine::{Machine, PLATFORM};
use crate::places;

pub(super) struct Judge<'a> {
    choice: &'a Choice,
    here: (Policy, Machine),
    /// By project and folder, as a project's file or a section of the policy may hold there.
    elsewhere: HashMap<(PathBuf, PathBuf), io::Result<(Policy, Machine)>>,
}

pub(super) struct Judged {
    /// An error is why the hook would block every command in that folder.
    pub(super) verdict: Result<Verdict, String>,
    /// Whether the working folder stood in for one that is gone or not recorded.
    pub(super) is_moved: bool,
}

impl<'a> Judge<'a> {
    pub(super) fn new(choice: &'a Choice, machine: Machine) -> io::Result<Self> {
        Ok(Self {
            choice,
            here: (choice.load(&machine)?, machine),
            elsewhere: HashMap::new(),
        })
    }

    pub(super) fn judge(&mut self, call: &Call) -> Judged {
        let folder = places::recorded_folder(call.folder.as_deref());
        let load = |project: &Path, folder: &Path| {
            let machine = Machine::in_project(project, folder)?;
            Ok((self.choice.rule.load(&machine)?, machine))
        };
        let setting = folder.map_or(Ok(&self.here), |folder| {
            let project = places::recorded_folder(call.project.as_deref()).unwrap_or(folder);
            let known = self
                .elsewhere
                .entry((project.to_owned(), folder.to_owned()));
            known.or_insert_with(|| load(project, folder)).as_ref()
        });
        let verdict = setting.map(|(policy, machine)| {
            let request = Request::new(call.shell, &call.command);
            decide(policy, &request.among(machine).on(PLATFORM))
        });
        Judged {
            verdict: verdict.map_err(ToString::to_string),
            is_moved: folder.is_none(),
        }
    }
}
