//! `shellgate doctor`: whether a session that starts in this folder is protected. The host finds
//! the hooks, and these modules try them.

mod backstop;
mod probe;
mod report;
mod rule;

use std::io;

use crate::arguments::DoctorOptions;
use crate::hosts::HOST;
use crate::in_force;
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
    HOST.diagnose(&managed, &mut report)?;
    report.finish()
}
