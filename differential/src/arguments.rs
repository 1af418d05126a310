//! The command line.

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{ArgGroup, Args, Parser, Subcommand};
use shellgate_cases::{Pattern, Shell};

use crate::compare::LANES;
use crate::report::Shard;

/// Compares shell gates against reference parsers and real shells.
///
/// Exits 0 when clean, 1 on findings, 2 on misuse and 3 when incomplete.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Show what a new gate lets through or blocks that an old one did not
    ///
    /// A GATE is `current`, `baseline` (denies the word git anywhere), `rev:REV` (the gate at a git
    /// revision), `bin:PATH` (a built `shellgate`), `cmd:COMMAND` (any Claude Code hook) or
    /// `without:LAUNCHER` (the current gate with one launcher knocked out). Without any input
    /// option, the built-in corpus and 10,000 generated inputs are used.
    Compare(CompareOptions),
    /// Join the reports of all shards into the report of the whole run
    Merge(MergeOptions),
    /// Build every kind of script that an alphabet of contexts can, and check the gate on each
    Walk(crate::walk::Options),
    /// Run all that a release must pass, and write a certificate for HEAD
    Certify(crate::certify::Options),
    /// Damage the gate, and see whether its tests notice
    Mutants(MutantsOptions),
    /// Audit a gate's commits from the first to HEAD, and track each hole through them
    History(crate::history::Options),
    /// Say what this machine lacks for the lab, and how to get it
    Doctor,
}

#[derive(Args)]
pub(crate) struct CompareOptions {
    /// The gate that is in use
    #[arg(long, value_name = "GATE", default_value = "baseline")]
    pub(crate) old: String,
    /// The gate that is to be released
    #[arg(long, value_name = "GATE", default_value = "current")]
    pub(crate) new: String,
    /// The policy of our gates, and the rule unless --forbid states it. A `cmd:` gate has to be given
    /// it in its own command [default: never, or one that denies what --forbid names]
    #[arg(long, value_name = "PRESET|FILE")]
    pub(crate) policy: Option<String>,
    #[command(flatten)]
    pub(crate) forbid: Forbid,
    /// Report any difference between the gates' whole verdict records. No oracle is asked
    #[arg(id = "exact", long = "exact", conflicts_with_all = ["execute", "shard", "save"])]
    pub(crate) is_exact: bool,
    /// With --exact, judge the cases that have no files of their own in this folder, on the disk
    #[arg(long, value_name = "DIR", requires = "exact")]
    pub(crate) folder: Option<PathBuf>,
    /// Case files, or folders of them
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub(crate) cases: Vec<PathBuf>,
    /// Session logs of Claude Code, Codex, Gemini, Copilot, OpenCode, Qwen, pi or Cursor, or folders
    /// of them. They are never executed
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub(crate) logs: Vec<PathBuf>,
    /// Generate N inputs, half for each shell, or N for one as in `bash=500,powershell=900`
    #[arg(long, value_name = "[SHELL=]N", value_delimiter = ',', value_parser = amount)]
    pub(crate) generate: Vec<Amount>,
    /// The seed of the generators
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub(crate) seed: u64,
    /// Execute about N of the inputs that the new gate passes, for each shell or for one
    /// [default: bash=105000,powershell=25000]
    #[arg(long, value_name = "[SHELL=]N", value_delimiter = ',', value_parser = amount)]
    execute: Vec<Amount>,
    /// Take only part K of N, for `merge` to join
    #[arg(long, value_name = "K/N", value_parser = shard)]
    pub(crate) shard: Option<Shard>,
    /// How long an outside gate may take over one input
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=3600))]
    pub(crate) timeout: u64,
    /// How many threads to use [default: all cores]
    #[arg(long, short, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(crate) output: Output,
}

impl CompareOptions {
    pub(crate) fn places_to_execute(&self) -> BTreeMap<Shell, u64> {
        let given = |shell| {
            let mut amounts = self.execute.iter().rev();
            amounts.find(|amount| amount.shell.is_none_or(|it| it == shell))
        };
        let places = [(Shell::Bash, 105_000), (Shell::PowerShell, 25_000)];
        (places.map(|(shell, default)| (shell, given(shell).map_or(default, |it| it.inputs))))
            .into()
    }
}

#[derive(Args)]
pub(crate) struct Forbid {
    /// A call that the rule forbids, in place of any git: a program, subcommands and options, each
    /// with any alternatives, as in `git push --force|-f`. It may be repeated
    #[arg(id = "forbid", long = "forbid", value_name = "PATTERN")]
    pub(crate) patterns: Vec<Pattern>,
}

#[derive(Args)]
pub(crate) struct MergeOptions {
    /// The shards' folders, or their `report.json` files
    #[arg(value_name = "SHARD", required = true)]
    pub(crate) shards: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Args)]
#[command(group(ArgGroup::new("subject").required(true)))]
pub(crate) struct MutantsOptions {
    /// Drop or loosen each shape, launcher and constraint in turn. It takes seconds
    #[arg(id = "tables", long = "tables", group = "subject")]
    _is_tables: bool,
    #[command(flatten)]
    pub(crate) code: Option<CodeOptions>,
}

#[derive(Args)]
#[group(requires = "code")]
pub(crate) struct CodeOptions {
    /// Mutate the gate's code as cargo-mutants lists it. All of it takes hours
    #[arg(id = "code", long = "code", group = "subject", requires = "out")]
    _is_chosen: bool,
    /// The folder for the plan and the results. Give it again to resume
    #[arg(long, value_name = "DIR", required = false)]
    pub(crate) out: PathBuf,
    /// Take only N mutants, drawn by the seed
    #[arg(long, value_name = "N")]
    pub(crate) sample: Option<NonZeroUsize>,
    /// The seed of the mutants' order, and so of the sample
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub(crate) seed: u64,
    /// Take only part K of N
    #[arg(long, value_name = "K/N", value_parser = shard)]
    pub(crate) shard: Option<Shard>,
    /// Take only the mutants that survived the run in DIR
    #[arg(long, value_name = "DIR")]
    pub(crate) survivors: Option<PathBuf>,
    /// Try the first N mutants again, each in a build of its own, and compare results and times
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) recheck: usize,
}

#[derive(Args)]
pub(crate) struct Output {
    /// The folder for report.json, report.md and report.html
    #[arg(long, value_name = "DIR")]
    pub(crate) out: PathBuf,
    /// Append the witnesses of regressions and holes to this case file
    #[arg(long, value_name = "FILE")]
    pub(crate) save: Option<PathBuf>,
    /// Do not mask the passwords, tokens and keys in commands from logs
    #[arg(long)]
    pub(crate) show_secrets: bool,
}

/// A long run must not find out at its end that it has nowhere to write.
pub(crate) fn prepare(out: &Path, save: Option<&Path>) -> anyhow::Result<()> {
    let writable = fs::create_dir_all(out).and_then(|()| tempfile::tempfile_in(out));
    writable.with_context(|| format!("cannot write to {}", out.display()))?;
    save.map_or(Ok(()), crate::save::prepare)
}

/// A number of inputs, for one shell or shared among all.
#[derive(Clone, Copy)]
pub(crate) struct Amount {
    pub(crate) shell: Option<Shell>,
    pub(crate) inputs: u64,
}

fn amount(text: &str) -> Result<Amount, String> {
    let (name, number) = text
        .split_once('=')
        .map_or((None, text), |(name, number)| (Some(name), number));
    let named = |name| {
        Shell::ALL
            .into_iter()
            .find(|shell| shell.to_string() == name)
            .ok_or("the shells are bash and powershell")
    };
    Ok(Amount {
        shell: name.map(named).transpose()?,
        inputs: number
            .parse::<u32>()
            .map_err(|error| error.to_string())?
            .into(),
    })
}

fn shard(text: &str) -> Result<Shard, String> {
    let parts = text
        .split_once('/')
        .and_then(|(number, total)| Some((number.parse().ok()?, total.parse().ok()?)));
    match parts {
        Some((number, total)) if (1..=total).contains(&number) && total <= LANES => {
            Ok(Shard { number, total })
        }
        _ => Err(format!(
            "write K/N, with K from 1 to N and N at most {LANES}"
        )),
    }
}
