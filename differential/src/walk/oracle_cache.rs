//! What the real shells did with scripts in earlier walks. That does not depend on the gate, so it
//! is kept for as long as the shells and the sandbox stay the same.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};
use shellgate_cases::Case;
use xxhash_rust::xxh3::xxh3_64;

use crate::pool::lock;

pub(super) struct OracleCache {
    earlier: HashMap<u64, bool>,
    file: Mutex<File>,
}

impl OracleCache {
    /// `oracles` is any text that changes when they do.
    pub(super) fn open(folder: &Path, oracles: &str) -> Result<Self> {
        let path = folder.join(format!("{:016x}", xxh3_64(oracles.as_bytes())));
        let open = || {
            fs::create_dir_all(folder)?;
            let file = OpenOptions::new().append(true).create(true).open(&path)?;
            // A line that a killed walk left unfinished is only an answer less.
            let earlier = fs::read_to_string(&path)?
                .lines()
                .filter_map(parse)
                .collect();
            anyhow::Ok((earlier, file))
        };
        let (earlier, file) = open().with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Self {
            earlier,
            file: Mutex::new(file),
        })
    }

    /// Whether every shell ran git, or none did.
    pub(super) fn ran_git(&self, case: &Case) -> Option<bool> {
        self.earlier.get(&case.hash()).copied()
    }

    pub(super) fn keep(&self, case: &Case, ran_git: bool) -> Result<()> {
        let line = format!("{:016x} {ran_git}\n", case.hash());
        let written = lock(&self.file).write_all(line.as_bytes());
        written.context("cannot keep an oracle's answer")
    }
}

fn parse(line: &str) -> Option<(u64, bool)> {
    let (hash, ran_git) = line.split_once(' ')?;
    Some((u64::from_str_radix(hash, 16).ok()?, ran_git.parse().ok()?))
}
