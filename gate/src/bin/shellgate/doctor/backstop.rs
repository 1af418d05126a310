//! Tries the backstop on one call that it must refuse, and one that it must hand on.

use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};

use shellgate::{Policy, Request, Shell, Verdict, backstop, decide};

use super::{Answer, Report, run_hook};
use crate::message::OPENING;

/// Judged in any folder. Should it reach the real program, that knows no such option.
const FORBIDDEN: &str = "config --system --doctor-probe";

const SECONDS: f64 = 10.0;

/// Whether a shell that has read `script` is behind a backstop that works. The session's
/// files lie in the script's folder.
pub(crate) fn try_backstop(
    script: &Path,
    policy: &Policy,
    report: &mut Report,
) -> io::Result<bool> {
    let mut works = true;
    for program in backstop::programs() {
        let ask = |arguments| run(system::call(script, program, arguments)?);
        let forbidden = format!("{program} {FORBIDDEN}");
        if matches!(
            decide(policy, &Request::new(Shell::Bash, &forbidden)),
            Verdict::Pass(_)
        ) {
            // What such a policy denies would do harm, should it reach the real program.
            if system::is_found_first(script, program)? {
                report.ok(&format!("it is the `{program}` that programs find"));
            } else {
                report.problem(&format!("programs find another `{program}` before it"));
                works = false;
            }
        } else if matches!(ask(FORBIDDEN)?, Answer::Deny(_)) {
            report.ok(&format!("it refuses a program's `{program} {FORBIDDEN}`"));
        } else {
            report.problem(&format!("it lets a program run `{program} {FORBIDDEN}`"));
            works = false;
        }
        match ask("--version")? {
            Answer::Deny(reason) | Answer::Failed(reason) => {
                report.warning(&format!("`{program} --version` fails behind it: {reason}"));
            }
            _ => report.ok(&format!("it hands `{program} --version` to the real one")),
        }
    }
    Ok(works)
}

fn run(command: Command) -> io::Result<Answer> {
    run_hook(command, "", SECONDS, None, answer)
}

fn answer(status: ExitStatus, _output: &str, errors: &str) -> Answer {
    let reason = errors.lines().next().unwrap_or_default().to_owned();
    if status.success() {
        Answer::Pass
    } else if reason.starts_with(OPENING) {
        Answer::Deny(reason)
    } else {
        Answer::Failed(reason)
    }
}

#[cfg(unix)]
mod system {
    use super::{Answer, Command, Path, io, run};

    fn shell(script: &Path, line: &str) -> Command {
        let mut shell = Command::new("bash");
        // The inner shell stands for any program that the agent starts.
        shell.args(["-c", r#". "$0" && sh -c "$1" "${0%/*}""#]);
        shell.arg(script).arg(line);
        shell
    }

    #[expect(clippy::unnecessary_wraps, reason = "it can fail on Windows")]
    pub(super) fn call(script: &Path, program: &str, arguments: &str) -> io::Result<Command> {
        Ok(shell(script, &format!("{program} {arguments}")))
    }

    pub(super) fn is_found_first(script: &Path, program: &str) -> io::Result<bool> {
        let line = format!(r#"case $(command -v {program}) in "$0"/*) ;; *) exit 1 ;; esac"#);
        Ok(matches!(run(shell(script, &line))?, Answer::Pass))
    }
}

/// The `bash` on PATH may be missing, or be WSL's. So we put the session's folder on PATH ourselves.
#[cfg(windows)]
mod system {
    use std::path::PathBuf;
    use std::{env, fs};

    use super::{Command, Path, io};
    use crate::backstop::search_path;

    fn folder(script: &Path) -> io::Result<PathBuf> {
        let first = fs::read_dir(script.with_file_name("shellgate").join("backstop"))?.next();
        Ok(first.ok_or(io::ErrorKind::NotFound)??.path())
    }

    pub(super) fn call(script: &Path, program: &str, arguments: &str) -> io::Result<Command> {
        let folders = [folder(script)?].into_iter().chain(search_path());
        let mut command = Command::new(program);
        command.env("PATH", env::join_paths(folders).map_err(io::Error::other)?);
        command.args(arguments.split(' '));
        Ok(command)
    }

    pub(super) fn is_found_first(script: &Path, program: &str) -> io::Result<bool> {
        Ok(folder(script)?.join(format!("{program}.exe")).is_file())
    }
}
