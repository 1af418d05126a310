//! Files of JSON Lines that the lab keeps for itself, in which any damage is an error.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

/// The records of a file. One that does not exist has none.
///
/// # Errors
///
/// At the first line that is no `T`, with its number.
pub fn read_records<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let reader = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        file => BufReader::new(file.with_context(|| format!("cannot read {}", path.display()))?),
    };
    let lines = reader.split(b'\n').zip(1_usize..);
    lines
        .filter(|(line, _)| !line.as_ref().is_ok_and(|it| content(it).is_empty()))
        .map(|(line, number)| {
            let parse = || anyhow::Ok(serde_json::from_slice(content(&line?))?);
            parse().with_context(|| format!("cannot read {}:{number}", path.display()))
        })
        .collect()
}

/// Joined files have a byte-order mark on later lines too.
fn content(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    line.trim_ascii()
}
