//! The `shellgate-bench` command. It hands commands to hooks as text, and never executes one.

mod backstop;
mod growth;
mod hook;
mod in_process;
mod plugin;
mod processes;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, Parser};
use shellgate_cases::Case;
use shellgate_lab::reading::{Item, read_cases};

/// Measures the gate's time and memory. Use a release build and a quiet machine.
#[derive(Parser)]
enum Command {
    /// Time whole hook processes side by side with /bin/true, and give their peak memory
    Hooks {
        /// The command line of each hook. No shell reads it, and it gets a throw-away home.
        /// `plugin:FOLDER` is the hook of that plugin, started as Claude Code starts it
        #[arg(value_name = "HOOK", required = true)]
        hooks: Vec<String>,
        /// How many of the commands to take, evenly spaced
        #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
        count: u32,
        #[command(flatten)]
        commands: Commands,
    },
    /// Time calls of git with and without the backstop
    Backstop {
        /// The path of a built `shellgate`
        gate: PathBuf,
    },
    /// Time the decision on bash commands beside a bare tree-sitter parse
    Decision(Commands),
    /// Show what ten times the text costs a hook in time and memory
    Growth {
        /// The hook's command line
        hook: String,
    },
}

#[derive(Args)]
struct Commands {
    /// A file of {"shell","command"} lines, or a folder of such files
    #[arg(long, value_name = "PATH", default_value = "corpus")]
    commands: PathBuf,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Hooks {
            hooks,
            count,
            commands,
        } => processes::run(&hooks, &read(&commands.commands)?, count as usize),
        Command::Backstop { gate } => backstop::run(&gate),
        Command::Decision(commands) => in_process::run(&read(&commands.commands)?),
        Command::Growth { hook } => growth::run(&hook),
    }
}

fn read(path: &Path) -> Result<Vec<Case>> {
    let commands: Result<Vec<_>> = read_cases(path).map(Item::into_case).collect();
    let commands = commands?;
    ensure!(!commands.is_empty(), "{} holds no commands", path.display());
    Ok(commands)
}

/// The value below which `percent` of them lie.
fn percentile<T: Ord + Copy + Default>(values: &[T], percent: usize) -> T {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    sorted
        .get(sorted.len() * percent / 100)
        .copied()
        .unwrap_or_default()
}

fn microseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e6
}
