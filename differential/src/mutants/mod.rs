//! `shellgate-lab mutants`: damage the gate, and see whether its tests notice.

mod code;
mod tables;

use crate::Failure;
use crate::arguments::MutantsOptions;

/// Gives the exit code.
pub(crate) fn run(options: &MutantsOptions) -> Result<u8, Failure> {
    options.code.as_ref().map_or_else(tables::run, code::run)
}
