//! `shellgate-lab mutants`: damage the gate, and see whether its tests notice.

mod tables;

use crate::Failure;
use crate::arguments::MutantsOptions;

/// Gives the exit code.
pub(crate) fn run(_: &MutantsOptions) -> Result<u8, Failure> {
    tables::run()
}
