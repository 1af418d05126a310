//! A hook to be measured. No shell starts it, as that would be most of its time.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Path};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use shellgate_cases::Case;
use shellgate_lab::gates::Answer;
use shellgate_lab::host::Host;

use crate::plugin;

/// A child inherits its parent's peak, so a small program must be the one to start the hook.
const GNU_TIME: &str = "/usr/bin/time";

pub(crate) struct Hook {
    pub(crate) name: String,
    words: Vec<OsString>,
    host: Host,
}

impl Hook {
    pub(crate) fn new(command_line: &str) -> Result<Self> {
        let words = match command_line.strip_prefix("plugin:") {
            Some(folder) => Some(plugin::hook_words(folder.as_ref())?),
            None => shlex::split(command_line).filter(|it| !it.is_empty()),
        };
        let words = words.with_context(|| format!("`{command_line}` is not a command line"))?;
        // It runs in another folder, where these paths would lead nowhere.
        let anchored = |word: String| match Path::new(&word) {
            path if path.is_file() => path::absolute(path).map(OsString::from),
            _ => Ok(word.into()),
        };
        Ok(Self {
            name: command_line.to_owned(),
            words: words.into_iter().map(anchored).collect::<Result<_, _>>()?,
            host: Host::new(&BTreeMap::new())?,
        })
    }

    /// Its answer and its time. A hook that fails has no time worth reporting.
    pub(crate) fn run(&self, case: &Case) -> Result<(Answer, Duration)> {
        let (program, arguments) = self.words.split_first().context("a hook has no program")?;
        let mut hook = Command::new(program);
        hook.args(arguments).current_dir(&self.host.project);
        let (reply, time) = self.host.time(&mut hook, case)?;
        if let Answer::Failed { cause } = reply.answer {
            bail!("`{}` failed: it {cause}: {:?}", self.name, reply.stderr);
        }
        Ok((reply.answer, time))
    }

    /// Its peak resident memory, in KiB.
    pub(crate) fn peak_memory(&self, case: &Case) -> Result<u32> {
        let file = self.host.project.with_file_name("peak");
        let mut meter = Command::new(GNU_TIME);
        meter
            .args(["--quiet", "--format=%M", "--output"])
            .arg(&file);
        meter.args(&self.words).current_dir(&self.host.project);
        self.host.time(&mut meter, case)?;
        Ok(fs::read_to_string(file)?.trim().parse()?)
    }
}
