//! A repository with a small hook, and runs of the lab on it.

use std::process::Command;

use pulldown_cmark::{Event, Parser, Tag};
use serde_json::json;

use crate::world::{Run, World, assert_holds};

/// What `replay` runs in most tests, as the corpus takes a second for each commit.
const CASES: [&str; 4] = ["git push", "env git push", "nice git push", "eval git push"];

/// Text that would do harm in a terminal or in Markdown.
pub(crate) const HOSTILE: &str = "\x1b[2J`` <img src=x> [a](http://b) \u{202e}```";

/// A hook that blocks the word git, except in a command that starts with one of `holes`.
pub(crate) fn hook(holes: &[&str]) -> String {
    let exempt = |word| format!("  *'\"command\":\"{word} '*) exit 0 ;;\n");
    let exemptions = holes.iter().map(exempt).collect::<Vec<_>>().concat();
    format!("read -r payload\ncase $payload in\n{exemptions}  *git*) exit 2 ;;\nesac\n")
}

impl World {
    /// It holds `repo`, and beside that the reports, a home and all temporary files.
    pub(crate) fn new() -> Self {
        let world = Self::named("history", &["repo", "home", "tmp"]);
        world.git_in_repo(&["init", "--initial-branch=main"]);
        world.write_cases(&CASES);
        world
    }

    pub(crate) fn write_cases(&self, commands: &[&str]) {
        let case = |it| json!({"shell": "bash", "command": it, "runs_git": true}).to_string();
        let lines: Vec<_> = commands.iter().map(case).collect();
        self.write("cases.jsonl", lines.join("\n"));
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = self.isolated(program);
        command.env("TMPDIR", self.path("tmp"));
        command
    }

    pub(crate) fn git_in_repo(&self, arguments: &[&str]) -> String {
        self.git(&[&["-C", "repo"], arguments].concat())
    }

    /// Commits these files with all other changes, and returns the commit as reports name it.
    pub(crate) fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        for (name, content) in files {
            self.write_with_mode(&format!("repo/{name}"), content, 0o755);
        }
        self.git_in_repo(&["add", "--all", "--force"]);
        self.git_in_repo(&["commit", "--message", message]);
        self.git_in_repo(&["rev-parse", "--short=12", "HEAD"])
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
        run(&mut self.replay_command(arguments))
    }

    /// For each issue in the variant's report, by number, its transitions with their commits.
    #[track_caller]
    pub(crate) fn assert_lineages(&self, variant: &str, expected: &[&[(&str, &str)]]) {
        let report = self.read(&format!("out/findings-{variant}.md"));
        let mut issues: Vec<_> = report.split("\n### Issue ").skip(1).collect();
        issues.sort_unstable();
        let lineages = issues
            .iter()
            .map(|it| it.lines().filter_map(event).collect());
        assert_eq!(lineages.collect::<Vec<Vec<_>>>(), expected);
    }

    #[track_caller]
    pub(crate) fn assert_reports(&self, variant: &str, text: &str) {
        assert_holds(&self.read(&format!("out/findings-{variant}.md")), text);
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

/// Nothing that it prints may steer a terminal.
pub(crate) fn run(command: &mut Command) -> Run {
    let run = Run::of(command);
    assert!(!run.text().contains(['\x1b', '\u{202e}']), "{run:?}");
    run
}

fn event(line: &str) -> Option<(&str, &str)> {
    let (transition, rest) = line.strip_prefix("- **")?.split_once("** at ")?;
    Some((transition, rest.split_once(' ')?.0))
}
