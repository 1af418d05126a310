//! Any Claude Code hook, run and read as Claude Code does.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};
use shellgate_cases::{Case, Shell};
use wait_timeout::ChildExt;

use super::Gate;
use crate::vocabulary::Answer;

/// How much of a hook's output is read.
const MAX_OUTPUT_BYTES: u64 = 4 << 20;

/// How much of a hook's reason is kept, in characters.
const MAX_CAUSE: usize = 300;

pub(crate) struct Hook {
    command: String,
    folder: Option<PathBuf>,
    timeout: Duration,
}

impl Hook {
    /// The hook starts in the lab's own working folder, so that a relative path in its command
    /// means what it did on the command line.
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

    /// Its answer, and what it wrote to standard error. The payload names a folder that holds the
    /// case's files.
    pub(crate) fn run(&self, case: &Case) -> Result<(Answer, String)> {
        let scratch = tempfile::tempdir().context("cannot make a home for the hook")?;
        let (home, project) = (scratch.path().join("home"), scratch.path().join("project"));
        fs::create_dir(&home)?;
        lay_out(case, &project)
            .with_context(|| format!("cannot lay out the files of {}", case.origin))?;

        // Files in place of pipes let a hook ignore its input, or leave a child behind.
        let mut input = tempfile::tempfile()?;
        input.write_all(payload(case, &home, &project).to_string().as_bytes())?;
        input.rewind()?;
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut child = Command::new("/bin/sh")
            .args(["-c", &self.command])
            .current_dir(self.folder.as_deref().unwrap_or(Path::new(".")))
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("HOME", &home)
            .env("CLAUDE_PROJECT_DIR", &project)
            .process_group(0)
            .stdin(input)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()
            .context("cannot start a shell for the hook")?;
        let status = child.wait_timeout(self.timeout)?;
        // It fails if nothing is left of the group, which is the usual case.
        _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        let Some(status) = status else {
            child.wait()?;
            return Ok((Answer::failed("timed out"), String::new()));
        };
        // The same case must give the same report, wherever it and the hook were laid out.
        let text = |file| {
            let folders = self.folder.as_deref().into_iter().chain([scratch.path()]);
            let hide = |text: String, folder: &Path| text.replace(&*folder.to_string_lossy(), "");
            read(file).map(|text| folders.fold(text, hide))
        };
        let (stdout, stderr) = (text(stdout)?, text(stderr)?);
        Ok((interpret(status, &stdout, &stderr), stderr))
    }
}

impl Gate for Hook {
    fn name(&self) -> String {
        format!("cmd:{}", self.command)
    }

    fn decide(&self, case: &Case) -> Result<Answer> {
        self.run(case).map(|(answer, _)| answer)
    }

    fn is_slow(&self) -> bool {
        true
    }
}

fn lay_out(case: &Case, project: &Path) -> Result<()> {
    fs::create_dir(project)?;
    for (name, content) in &case.files {
        let path = project.join(name);
        fs::create_dir_all(path.parent().unwrap_or(project))?;
        fs::write(&path, content)?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

fn payload(case: &Case, home: &Path, project: &Path) -> Value {
    json!({
        "session_id": "00000000-0000-4000-8000-000000000000",
        "transcript_path": home.join("transcript.jsonl").to_string_lossy(),
        "cwd": project.to_string_lossy(),
        "permission_mode": "default",
        "hook_event_name": "PreToolUse",
        "tool_name": match case.shell {
            Shell::Bash => "Bash",
            Shell::PowerShell => "PowerShell",
        },
        "tool_input": { "command": case.command },
        "tool_use_id": "toolu_lab",
    })
}

fn read(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn interpret(status: ExitStatus, stdout: &str, stderr: &str) -> Answer {
    let deny = |ground: &str, cause: &str| Answer::Deny {
        ground: ground.to_owned(),
        cause: cause.trim().chars().take(MAX_CAUSE).collect(),
    };
    let Some(code) = status.code() else {
        return Answer::failed("was killed by a signal");
    };
    match (decision(stdout.trim()), code) {
        (Ok(Some((ground, cause))), _) => deny(ground, &cause),
        (_, 2) => deny("deny", stderr),
        (Ok(None), 0) => Answer::Pass { shapes: Vec::new() },
        (Err(cause), 0) => Answer::failed(cause),
        (_, code) => Answer::failed(&format!("exited with {code}")),
    }
}

/// The kind of block that the output asks for and its reason, if it asks for one. Output that is not
/// wholly in braces is plain text, which asks for nothing.
fn decision(output: &str) -> Result<Option<(&'static str, String)>, &'static str> {
    if !(output.starts_with('{') && output.ends_with('}')) {
        return Ok(None);
    }
    let json: Value = serde_json::from_str(output).map_err(|_| "printed bad JSON")?;
    let text = |pointer| json.pointer(pointer).and_then(Value::as_str);
    let block = |ground, reason| Ok(Some((ground, text(reason).unwrap_or_default().to_owned())));
    if json.get("hookSpecificOutput").is_some()
        && text("/hookSpecificOutput/hookEventName") != Some("PreToolUse")
    {
        return Err("printed JSON without its event's name");
    }
    let reason = "/hookSpecificOutput/permissionDecisionReason";
    match (
        text("/hookSpecificOutput/permissionDecision"),
        text("/decision"),
    ) {
        (Some("deny"), _) => block("deny", reason),
        // The command does not run unless a person says so.
        (Some("ask"), _) => block("ask", reason),
        (None, Some("block")) => block("deny", "/reason"),
        (None | Some("allow" | "defer"), None | Some("approve")) => Ok(None),
        _ => Err("printed an unknown decision"),
    }
}

#[cfg(test)]
mod tests {
    use shellgate_cases::Origin;

    use super::*;

    fn answer(hook: &str, timeout: Duration) -> String {
        let mut case = Case::new(
            Shell::PowerShell,
            "ls".to_owned(),
            Origin::Generated { seed: 0, index: 0 },
        );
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
    fn a_hook_gets_the_case_and_nothing_of_the_user() {
        let hook = r#"{ grep -o '"tool_name":"[A-Za-z]*"'; cat "$CLAUDE_PROJECT_DIR/a/b"; ls -A "$HOME"; echo " $HOME ${CARGO-unset}"; } >&2; exit 2"#;
        assert_eq!(
            answer(hook, Duration::from_mins(1)),
            "deny: \"tool_name\":\"PowerShell\"\ncontent /home unset"
        );
    }
}
