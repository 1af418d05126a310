//! The command line.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::{env, io};

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Deserialize;
use shellgate::{Files, Policy, Shell};

use crate::hosts::{self, Host};
use crate::{in_force, message, places, watchdog};

/// Stops a coding agent's bash and PowerShell commands from running git.
///
/// Start with `shellgate install`, and check the result with `shellgate doctor`. The rule is then
/// "never run git". Put another in ~/.config/shellgate/policy.toml, for git or any other program.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

impl Command {
    /// The command that this process was started with. Misuse ends the process.
    pub(crate) fn given() -> Self {
        let words: Vec<OsString> = env::args_os().skip(1).collect();
        Self::usual_hook(&words).unwrap_or_else(|| match Arguments::try_parse() {
            Ok(arguments) => arguments.command,
            Err(error) => {
                // The complaint may meet a full pipe.
                if words.first().is_some_and(|it| it == "hook") {
                    _ = watchdog::start();
                }
                error.exit()
            }
        })
    }

    /// The forms that `install` writes. Building the full parser takes longer than deciding.
    fn usual_hook(words: &[OsString]) -> Option<Self> {
        let words: Option<Vec<&str>> = words.iter().map(|word| word.to_str()).collect();
        let words = words?;
        let (agent, rest) = match words.as_slice() {
            ["hook", "--agent", agent, rest @ ..] => {
                (Some(hosts::named(agent)?.names().id.to_owned()), rest)
            }
            ["hook", rest @ ..] => (None, rest),
            [] if hosts::drops_arguments() && !io::stdin().is_terminal() => {
                return Some(Self::Hook(HookOptions {
                    agent: None,
                    rule: in_force::dropped_rule(),
                }));
            }
            _ => return None,
        };
        let policy = match rest {
            [] => None,
            ["--policy", policy] if !policy.starts_with('-') => Some((*policy).to_owned()),
            _ => return None,
        };
        Some(Self::Hook(HookOptions {
            agent,
            rule: Rule { policy },
        }))
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Answer a tool call from the agent, read from standard input
    ///
    /// Exits 0 in silence to leave the decision to the agent, and 2 to block the command.
    Hook(HookOptions),
    /// Show the verdict on a command, and the text that decided it
    ///
    /// The command is only read, never run. Exits 0 if it passes, 1 if it is denied or the user
    /// would be asked, and 2 for misuse or bad input.
    Check(CheckOptions),
    /// List the shapes in which a command may mention or call git
    Shapes(ShapesOptions),
    /// Show what the policy would have stopped in past sessions
    ///
    /// The commands are only read, never run. Exits 0 whatever the verdicts are, and 2 for misuse,
    /// a broken policy or a log that cannot be used.
    Replay(ReplayOptions),
    /// Add a pattern to `allow` in your policy, and show what then passes
    ///
    /// The rest of the file is kept. Exits 2 and changes nothing if the pattern or the file is bad.
    Allow(AllowOptions),
    /// Start a command or an agent behind the backstop, which judges the git that programs start
    ///
    /// Exits as the command does, with 127 if it is missing, and with 2 for a broken policy.
    Run(RunOptions),
    /// Add the hook and the backstop to the agent's settings, by default to yours for all projects
    ///
    /// The rest of the file is kept, and an earlier shellgate hook in it is replaced. The hook names
    /// this binary by its path, so install again if you move it. With --project it names no path of
    /// this machine, if this binary is the one on PATH and the policy lies in the project.
    Install(InstallOptions),
    /// Remove both from the agent's settings, by default from yours for all projects
    Uninstall(UninstallOptions),
    /// Try the installed hook and backstop, and show the policy in force in this folder
    ///
    /// Exits 0 if a session that starts here is protected, and 1 if not or if something is broken.
    Doctor(DoctorOptions),
    /// Show the latest commands that were denied, refused or asked about, and what would allow them
    Log(LogOptions),
    /// Print the script with which a shell completes shellgate's commands and options
    Completions {
        /// The shell that will load the script
        shell: clap_complete::Shell,
    },
    /// Print the man page, in roff
    ///
    /// To read it with `man shellgate`, save it as ~/.local/share/man/man1/shellgate.1.
    Manual,
}

#[derive(Args, Clone, Default)]
pub(crate) struct Rule {
    /// A preset (never, read-only, everyday, any) or a policy file, in place of the usual policy
    #[arg(long, value_name = "PRESET|FILE")]
    pub(crate) policy: Option<String>,
}

impl Rule {
    pub(crate) fn preset(&self) -> Option<&str> {
        // Among no files, only a preset loads.
        let loads = |choice: &&str| Policy::load(Some(choice), &BTreeMap::new()).is_ok();
        self.policy.as_deref().filter(loads)
    }

    /// The same choice in a form that means the same in any folder.
    pub(crate) fn lasting(&self) -> io::Result<Self> {
        let lasting = |choice: &str| {
            if self.preset().is_some() {
                return Ok(choice.to_owned());
            }
            let path = match places::in_home(choice) {
                Some(rest) => places::home()?.join(rest),
                None => std::path::absolute(choice)?,
            };
            places::utf8("the policy", &path).map(str::to_owned)
        };
        let policy = self.policy.as_deref().map(lasting).transpose()?;
        Ok(Self { policy })
    }

    /// The policy in force among `files`. An error is safe to print.
    pub(crate) fn load(&self, files: &dyn Files) -> io::Result<Policy> {
        // A relative path is the user's, so it starts where this process does.
        let file = self
            .policy
            .as_ref()
            .filter(|it| Path::new(it).is_file() && it.contains(['.', '/', '\\']));
        let file = file.map(std::path::absolute).transpose()?;
        let file = file.as_deref().map(|it| places::utf8("the policy", it));
        Policy::load(file.transpose()?.or(self.policy.as_deref()), files).map_err(|error| {
            io::Error::other(format!(
                "the policy is broken: {}",
                message::escape(&error.to_string())
            ))
        })
    }
}

#[derive(Args)]
pub(crate) struct CheckOptions {
    /// The shell that would run the command
    #[arg(long, value_enum, default_value_t)]
    pub(crate) shell: ShellName,
    #[command(flatten)]
    pub(crate) rule: Rule,
    /// Print the verdict as one line of JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Read {"shell","command"} lines from standard input, and print one JSON verdict for each
    #[arg(long, conflicts_with_all = ["command", "shell"])]
    pub(crate) batch: bool,
    /// The command, as one argument [default: standard input]
    pub(crate) command: Option<String>,
}

#[derive(Args)]
pub(crate) struct ShapesOptions {
    #[command(flatten)]
    pub(crate) rule: Rule,
    /// Print one line of JSON for each shape
    #[arg(long)]
    pub(crate) json: bool,
    /// Show only the shapes for this call, such as `git push`
    pub(crate) words: Vec<String>,
}

#[derive(Args)]
pub(crate) struct ReplayOptions {
    #[command(flatten)]
    pub(crate) rule: Rule,
    /// Print the whole report as one line of JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) agents: Agents,

    /// Session logs of any agent, or folders of them [default: the agent's for this project]
    #[arg(value_name = "LOG")]
    pub(crate) logs: Vec<PathBuf>,
}

#[derive(Args)]
pub(crate) struct AllowOptions {
    #[command(flatten)]
    pub(crate) rule: Rule,
    /// A program, its subcommands and some options, as one argument: 'git push --force-with-lease'
    pub(crate) pattern: String,
}

#[derive(Args)]
pub(crate) struct RunOptions {
    #[command(flatten)]
    pub(crate) rule: Rule,
    /// The program, and then its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    pub(crate) words: Vec<OsString>,
}

#[derive(Args)]
pub(crate) struct HookOptions {
    /// The agent that calls [default: claude, or whichever the payload shows]
    #[arg(long, value_name = "NAME", value_parser = agents(None))]
    pub(crate) agent: Option<String>,
    #[command(flatten)]
    pub(crate) rule: Rule,
}

fn agents(more: Option<&'static str>) -> PossibleValuesParser {
    PossibleValuesParser::new(hosts::ALL.iter().map(|it| it.names().id).chain(more))
}

#[derive(Args)]
pub(crate) struct Agents {
    /// The agent, or all that are found on this machine [default: claude]
    #[arg(long, value_name = "NAME", value_parser = agents(Some("all")))]
    pub(crate) agent: Option<String>,
}

impl Agents {
    pub(crate) fn chosen(&self) -> io::Result<Vec<&'static dyn Host>> {
        let found: Vec<_> = match self.agent.as_deref().map(hosts::named) {
            None => vec![hosts::DEFAULT],
            Some(Some(host)) => vec![host],
            Some(None) => hosts::ALL
                .into_iter()
                .filter(|it| it.is_present())
                .collect(),
        };
        if found.is_empty() {
            return Err(io::Error::other(
                "no agent was found, by its settings or on PATH; name one with --agent",
            ));
        }
        Ok(found)
    }
}

#[derive(Args)]
pub(crate) struct UninstallOptions {
    #[command(flatten)]
    pub(crate) agents: Agents,
    #[command(flatten)]
    pub(crate) target: Target,
}

#[derive(Args)]
pub(crate) struct InstallOptions {
    #[command(flatten)]
    pub(crate) agents: Agents,
    #[command(flatten)]
    pub(crate) target: Target,
    #[command(flatten)]
    pub(crate) rule: Rule,
}

#[derive(Args)]
pub(crate) struct Target {
    #[arg(long, conflicts_with = "local")]
    #[arg(help = format!("Change the file in this folder that a team shares, such as {}", hosts::PROJECT_FILE))]
    pub(crate) project: bool,
    #[arg(long)]
    #[arg(help = format!("Change {} in this folder, which is yours alone", hosts::LOCAL_FILE))]
    pub(crate) local: bool,
    /// Say what would change, and change nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
}

#[derive(Args)]
pub(crate) struct DoctorOptions {
    #[command(flatten)]
    pub(crate) agents: Agents,
    /// The folder that holds the managed settings, in place of the system's
    #[arg(long, value_name = "FOLDER")]
    pub(crate) managed: Option<PathBuf>,
    /// Also start the agent's client here, with a mock in place of its model, and see what it runs
    #[arg(long)]
    pub(crate) live: bool,
}

#[derive(Args)]
pub(crate) struct LogOptions {
    #[command(flatten)]
    pub(crate) rule: Rule,
    /// How many entries to show [default: 20, and all in a summary]
    #[arg(short = 'n', long)]
    pub(crate) count: Option<usize>,
    /// Group the entries by the line that would allow them
    #[arg(long)]
    pub(crate) summary: bool,
    /// Print one line of JSON for each entry or group
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Clone, Copy, Default, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ShellName {
    /// bash, and zsh as well
    #[default]
    #[value(alias = "zsh")]
    #[serde(alias = "zsh")]
    Bash,
    /// PowerShell on any system
    #[value(alias = "pwsh")]
    #[serde(alias = "pwsh")]
    Powershell,
}

impl From<ShellName> for Shell {
    fn from(name: ShellName) -> Self {
        match name {
            ShellName::Bash => Self::Bash,
            ShellName::Powershell => Self::PowerShell,
        }
    }
}
