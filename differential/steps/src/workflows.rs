//! How a GitHub workflow could skip a step, or hide that it failed.

use yaml_rust2::{Yaml, YamlLoader};

use crate::required::{Job, SETTABLE, Workflow};
use crate::scripts;

/// Each keeps a workflow from starting on some pushes.
const FILTERS: [&str; 6] = [
    "branches",
    "branches-ignore",
    "paths",
    "paths-ignore",
    "tags",
    "tags-ignore",
];

/// The file that defines an action, in its folder.
pub(crate) const ACTION: &str = "/action.yml";

/// The files of the project's own actions that a workflow uses.
pub(crate) fn actions_in(text: &str) -> impl Iterator<Item = String> {
    let folders = text.lines().filter_map(|line| line.split_once("uses: ./"));
    folders.map(|(_, folder)| format!("{}{ACTION}", folder.trim()))
}

pub(crate) fn action_faults(text: &str) -> Vec<String> {
    check(text, |_| Vec::new())
}

pub(crate) fn faults(required: &Workflow, text: &str) -> Vec<String> {
    check(text, |workflow| missing_parts(required, workflow))
}

fn check(text: &str, own_faults: impl Fn(&Yaml) -> Vec<String>) -> Vec<String> {
    let documents = match YamlLoader::load_from_str(text) {
        Ok(documents) => documents,
        Err(error) => return vec![format!("it is not YAML: {error}")],
    };
    let document = documents.first().unwrap_or(&Yaml::BadValue);
    let mut faults = own_faults(document);
    faults_anywhere(document, &mut faults);
    faults
}

fn missing_parts(required: &Workflow, workflow: &Yaml) -> Vec<String> {
    let mut faults = Vec::new();
    let events = field(workflow, "on");
    if !names(events).contains(&required.event) {
        faults.push(format!("it does not run on `{}`", required.event));
    }
    let filters = names(field(events, required.event))
        .into_iter()
        .filter(|it| FILTERS.contains(it) && required.filter != Some(it));
    faults.extend(filters.map(|filter| format!("`{filter}` keeps it from running")));
    for job in required.jobs {
        let found = job_faults(job, field(field(workflow, "jobs"), job.name));
        faults.extend(
            found
                .iter()
                .map(|fault| format!("the job `{}` {fault}", job.name)),
        );
    }
    faults
}

fn job_faults(required: &Job, job: &Yaml) -> Vec<String> {
    if job.is_badvalue() {
        return vec!["is missing".to_owned()];
    }
    let mut faults = Vec::new();
    let condition = field(job, "if");
    if !condition.is_badvalue()
        && (required.condition.is_none() || condition.as_str() != required.condition)
    {
        faults.push("has a condition".to_owned());
    }
    // A job is skipped along with any job that it needs.
    if names(field(job, "needs")) != required.needs {
        faults.push(format!("must need {:?}", required.needs));
    }
    let steps = field(job, "steps").as_vec().into_iter().flatten();
    let unconditional = steps.filter(|step| field(step, "if").is_badvalue());
    let runs: Vec<&str> = unconditional
        .filter_map(|step| field(step, "run").as_str())
        .collect();
    let missing = required.runs.iter().filter(|it| !runs.contains(it));
    faults.extend(missing.map(|run| format!("does not always run `{run}`")));
    faults
}

fn faults_anywhere(node: &Yaml, faults: &mut Vec<String>) {
    for (key, value) in node.as_hash().into_iter().flatten() {
        match (key.as_str(), value.as_str()) {
            (Some(key @ ("continue-on-error" | "working-directory")), _) => {
                faults.push(format!("it has `{key}`"));
            }
            // Under this name, and no other, the runner stops a pipeline at its first failure.
            (Some("shell"), shell) if shell != Some("bash") => {
                faults.push("it has another shell than `bash`".to_owned());
            }
            (Some("run"), Some(text)) => faults.extend(scripts::loose_faults(text, SETTABLE)),
            (Some("env"), _) => {
                let unknown = names(value).into_iter().filter(|it| !SETTABLE.contains(it));
                faults.extend(
                    unknown.map(|name| {
                        format!("it sets the variable {name}, which could skip a step")
                    }),
                );
            }
            _ => faults_anywhere(value, faults),
        }
    }
    for item in node.as_vec().into_iter().flatten() {
        faults_anywhere(item, faults);
    }
}

/// A missing key gives `BadValue`.
fn field<'a>(node: &'a Yaml, key: &'a str) -> &'a Yaml {
    &node[key]
}

/// A workflow may give names as one word, as a list, or as the keys of a map.
fn names(node: &Yaml) -> Vec<&str> {
    match node {
        Yaml::Hash(map) => map.keys().filter_map(Yaml::as_str).collect(),
        Yaml::Array(list) => list.iter().filter_map(Yaml::as_str).collect(),
        word => word.as_str().into_iter().collect(),
    }
}
