//! The commands that read or change a user's settings and logs, each in a throw-away home.

#![allow(
    clippy::indexing_slicing,
    clippy::unwrap_used,
    reason = "a test fails by panicking"
)]

mod agents;
mod allow;
mod doctor;
mod flaws;
mod in_force;
mod install;
mod kept;
mod layers;
#[cfg(unix)]
mod live;
mod log;
#[cfg(unix)]
mod marketplaces;
mod notes;
mod other_tools;
mod outcomes;
mod remedies;
mod replay;
mod sessions;
mod shapes;
#[cfg(unix)]
mod starts;
// A team's hook is a line for sh.
#[cfg(unix)]
mod team;
mod trials;
mod world;

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use world::{Run, World};

const GATE: &str = env!("CARGO_BIN_EXE_shellgate");
const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";
const LOCAL: &str = "project/.claude/settings.local.json";
const POLICY: &str = "home/.config/shellgate/policy.toml";

impl World {
    /// A `home` and a `project`, under a name that would need quoting in a shell.
    fn new() -> Self {
        Self::named("a b é ", &["home", "project"])
    }

    #[cfg(unix)]
    fn mode(&self, name: &str) -> u32 {
        use std::os::unix::fs::PermissionsExt;

        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = world::at_home(program, self.path("home"));
        command
            .args(arguments)
            .current_dir(self.path("project"))
            .env(world::MANAGED_VARIABLE, self.path("managed"));
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(GATE, arguments))
    }

    /// It must change the settings.
    #[track_caller]
    fn install(&self, options: &[&str]) -> Run {
        let run = self.run(&[&["install"], options].concat());
        run.assert(0, "Changed")
    }

    fn hook(&self, command: &str) -> Run {
        Run::of(self.command(GATE, &["hook"]).stdin(self.payload(command)))
    }

    fn payload(&self, command: &str) -> fs::File {
        let input = json!({ "command": command });
        let call = json!({ "tool_name": "Bash", "tool_input": input, "cwd": self.path("project") });
        holding(&call.to_string())
    }

    fn answer(&self, arguments: &[&str], payload: &str) -> Run {
        Run::of(self.command(GATE, arguments).stdin(holding(payload)))
    }
}

/// A file for standard input.
fn holding(text: &str) -> fs::File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file.rewind().unwrap();
    file
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Settings with one group of hooks.
fn settings(matcher: &str, hooks: &Value) -> String {
    json!({ "hooks": { "PreToolUse": [{ "matcher": matcher, "hooks": hooks }] } }).to_string()
}
