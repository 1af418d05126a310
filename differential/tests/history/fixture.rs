//! A repository with a small hook, and runs of the lab on it.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use pulldown_cmark::{Event, Parser, Tag};
use serde_json::{Value, json};
use tempfile::TempDir;

/// What `replay` runs in most tests, as the corpus takes a second for each commit.
const CASES: [&str; 4] = ["git push", "env git push", "nice git push", "eval git push"];

/// Text that would do harm in a terminal or in Markdown.
pub(crate) const HOSTILE: &str = "\x1b[2J`` <img src=x> [a](http://b) \u{202e}```";

/// It holds `repo`, and beside that the reports, a home and all temporary files.
pub(crate) struct Fixture(TempDir);

pub(crate) struct Run {
    code: i32,
    /// Standard output, and then standard error.
    pub(crate) text: String,
}

/// A hook that blocks the word git, except in a command that starts with one of `holes`.
pub(crate) fn hook(holes: &[&str]) -> String {
    let exempt = |word| format!("  *'\"command\":\"{word} '*) exit 0 ;;\n");
    let exemptions = holes.iter().map(exempt).collect::<Vec<_>>().concat();
    format!("read -r payload\ncase $payload in\n{exemptions}  *git*) exit 2 ;;\nesac\n")
}

impl Fixture {
    pub(crate) fn new() -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        for folder in ["repo", "home", "tmp"] {
            fs::create_dir(fixture.path(folder)).unwrap();
        }
        fixture.git(&["init", "--initial-branch=main"]);
        fixture.write_cases(&CASES);
        fixture
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn write_cases(&self, commands: &[&str]) {
        let case = |it| json!({"shell": "bash", "command": it, "runs_git": true}).to_string();
        let lines: Vec<_> = commands.iter().map(case).collect();
        self.write("cases.jsonl", &lines.join("\n"));
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap())
            .env("HOME", self.path("home"))
            .env("TMPDIR", self.path("tmp"));
        command
    }

    pub(crate) fn git(&self, arguments: &[&str]) -> String {
        let mut git = self.command("git");
        git.args(["-C", "repo", "-c", "user.name=test"])
            .args(["-c", "user.email=test@example.com"]);
        let output = git.args(arguments).output().unwrap();
        assert!(output.status.success(), "git {arguments:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Commits these files with all other changes, and returns the commit as reports name it.
    pub(crate) fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        for (name, content) in files {
            self.write(&format!("repo/{name}"), content);
        }
        self.git(&["add", "--all", "--force"]);
        self.git(&["commit", "--message", message]);
        self.git(&["rev-parse", "--short=12", "HEAD"]).trim().into()
    }

    pub(crate) fn commit_hook(&self, message: &str, holes: &[&str]) -> String {
        self.commit(message, &[("hook.sh", &hook(holes))])
    }

    pub(crate) fn history(&self, arguments: &[&str]) -> Command {
        let mut lab = self.command(env!("CARGO_BIN_EXE_shellgate-lab"));
        lab.arg("history").args(arguments);
        lab
    }

    /// An audit of `hook.sh`, or of the hook that `arguments` name, into `out`.
    pub(crate) fn audit(&self, arguments: &[&str]) -> Command {
        let mut lab = self.history(&["--repo", "repo", "--out", "out"]);
        if !arguments.contains(&"--hook") {
            lab.args(["--hook", "sh hook.sh"]);
        }
        lab.args(arguments);
        lab
    }

    pub(crate) fn replay_command(&self, arguments: &[&str]) -> Command {
        self.audit(&[&["--variants=replay", "--cases=cases.jsonl"], arguments].concat())
    }

    pub(crate) fn replay(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.replay_command(arguments))
    }

    pub(crate) fn state(&self, variant: &str) -> Value {
        serde_json::from_str(&self.read(&format!("out/state-{variant}.json"))).unwrap()
    }

    /// For each issue in the variant's report, by number, lines such as `opened at COMMIT`.
    pub(crate) fn lineages(&self, variant: &str) -> Vec<Vec<String>> {
        let report = self.read(&format!("out/findings-{variant}.md"));
        let mut issues: Vec<_> = report.split("\n### Issue ").skip(1).collect();
        issues.sort_unstable();
        let event = |line: &str| {
            let (turn, rest) = line.strip_prefix("- **")?.split_once("** at ")?;
            Some(format!("{turn} at {}", rest.split_once(' ')?.0))
        };
        let lineage = |issue: &&str| issue.lines().filter_map(event).collect();
        issues.iter().map(lineage).collect()
    }

    #[track_caller]
    pub(crate) fn assert_reports(&self, variant: &str, text: &str) {
        let report = self.read(&format!("out/findings-{variant}.md"));
        assert!(report.contains(text), "no `{text}` in:\n{report}");
    }

    /// [`HOSTILE`] must be in the joined report, and there be nothing but text.
    pub(crate) fn assert_report_is_inert(&self) {
        let report = self.read("out/findings-ALL.md");
        assert!(report.contains("<img src=x>") && !report.contains(['\x1b', '\u{202e}']));
        for event in Parser::new(&report) {
            let is_active = matches!(
                event,
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. })
            );
            assert!(!is_active, "{event:?} in:\n{report}");
        }
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!text.contains(['\x1b', '\u{202e}']), "{text:?}");
        Self {
            code: output.status.code().unwrap(),
            text,
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.text.contains(text), "no `{text}` in:\n{}", self.text);
        self
    }
}

/// One issue's lineage, in the form of [`Fixture::lineages`].
pub(crate) fn lineage(events: &[(&str, &str)]) -> Vec<String> {
    let line = |(turn, commit): &(&str, &str)| format!("{turn} at {commit}");
    events.iter().map(line).collect()
}
