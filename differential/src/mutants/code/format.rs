//! How records are stored: one on each line, with the version of their format.

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// Stored as the number 1. Any other number is refused on reading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub(super) struct Format;

const VERSION: u32 = 1;

impl From<Format> for u32 {
    fn from(_: Format) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            VERSION => Ok(Self),
            _ => Err(format!("it has format {version}, not {VERSION}")),
        }
    }
}

pub(super) fn line(record: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(record)? + "\n")
}
