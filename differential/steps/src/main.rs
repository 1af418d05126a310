//! Fails if a required step of CI or of a release is gone, or could be skipped.
//!
//! CI runs this as a step and again as a test, so that neither can be dropped unnoticed.

mod required;
mod scripts;
#[cfg(test)]
mod tests;
mod workflows;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

fn main() -> ExitCode {
    let faults = faults(&read);
    for fault in &faults {
        eprintln!("{fault}");
    }
    if faults.is_empty() {
        println!("Every required step is there, and none can be skipped.");
    }
    ExitCode::from(u8::from(!faults.is_empty()))
}

fn read(path: &str) -> io::Result<String> {
    fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../..")
            .join(path),
    )
}

/// Reads the required workflows, and every script and action that they come to run.
fn faults(read: &dyn Fn(&str) -> io::Result<String>) -> Vec<String> {
    let workflows = required::WORKFLOWS.iter().map(|it| it.path);
    let straight = required::STRAIGHT_SCRIPTS.iter().map(|it| it.path);
    let mut waiting: Vec<String> = workflows.chain(straight).map(str::to_owned).collect();
    let (mut seen, mut faults) = (BTreeSet::new(), Vec::new());
    while let Some(path) = waiting.pop() {
        if !seen.insert(path.clone()) {
            continue;
        }
        let found = match read(&path) {
            Ok(text) => {
                waiting.extend(scripts::named_in(&text));
                waiting.extend(workflows::actions_in(&text));
                match required::WORKFLOWS.iter().find(|it| it.path == path) {
                    Some(workflow) => workflows::faults(workflow, &text),
                    None if path.ends_with(workflows::ACTION) => workflows::action_faults(&text),
                    None => scripts::faults(&path, &text),
                }
            }
            Err(error) => vec![format!("cannot read it: {error}")],
        };
        faults.extend(found.iter().map(|fault| format!("{path}: {fault}")));
    }
    faults
}
