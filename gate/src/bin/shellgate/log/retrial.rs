//! Decides a logged command again, as the hooks in its folder would today.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use shellgate::{Policy, Request, Verdict, decide};

use super::Entry;
use crate::arguments::Rule;
use crate::hosts;
use crate::in_force::{Choice, InForce};
use crate::machine::{Machine, PLATFORM};
use crate::places;

pub(crate) struct Retrial<'a> {
    given: &'a Rule,
    /// By folder. The working folder, as `None`, stands in for one that is gone.
    settings: HashMap<Option<PathBuf>, io::Result<Setting>>,
}

/// A folder, and the policies that a command there must pass.
pub(super) struct Setting {
    pub(super) machine: Machine,
    pub(super) policies: Vec<(Choice, Policy)>,
}

impl Setting {
    fn at(folder: Option<&Path>, given: &Rule) -> io::Result<Self> {
        let (in_force, machine) = match folder {
            Some(folder) => {
                let project = hosts::current().project_of(folder);
                (
                    InForce::in_project(project.to_owned(), given)?,
                    Machine::in_project(project, folder)?,
                )
            }
            None => InForce::here(given)?,
        };
        let load = |choice: Choice| choice.load(&machine).map(|policy| (choice, policy));
        let policies = in_force
            .into_all()
            .into_iter()
            .map(load)
            .collect::<io::Result<_>>()?;
        Ok(Self { machine, policies })
    }

    pub(super) fn decide(&self, policy: &Policy, request: Request<'_>) -> Verdict {
        decide(policy, &request.among(&self.machine).on(PLATFORM))
    }
}

impl<'a> Retrial<'a> {
    pub(crate) fn new(given: &'a Rule) -> Self {
        Self {
            given,
            settings: HashMap::new(),
        }
    }

    /// An error is safe to print.
    pub(super) fn setting(&mut self, entry: &Entry) -> Result<&Setting, &io::Error> {
        let folder = places::recorded_folder(entry.folder.as_deref());
        let known = self.settings.entry(folder.map(Path::to_owned));
        known
            .or_insert_with(|| Setting::at(folder, self.given))
            .as_ref()
    }

    /// `None` if it cannot be decided.
    pub(crate) fn passes(&mut self, entry: &Entry) -> Option<bool> {
        let (request, setting) = (entry.request()?, self.setting(entry).ok()?);
        let mut verdicts = setting
            .policies
            .iter()
            .map(|(_, it)| setting.decide(it, request));
        Some(verdicts.all(|it| matches!(it, Verdict::Pass(_))))
    }
}
