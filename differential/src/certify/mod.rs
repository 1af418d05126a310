//! `shellgate-lab certify`: all that a release must pass, and the certificate that says it did.

mod certificate;
mod steps;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, path};

use anyhow::{Context, Result};
use clap::Args;
use shellgate_carry::Tree;
use shellgate_cases::Shell;
use shellgate_oracles::{Oracles, Sandbox};

use crate::report::tell;
use crate::{FINDINGS, Failure, arguments};
use certificate::Certificate;
use steps::Ending;

#[derive(Args)]
pub(crate) struct Options {
    /// The folder for the certificate and its reports
    #[arg(long, value_name = "DIR", default_value = "target/certificate")]
    out: PathBuf,
    /// An earlier walk, to reuse if it could not have seen what has changed [default: the last one in --out]
    #[arg(long, value_name = "DIR")]
    carry: Option<PathBuf>,
}

/// Gives the exit code.
pub(crate) fn run(options: &Options) -> Result<u8, Failure> {
    let (tree, out) = begin(&options.out).map_err(Failure::Misuse)?;
    certify(&tree, &out, options.carry.as_deref()).map_err(Failure::Incomplete)
}

fn begin(out: &Path) -> Result<(Tree, PathBuf)> {
    // Whatever happens next, an earlier certificate must not pass for this run's.
    for name in certificate::FILES {
        match fs::remove_file(out.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            removed => removed.with_context(|| format!("cannot write to {}", out.display()))?,
        }
    }
    let tree = Tree::clean(Path::new("."))?;
    arguments::prepare(out, None)?;
    tree.ensure_unaffected_by(out)?;
    Ok((tree, path::absolute(out)?))
}

fn certify(tree: &Tree, out: &Path, carry: Option<&Path>) -> Result<u8> {
    check_oracles().context("an oracle is missing")?;
    let previous = previous_release(tree)?;
    let carry = carry.map_or_else(|| Ok(out.join(steps::WALK)), path::absolute)?;
    let steps = steps::all(previous.as_deref(), out, &carry);
    for step in &steps {
        tell(&format!("== {}", step.name));
        if step.run(tree.root())? == Ending::Findings {
            tell(&format!(
                "No certificate: the step \"{}\" failed.",
                step.name
            ));
            return Ok(FINDINGS);
        }
    }
    tree.ensure_unchanged()?;
    let certificate = Certificate::new(tree, previous, &steps, out)?;
    certificate.write(out)?;
    tell(&format!(
        "Certified {}. The certificate is in {}.",
        tree.commit(),
        out.display()
    ));
    for caveat in &certificate.caveats {
        tell(caveat);
    }
    Ok(0)
}

/// A comparison makes do with the parsers where there is no sandbox. A certificate does not.
fn check_oracles() -> Result<()> {
    let mut oracles = Oracles::new(Some(&Sandbox::probe()?));
    (Shell::ALL.into_iter()).try_for_each(|shell| oracles.check_controls(shell))
}

/// A tag on HEAD is the release that is being made.
fn previous_release(tree: &Tree) -> Result<Option<String>> {
    // It sorts v1.0.0-rc1 before v1.0.0.
    let setting = ["-c", "versionsort.suffix=-"];
    let list = [
        "tag",
        "--list",
        "v*",
        "--no-column",
        "--sort=-version:refname",
    ];
    let earlier = ["--merged", "HEAD", "--no-contains", "HEAD"];
    let tags = tree.git(&[&setting[..], &list, &earlier].concat())?;
    Ok(tags.lines().next().map(str::to_owned))
}
