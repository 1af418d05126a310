//! Any Claude Code hook, as a command for a shell.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use shellgate_cases::Case;

use super::{Answer, Gate};
use crate::host::{Host, MAX_WRITTEN_BYTES, Reply};

pub(crate) struct Hook {
    command: String,
    /// Where it starts. By default that is the lab's own working folder, so that a relative path in
    /// its command means what it did on the command line.
    folder: Option<PathBuf>,
    timeout: Duration,
}

impl Hook {
    pub(crate) fn new(command: &str, timeout: Duration) -> Self {
        Self {
            command: command.to_owned(),
            folder: None,
            timeout,
        }
    }

    /// The same hook, started in `folder`.
    pub(crate) fn within(self, folder: &Path) -> Self {
        Self {
            folder: Some(folder.to_owned()),
            ..self
        }
    }

    /// The payload names a folder that holds the case's files.
    pub(crate) fn run(&self, case: &Case) -> Result<Reply> {
        let host = Host::new(&case.files);
        let host = host.with_context(|| format!("cannot lay out the files of {}", case.origin))?;
        let mut shell = Command::new("/bin/sh");
        if let Some(folder) = &self.folder {
            shell.current_dir(folder);
        }
        // A stricter limit cannot be raised, and stays. The unit is a block of 512 bytes.
        let limits = format!("ulimit -c 0; ulimit -f {} 2>&-", MAX_WRITTEN_BYTES / 512);
        shell.args(["-c", &format!("{limits}; {}", self.command)]);
        host.ask(&mut shell, case, self.timeout)
    }
}

impl Gate for Hook {
    fn name(&self) -> String {
        format!("cmd:{}", self.command)
    }

    fn decide(&self, case: &Case) -> Result<Answer> {
        self.run(case).map(|reply| reply.answer)
    }

    fn is_slow(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use shellgate_cases::Shell;

    use super::*;

    fn answer(hook: &str, timeout: Duration) -> String {
        let mut case = Case::made_up(Shell::PowerShell, "ls".to_owned());
        case.files.insert("a/b".to_owned(), "content".to_owned());
        match Hook::new(hook, timeout).decide(&case).unwrap() {
            Answer::Pass { .. } => "pass".to_owned(),
            Answer::Deny { ground, cause } => format!("{ground}: {cause}"),
            Answer::Failed { cause } => format!("failed: {cause}"),
        }
    }

    fn says(decision: &str) -> String {
        let fields =
            format!(r#""permissionDecision":"{decision}","permissionDecisionReason":"why""#);
        format!(r#"echo '{{"hookSpecificOutput":{{"hookEventName":"PreToolUse",{fields}}}}}'"#)
    }

    #[test]
    fn a_hook_is_read_as_claude_code_reads_it() {
        for (hook, expected) in [
            ("true".to_owned(), "pass"),
            ("echo why >&2; exit 2".to_owned(), "deny: why"),
            (says("deny"), "deny: why"),
            (says("deny") + "; exit 1", "deny: why"),
            (says("ask"), "ask: why"),
            (says("allow"), "pass"),
            (says("allow") + "; exit 2", "deny: "),
            (
                r#"echo '{"decision":"block","reason":"why"}'"#.to_owned(),
                "deny: why",
            ),
            (format!("echo note; {}", says("deny")), "pass"),
            (says("never"), "failed: printed an unknown decision"),
            (
                says("deny").replace("hookEventName", "event"),
                "failed: printed JSON without its event's name",
            ),
            ("echo '{deny}'".to_owned(), "failed: printed bad JSON"),
            ("exit 101".to_owned(), "failed: exited with 101"),
            ("./no-such-hook".to_owned(), "failed: exited with 127"),
            ("kill -KILL $$".to_owned(), "failed: was killed by a signal"),
        ] {
            assert_eq!(answer(&hook, Duration::from_mins(1)), expected, "{hook}");
        }
    }

    #[test]
    fn a_timeout_is_no_block_even_after_a_denial() {
        assert_eq!(
            answer(&(says("deny") + "; sleep 600"), Duration::from_millis(200)),
            "failed: timed out"
        );
    }

    #[test]
    fn a_hook_cannot_fill_the_disk() {
        for hook in [
            "yes",
            "yes >&2; exit 2",
            r#"yes > "$(mktemp)""#,
            "cd; for n in 1 2 3; do head -c 30000000 /dev/zero > $n; done; sleep 600",
        ] {
            let answer = answer(hook, Duration::from_mins(1));
            assert_eq!(answer, "failed: wrote too much", "{hook}");
        }
        let folder = tempfile::tempdir().unwrap();
        let elsewhere = folder.path().join("log");
        answer(
            &format!("yes > '{}'", elsewhere.display()),
            Duration::from_mins(1),
        );
        assert!((1..=MAX_WRITTEN_BYTES).contains(&elsewhere.metadata().unwrap().len()));
    }

    #[test]
    fn a_hook_gets_the_case_and_nothing_of_the_user() {
        let hook = r#"{ grep -o '"tool_name":"[A-Za-z]*"'; cat "$CLAUDE_PROJECT_DIR/a/b"; ls -A "$HOME"; echo " $HOME ${CARGO-unset}"; } >&2; exit 2"#;
        assert_eq!(
            answer(hook, Duration::from_mins(1)),
            "deny: \"tool_name\":\"PowerShell\"\ncontent /home unset"
        );
    }
}
