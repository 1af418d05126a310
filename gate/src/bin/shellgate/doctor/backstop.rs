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
        let run = |line: String| {
            let mut shell = Command::new("bash");
            // The inner shell stands for any program that the agent starts.
            shell
                .args(["-c", r#". "$0" && sh -c "$1" "${0%/*}""#])
                .arg(script)
                .arg(line);
            run_hook(shell, "", SECONDS, None, answer)
        };
        let ask = |arguments| run(format!("{program} {arguments}"));
        let forbidden = format!("{program} {FORBIDDEN}");
        if matches!(
            decide(policy, &Request::new(Shell::Bash, &forbidden)),
            Verdict::Pass(_)
        ) {
            // What such a policy denies would do harm, should it reach the real program.
            let is_ours =
                format!(r#"case $(command -v {program}) in "$0"/*) ;; *) exit 1 ;; esac"#);
            if matches!(run(is_ours)?, Answer::Pass) {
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
