//! The `shellgate` command.

mod allow;
mod arguments;
mod backstop;
mod batch;
mod check;
mod completions;
mod crashes;
mod doctor;
mod draft;
mod hook;
mod hosts;
mod in_force;
mod install;
mod kept;
mod log;
mod machine;
mod manual;
mod message;
mod mock;
mod path_names;
mod places;
mod real_paths;
mod record;
mod replace;
mod replay;
mod reply;
mod shapes;
mod stack;
mod terminal;
mod watchdog;

use std::io::{self, Write};
use std::process::ExitCode;

use arguments::Command;

/// The exit code for misuse and bad input, and the one on which a host blocks a command.
const FAILURE: u8 = 2;

fn main() -> ExitCode {
    if let Some(program) = backstop::stand_in::name() {
        return ExitCode::from(stack::with_enough(move || backstop::stand_in::run(program)));
    }
    crashes::fail_on_abort();
    ExitCode::from(stack::with_enough(run))
}

fn run() -> u8 {
    let outcome = match Command::given() {
        Command::Hook(options) => Ok(hook::run(&options)),
        Command::Check(options) if options.batch => batch::run(&options.rule),
        Command::Check(options) => check::run(&options),
        Command::Shapes(options) => shapes::run(&options),
        Command::Replay(options) => replay::run(&options),
        Command::Allow(options) => allow::run(&options),
        Command::Install(options) => install::run(&options),
        Command::Uninstall(options) => install::undo(&options),
        Command::Run(options) => backstop::start::run(&options),
        Command::Doctor(options) => doctor::run(&options),
        Command::Log(options) => log::run(&options),
        Command::Completions { shell } => completions::run(shell),
        Command::Manual => manual::run(),
    };
    outcome.unwrap_or_else(|error| {
        // A reader such as `head` that has seen enough needs no complaint.
        if error.kind() != io::ErrorKind::BrokenPipe {
            _ = writeln!(io::stderr(), "shellgate: {error}");
        }
        FAILURE
    })
}
