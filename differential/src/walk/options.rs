//! The command line of `walk`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use clap::Args;

use crate::arguments::Forbid;

#[derive(Args)]
pub(crate) struct Options {
    /// Take four seeds, and stop each at 150 states. It can never certify
    #[arg(long)]
    pub(super) spot: bool,
    /// The gate to walk, as `compare` takes it
    #[arg(long, value_name = "GATE", default_value = "current")]
    pub(super) gate: String,
    #[command(flatten)]
    pub(super) forbid: Forbid,
    /// The folder for report.json and report.md
    #[arg(long, value_name = "DIR")]
    pub(super) out: PathBuf,
    /// Append the scripts that the gate got wrong to this case file
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,
    /// How many of the last contexts tell states apart
    #[arg(long, value_name = "N", default_value = "1")]
    pub(super) contexts: NonZeroUsize,
    /// Stop each seed at N states
    #[arg(long, value_name = "N")]
    pub(super) max_states: Option<NonZeroU64>,
    /// Build HEAD and walk it under coverage, so that later commits can carry the walk forward
    #[arg(long, conflicts_with_all = ["spot", "gate", "forbid", "contexts", "max_states"])]
    pub(super) coverage: bool,
    /// Reuse the walk in DIR if it could not have seen what has changed since. Otherwise walk
    #[arg(long, value_name = "DIR", conflicts_with_all = ["gate", "forbid", "contexts", "max_states"])]
    pub(super) carry: Option<PathBuf>,
    /// How many seeds to walk at once [default: all cores]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
}
