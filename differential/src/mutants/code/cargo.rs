//! Builds the gate's tests in a working copy.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::working_copy::WorkingCopy;

/// One build serves many mutants, so it pays to make the tests quick.
const SETTINGS: [&str; 3] = [
    "--config=profile.dev.package.shellgate.opt-level=1",
    "--config=profile.dev.debug=false",
    "--config=build.incremental=true",
];

pub(super) enum Compiled {
    Programs(Vec<Program>),
    /// For each error, the places that it points at: a file of the tree, and a byte of it.
    Errors(Vec<Vec<(String, usize)>>),
}

pub(super) struct Program {
    pub(super) path: PathBuf,
    /// If it holds tests, cargo's name for its target.
    pub(super) tests: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Event {
    CompilerArtifact {
        executable: Option<PathBuf>,
        target: Target,
        profile: Profile,
    },
    CompilerMessage {
        message: Diagnostic,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    byte_start: usize,
    expansion: Option<Box<Expansion>>,
}

/// The call of the macro that a span lies in.
#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

/// Fails if no error points at code, as with a full disk or a killed compiler.
pub(super) fn compile(copy: &WorkingCopy) -> Result<Compiled> {
    let output = Command::new("cargo")
        .args(["test", "--package=shellgate", "--tests", "--no-run"])
        .args(["--message-format=json", "--color=never"])
        .args(SETTINGS)
        .current_dir(copy.tree())
        .env("CARGO_TARGET_DIR", copy.folder().join("target"))
        .stdin(copy.share_lock()?)
        .output()
        .context("cannot run cargo")?;
    let (mut programs, mut errors) = (Vec::new(), Vec::new());
    for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter() {
        match message.context("cannot read what cargo prints")? {
            Event::CompilerArtifact {
                executable: Some(path),
                target,
                profile,
            } => programs.push(Program {
                path,
                tests: profile.test.then_some(target.name),
            }),
            Event::CompilerMessage { message }
                if message.level == "error" && !message.spans.is_empty() =>
            {
                errors.push(message.spans.iter().map(Span::place).collect());
            }
            _ => {}
        }
    }
    if output.status.success() {
        return Ok(Compiled::Programs(programs));
    }
    ensure!(
        !errors.is_empty(),
        "cannot build the tests: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(Compiled::Errors(errors))
}

impl Span {
    fn place(&self) -> (String, usize) {
        match &self.expansion {
            Some(call) => call.span.place(),
            None => (self.file_name.clone(), self.byte_start),
        }
    }
}
