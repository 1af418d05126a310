//! Puts a question to the model through `claude -p`.

use std::fs::{self, File};
use std::path::{self, Path};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wait_timeout::ChildExt;

use crate::history::audit::Audit;
use crate::history::options::ModelOptions;
use crate::history::variant::Variant;

const TIME_LIMIT: Duration = Duration::from_mins(30);

/// The audited tree is not trusted, and `-p` would run its hooks and MCP servers unasked.
const CONFINEMENT: [&str; 6] = [
    // No settings file is read, and the tools cannot leave the tree for later commits.
    "--restricted",
    // No CLAUDE.md, skill or plugin is loaded. Unlike `--bare`, this keeps a subscription's login.
    "--safe-mode",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--permission-mode=dontAsk",
    "--no-session-persistence",
];

pub(super) struct Question<'a> {
    /// What the file with the raw answer is named after.
    pub(super) topic: &'a str,
    pub(super) prompt: String,
    pub(super) schema: Value,
}

/// What the client prints. Its `subtype` is of no use, as it says `success` after an HTTP 429.
#[derive(Deserialize)]
struct Envelope {
    is_error: bool,
    api_error_status: Option<u16>,
    result: Option<String>,
    #[serde(default)]
    errors: Vec<String>,
    structured_output: Option<Value>,
}

pub(super) fn ask<T: DeserializeOwned>(
    audit: &Audit<'_>,
    variant: Variant,
    tree: &Path,
    question: &Question<'_>,
) -> Result<T> {
    let options = &audit.options.model;
    // A prompt can be longer than an argument may be, and files cannot fill up as pipes do.
    let scratch = tempfile::tempdir()?;
    let [input, output, errors] = ["input", "output", "errors"].map(|it| scratch.path().join(it));
    fs::write(&input, &question.prompt)?;
    let mut child = command(options, &question.schema)?
        .current_dir(tree)
        .stdin(File::open(&input)?)
        .stdout(File::create(&output)?)
        .stderr(File::create(&errors)?)
        .spawn()
        .with_context(|| format!("cannot run the client {}", options.client.display()))?;
    let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
        child.kill()?;
        child.wait()?;
        bail!(
            "the client gave no answer in {} minutes",
            TIME_LIMIT.as_secs() / 60
        );
    };

    let raw = fs::read(output)?;
    audit.store.keep_answer(variant, question.topic, &raw)?;
    let Ok(envelope) = serde_json::from_slice(&raw) else {
        let errors = fs::read(errors)?;
        let errors = String::from_utf8_lossy(&errors);
        bail!("the client printed no result ({status}): {}", errors.trim());
    };
    serde_json::from_value(unwrap(envelope, status)?).context("the answer does not fit its schema")
}

fn command(options: &ModelOptions, schema: &Value) -> Result<Command> {
    // A relative path would otherwise be looked up in the audited tree.
    let mut command = Command::new(match options.client.components().count() {
        1 => options.client.clone(),
        _ => path::absolute(&options.client)?,
    });
    let tools = if options.no_tools {
        ""
    } else {
        "Read,Glob,Grep"
    };
    command
        .env_remove("GIT_DIR")
        .args(["-p", "--output-format", "json"])
        .args(CONFINEMENT)
        .args(["--tools", tools, "--json-schema", &schema.to_string()])
        .args(options.model.iter().flat_map(|it| ["--model", it]))
        .args(options.effort.iter().flat_map(|it| ["--effort", it]));
    Ok(command)
}

fn unwrap(envelope: Envelope, status: ExitStatus) -> Result<Value> {
    let text = envelope.result.unwrap_or(envelope.errors.join("; "));
    if let Some(http_status) = envelope.api_error_status {
        bail!("the API answered with HTTP {http_status}: {text:.300}");
    }
    if envelope.is_error || !status.success() {
        bail!("the client failed ({status}): {text:.300}");
    }
    // The client counts this as a success, but it says nothing about the commit.
    let answer = envelope.structured_output;
    answer.with_context(|| format!("the model answered only in text: {text:.300}"))
}
