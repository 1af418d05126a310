//! `shellgate doctor`: whether a session that starts in this folder is protected. The host finds
//! the hooks, and these modules try them.

mod backstop;
mod live;
mod probe;
mod report;
mod rule;

use std::io;
use std::path::Path;

use crate::arguments::DoctorOptions;
use crate::hosts;
use crate::in_force;
use crate::kept;
pub(crate) use backstop::try_backstop;
pub(crate) use probe::{Answer, run_hook, try_hook};
pub(crate) use report::Report;
pub(crate) use rule::examine_policy;

pub(crate) fn run(options: &DoctorOptions) -> io::Result<u8> {
    let mut report = Report::default();
    let managed = options
        .managed
        .clone()
        .unwrap_or_else(in_force::managed_folder);
    let chosen = options.agents.chosen()?;
    for host in &chosen {
        if chosen.len() > 1 {
            report.heading(&format!("# {}", host.names().agent));
        }
        host.diagnose(&managed, &mut report)?;
        if options.live {
            live::examine(*host, &mut report)?;
        }
    }
    kept::examine(&mut report);
    if options.agents.agent.is_none() {
        name_unprotected(&managed, &mut report)?;
    }
    report.finish()
}

/// Other agents are worth a word, and no failure: the user may not mean to use them here.
fn name_unprotected(managed: &Path, report: &mut Report) -> io::Result<()> {
    let mut others = hosts::ALL
        .into_iter()
        .skip(1)
        .filter(|it| it.is_present())
        .peekable();
    if others.peek().is_some() {
        report.heading("Other agents");
    }
    for host in others {
        let (names, mut own) = (host.names(), Report::default());
        host.diagnose(managed, &mut own)?;
        match own.into_problems().first() {
            Some(problem) => {
                report.warning(&format!("{} is not protected: {problem}", names.agent));
            }
            None => report.ok(&format!(
                "{} has the hook; `shellgate doctor --agent {}` says more",
                names.agent, names.id
            )),
        }
    }
    Ok(())
}
