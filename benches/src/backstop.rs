//! What the backstop adds to a call of git, in throw-away repositories.

use std::collections::BTreeMap;
use std::path::{self, Path};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use shellgate_lab::host::Host;

use crate::processes::FLOOR;
use crate::{microseconds, percentile};

const ROUNDS: usize = 1000;
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// One for each way through the backstop.
const CALLS: [(&str, &[&str]); 3] = [
    ("inspection", &["rev-parse", "--git-dir"]),
    ("permitted", &["add", "."]),
    ("another repository", &["-C", "../other", "add", "."]),
];

pub(crate) fn run(gate: &Path) -> Result<()> {
    let project = Host::new(&BTreeMap::new())?;
    let command = |program: &Path, search_path: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&project.project);
        command.env_clear().env("PATH", search_path);
        command.env("HOME", project.project.with_file_name("home"));
        command
    };
    for folder in [".", "../other"] {
        time(command(
            "git".as_ref(),
            SYSTEM_PATH,
            &["init", "-q", folder],
        ))?;
    }
    let words = ["run", "--policy", "everyday", "--", "printenv", "PATH"];
    let output = command(&path::absolute(gate)?, SYSTEM_PATH, &words).output()?;
    let behind = String::from_utf8(output.stdout)?;
    ensure!(behind.contains("backstop"), "the backstop did not start");
    // By their whole paths, since a search makes the standard library start a process more slowly.
    let first_git = |folders: &str| {
        let mut files = folders
            .trim()
            .split(':')
            .map(|it| Path::new(it).join("git"));
        files.find(|it| it.is_file()).unwrap_or_default()
    };

    println!("| call | {FLOOR}, µs | git, µs | behind the backstop, µs | added, × {FLOOR} |");
    println!("|---|--:|--:|--:|--:|");
    for (name, arguments) in CALLS {
        let ways = [
            (FLOOR.into(), SYSTEM_PATH),
            (first_git(SYSTEM_PATH), SYSTEM_PATH),
            (first_git(&behind), behind.trim()),
        ];
        let mut times: [Vec<Duration>; 3] = Default::default();
        for _ in 0..ROUNDS {
            for ((program, search_path), times) in ways.iter().zip(&mut times) {
                times.push(time(command(program, search_path, arguments))?);
            }
        }
        let [floor, bare, behind] = times.map(|it| microseconds(percentile(&it, 50)));
        let added = (behind - bare) / floor;
        println!("| {name} | {floor:.0} | {bare:.0} | {behind:.0} | {added:.2} |");
    }
    Ok(())
}

fn time(mut command: Command) -> Result<Duration> {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).status()?;
    ensure!(status.success(), "{command:?} failed");
    Ok(start.elapsed())
}
