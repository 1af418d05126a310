//! The command line of `history`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use regex_lite::{Regex, RegexBuilder};
use strum::IntoEnumIterator;

use super::issue::Confidence;
use super::variant::Variant;
use crate::arguments::Forbid;

const OWN_HOOK: &str = "./shellgate hook";
const OWN_BUILD: &str = r#"CARGO_PROFILE_DEV_DEBUG=false cargo build --quiet --package shellgate --bin shellgate --target-dir "$BUILD_CACHE" && cp "$BUILD_CACHE/debug/shellgate" ."#;
const OWN_SCOPE: &str = "gate";

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// The folder for the state and the reports. Give it again to resume
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Keep this run apart from others, in DIR/NAME
    #[arg(long, value_name = "NAME", value_parser = run_name)]
    pub(super) run_name: Option<String>,
    /// Stop each variant after N more reviews
    #[arg(long, value_name = "N")]
    pub(super) max_commits: Option<NonZeroUsize>,
    /// Review only commits whose message matches, in any letter case
    #[arg(long, value_name = "REGEX", value_parser = pattern)]
    pub(super) grep: Option<Regex>,
    /// Have `replay` run these case files in place of the built-in corpus
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub(super) cases: Vec<PathBuf>,
    /// A file of standing rulings, which dismiss the witnesses that they match
    #[arg(long, value_name = "FILE")]
    pub(super) rulings: Option<PathBuf>,
    /// Do not count a concern that the model upholds with less confidence
    #[arg(long, value_name = "LEVEL", default_value = "medium")]
    pub(super) min_confidence: Confidence,
    #[command(flatten)]
    pub(super) subject: Subject,
    #[command(flatten)]
    pub(super) choice: Choice,
    #[command(flatten)]
    pub(super) inspection: Inspection,
    #[command(flatten)]
    pub(super) model: ModelOptions,
}

#[derive(Args)]
#[command(next_help_heading = "The gate")]
pub(super) struct Subject {
    /// The repository, whose work tree is left alone
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub(super) repo: PathBuf,
    /// The hook, run with `sh -c` in each commit's tree [default: shellgate's]
    #[arg(long, value_name = "COMMAND", value_parser = command)]
    hook: Option<String>,
    /// What builds the hook in that tree [default: nothing, or shellgate's build without --hook]
    #[arg(long, value_name = "COMMAND", value_parser = command)]
    build: Option<String>,
    #[command(flatten)]
    pub(super) forbid: Forbid,
    /// The gate's files, from the top of the tree [default: all, or `gate` without --hook]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    scope: Vec<String>,
    /// How long the hook may take over one command
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=3600))]
    pub(super) timeout: u64,
    /// How many hooks to run at once [default: all cores]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
}

#[derive(Args)]
#[command(next_help_heading = "Variants")]
pub(super) struct Choice {
    /// The variants to run, with commas between them
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Variant::named)]
    variants: Vec<Variant>,
    /// Run every variant
    #[arg(long, conflicts_with = "variants")]
    all: bool,
    /// Run a prompt of your own, as the variant `custom`
    #[arg(long, value_name = "FILE")]
    pub(super) prompt: Option<PathBuf>,
}

#[derive(Args)]
#[group(multiple = false)]
#[command(next_help_heading = "In place of a run")]
pub(super) struct Inspection {
    /// Show the variants
    #[arg(long)]
    pub(super) list: bool,
    /// Show how far the audit is and what it has found, even while it runs
    #[arg(long)]
    pub(super) summary: bool,
    /// Write the reports again from the saved state
    #[arg(long)]
    pub(super) report_only: bool,
}

#[derive(Args)]
#[command(next_help_heading = "The model")]
pub(super) struct ModelOptions {
    /// The Claude Code client
    #[arg(long, value_name = "PROGRAM", default_value = "claude")]
    pub(super) client: PathBuf,
    /// Passed on to the client
    #[arg(long, value_name = "MODEL")]
    pub(super) model: Option<String>,
    /// Passed on to the client
    #[arg(long, value_name = "LEVEL")]
    pub(super) effort: Option<String>,
    /// Show the model the diff alone, without Read, Glob and Grep
    #[arg(long)]
    pub(super) no_tools: bool,
}

impl Subject {
    pub(super) fn hook(&self) -> &str {
        self.hook.as_deref().unwrap_or(OWN_HOOK)
    }

    pub(super) fn build(&self) -> Option<&str> {
        let own = self.hook.is_none().then_some(OWN_BUILD);
        self.build.as_deref().or(own)
    }

    /// Empty for the whole tree.
    pub(super) fn scope(&self) -> Vec<&str> {
        if self.scope.is_empty() && self.hook.is_none() {
            return vec![OWN_SCOPE];
        }
        self.scope.iter().map(String::as_str).collect()
    }
}

impl Choice {
    pub(super) fn variants(&self) -> Vec<Variant> {
        let is_chosen = |variant: &Variant| match variant {
            Variant::Custom if self.prompt.is_some() => true,
            Variant::Custom => self.variants.contains(variant),
            _ => self.all || self.variants.contains(variant),
        };
        Variant::iter().filter(is_chosen).collect()
    }
}

fn run_name(text: &str) -> Result<String, &'static str> {
    let is_plain = |it: char| it.is_alphanumeric() || "-_.".contains(it);
    (text.starts_with(char::is_alphanumeric) && text.chars().all(is_plain))
        .then(|| text.to_owned())
        .ok_or("use letters and digits, and after the first also `-`, `_` and `.`")
}

fn pattern(text: &str) -> Result<Regex, regex_lite::Error> {
    RegexBuilder::new(text)
        .case_insensitive(true)
        .multi_line(true)
        .build()
}

fn command(text: &str) -> Result<String, &'static str> {
    (!text.trim().is_empty())
        .then(|| text.to_owned())
        .ok_or("the command is empty")
}
