//! What a walk or a certificate holds for, beside its commit.

use anyhow::Result;
use shellgate_carry::{Environment, Tree};

/// This file, from the repository's root.
pub(crate) const SOURCE: &str = file!();

/// The versions of the toolchain and of the shells.
pub(crate) fn of(tree: &Tree) -> Result<Environment> {
    let mut environment = shellgate_carry::toolchain(tree)?;
    environment.extend(shellgate_oracles::shell_versions()?);
    Ok(environment)
}
