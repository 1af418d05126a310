//! Holds the corpus's labels to the real shells, and the parsers to those labels.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use serde::Deserialize;
use shellgate_cases::{Case, Origin, Place, Shell, read_records};
use shellgate_oracles::{Observation, Parsers, Sandbox};

/// These run git under zsh's default options, which Claude Code turns off.
const NEED_ZSH_DEFAULTS: [&str; 3] = ["zsh-globs-001", "zsh-globs-003", "zsh-modifiers-003"];

#[derive(Deserialize)]
struct Line {
    id: String,
    shell: String,
    command: String,
    runs_git: bool,
    #[serde(default)]
    files: BTreeMap<String, String>,
}

#[cfg(test)]
fn corpus() -> Vec<(Line, Case)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus");
    let mut corpus = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|it| it != "jsonl") {
            continue;
        }
        for (line, number) in read_records::<Line>(&path).unwrap().into_iter().zip(1..) {
            let shell: Shell = serde_json::from_value(line.shell.as_str().into()).unwrap();
            let origin = Origin::Written(Place {
                path: path.as_path().into(),
                line: number,
            });
            let mut case = Case::new(shell, line.command.clone(), origin);
            if NEED_ZSH_DEFAULTS.contains(&line.id.as_str()) {
                case.command.insert_str(0, "setopt BARE_GLOB_QUAL EQUALS; ");
            }
            case.files.clone_from(&line.files);
            corpus.push((line, case));
        }
    }
    assert!(!corpus.is_empty());
    corpus
}

#[test]
fn execution_confirms_every_label() {
    let corpus = corpus();
    let sandbox = Sandbox::probe().unwrap();
    let next = AtomicUsize::new(0);
    let work = || {
        let mut session = sandbox.session();
        let mut wrong = Vec::new();
        while let Some((line, case)) = corpus.get(next.fetch_add(1, Ordering::Relaxed)) {
            let oracle = line.shell.replace("powershell", "pwsh");
            let answers = session.run(case.executable().unwrap()).unwrap();
            let evidence = answers.iter().find(|it| it.oracle == oracle).unwrap();
            let expected = if line.runs_git {
                Observation::Git
            } else {
                Observation::NoGit
            };
            if evidence.observation != expected {
                wrong.push(format!("{}: {:?}: {evidence:?}", line.id, line.command));
            }
        }
        wrong
    };
    let wrong = thread::scope(|scope| {
        let workers = [scope.spawn(work), scope.spawn(work)];
        workers.map(|worker| worker.join().unwrap()).concat()
    });
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_parsers_contradict_no_label() {
    let (lines, cases): (Vec<_>, Vec<_>) = corpus().into_iter().unzip();
    let answers = Parsers::new().read(&cases).unwrap();
    let mut wrong = Vec::new();
    for (line, evidence) in lines.iter().zip(answers) {
        let contradiction = if line.runs_git {
            Observation::NoGit
        } else {
            Observation::Git
        };
        if evidence.observation == contradiction {
            wrong.push(format!("{}: {:?}: {evidence:?}", line.id, line.command));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
