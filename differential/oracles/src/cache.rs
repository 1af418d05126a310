//! What the real shells did with cases in earlier runs. That depends on no gate and no rule, so it is
//! kept for as long as the sandbox and the programs in it stay the same.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Call, Evidence, Observation, Sandbox, shell_versions};

/// A larger file is begun anew, as all of it is held in memory.
const MOST_BYTES: u64 = 64 << 20;

/// A shell's name, and the calls and direct calls that it made.
type Answer = (String, Vec<Call>, Vec<Call>);

/// A file of answers, which any number of runs may share.
pub struct AnswerCache {
    /// The JSON of each case's answers, by its key.
    earlier: HashMap<u64, Box<str>>,
    file: File,
}

impl AnswerCache {
    /// The answers in `folder` that such a sandbox gave.
    ///
    /// # Errors
    ///
    /// If the folder cannot be used.
    pub fn open(folder: &Path, sandbox: &Sandbox) -> Result<Self> {
        let setting = (
            env!("ORACLES_BUILD"),
            shell_versions().ok(),
            &sandbox.stubs,
            // It changes when a program is installed, replaced or removed.
            fs::metadata("/usr/bin")?.modified()?,
        );
        let name = xxh3_64(format!("{setting:?}").as_bytes());
        let path = folder.join(format!("{name:016x}"));
        let open = || {
            fs::create_dir_all(folder)?;
            let mut file = (File::options().read(true).append(true).create(true)).open(&path)?;
            if file.metadata()?.len() > MOST_BYTES {
                file.set_len(0)?;
            }
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            let text = String::from_utf8_lossy(&bytes);
            let earlier = text.lines().filter_map(split).collect();
            anyhow::Ok(Self { earlier, file })
        };
        open().with_context(|| format!("cannot use {}", path.display()))
    }

    pub(crate) fn get_or_run(
        &self,
        key: u64,
        run: impl FnOnce() -> Result<Vec<Evidence>>,
    ) -> Result<Vec<Evidence>> {
        // A line that a killed run left unfinished is only an answer less.
        let kept = self.earlier.get(&key);
        if let Some(answers) = kept.and_then(|it| serde_json::from_str::<Vec<Answer>>(it).ok()) {
            return Ok(answers.into_iter().map(evidence).collect());
        }
        let all = run()?;
        // A timeout may have been the machine's fault.
        if all.iter().all(|it| it.observation != Observation::Abstains) {
            let answers = all
                .iter()
                .map(|it| (&it.oracle, &it.calls, &it.direct_calls));
            let json = serde_json::to_string(&answers.collect::<Vec<_>>())?;
            let written = (&self.file).write_all(format!("{key:016x} {json}\n").as_bytes());
            written.context("cannot keep an oracle's answer")?;
        }
        Ok(all)
    }
}

fn split(line: &str) -> Option<(u64, Box<str>)> {
    let (key, json) = line.split_once(' ')?;
    Some((u64::from_str_radix(key, 16).ok()?, json.into()))
}

fn evidence((oracle, calls, direct_calls): Answer) -> Evidence {
    Evidence::recorded(oracle, calls, direct_calls)
}
