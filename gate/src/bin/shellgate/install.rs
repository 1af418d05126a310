//! `shellgate install`: settles which binary and which policy the hook is to name.

use std::collections::BTreeMap;
use std::path::{self, PathBuf};
use std::{env, io};

use shellgate::Policy;

use crate::arguments::{InstallOptions, Rule};
use crate::hosts::HOST;
use crate::machine::Machine;
use crate::places;

pub(crate) fn run(options: &InstallOptions) -> io::Result<u8> {
    let policy = options.rule.policy.as_deref().map(lasting).transpose()?;
    let rule = Rule { policy };
    // A broken policy would block every command.
    rule.load(&Machine::at(None)?)?;
    HOST.install(&options.target, text_of(env::current_exe()?)?, rule.policy)?;
    Ok(0)
}

/// A choice of policy that means the same wherever the hook runs.
fn lasting(choice: &str) -> io::Result<String> {
    // Among no files, only a preset loads.
    if Policy::load(Some(choice), &BTreeMap::new()).is_ok() {
        return Ok(choice.to_owned());
    }
    text_of(match choice.strip_prefix("~/") {
        Some(rest) => places::home()?.join(rest),
        None => path::absolute(choice)?,
    })
}

fn text_of(path: PathBuf) -> io::Result<String> {
    path.into_os_string().into_string().map_err(|path| {
        let path = places::show(path.as_ref());
        io::Error::other(format!("{path} is not UTF-8, so settings cannot name it"))
    })
}
