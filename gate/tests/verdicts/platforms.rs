//! Runs `corpus/platforms/paths.toml` on a disk in memory that behaves like those of Windows and macOS.

use std::collections::BTreeMap;
use std::io;

use serde::Deserialize;
use shellgate::{Entry, Files, Platform, Policy, Request, Shell, Verdict, decide};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Corpus {
    files: BTreeMap<String, String>,
    /// Other names of folders, as links and short names are.
    links: BTreeMap<String, String>,
    variables: BTreeMap<String, BTreeMap<String, String>>,
    group: Vec<Group>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    platform: String,
    folder: String,
    policy: Option<String>,
    program: Option<String>,
    #[serde(default)]
    variables: BTreeMap<String, String>,
    cases: String,
}

#[derive(Debug)]
struct Machine<'a> {
    files: &'a BTreeMap<String, String>,
    links: &'a BTreeMap<String, String>,
    variables: &'a BTreeMap<String, String>,
    group: &'a Group,
}

/// The start of `path` that is `folder` in any letter case, and the rest.
fn split<'p>(path: &'p str, folder: &str) -> Option<(&'p str, &'p str)> {
    let folder = folder.trim_end_matches('/');
    path.split_at_checked(folder.len()).filter(|(start, rest)| {
        start.eq_ignore_ascii_case(folder) && (rest.is_empty() || rest.starts_with('/'))
    })
}

impl Files for Machine<'_> {
    fn working_folder(&self) -> String {
        self.group.folder.clone()
    }

    fn folder_in(&self, variable: &str) -> Option<String> {
        let own = self.group.variables.get(variable);
        own.or(self.variables.get(variable)).cloned()
    }

    fn find(&self, path: &str) -> Option<Entry> {
        let mut links = self.links.iter();
        let target = links.find_map(|(link, target)| Some([target, split(path, link)?.1].concat()));
        let path = target.as_deref().unwrap_or(path);
        let (real, rest) = self.files.keys().find_map(|file| split(file, path))?;
        let closing = if path.ends_with('/') { "/" } else { "" };
        Some(match rest {
            "" => Entry::File(real.to_owned()),
            _ => Entry::Folder([real, closing].concat()),
        })
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let Some(Entry::File(real)) = self.find(path) else {
            return Err(io::ErrorKind::NotFound.into());
        };
        Ok(self.files.get(&real).unwrap().bytes().take(limit).collect())
    }

    fn list(&self, folder: &str, limit: usize) -> Vec<String> {
        let files = self.files.keys();
        let names = files.filter_map(|file| split(file, folder)?.1.split('/').nth(1));
        let mut names: Vec<String> = names.map(str::to_owned).collect();
        names.dedup();
        names.truncate(limit);
        names
    }

    fn own_program(&self) -> Vec<String> {
        Vec::from_iter(self.group.program.clone())
    }
}

fn verdict(machine: &Machine<'_>, tool: &str, text: &str) -> String {
    let request = match tool {
        "bash" => Request::new(Shell::Bash, text),
        "pwsh" => Request::new(Shell::PowerShell, text),
        "edit" => Request::edit(text),
        other => panic!("unknown tool {other}"),
    };
    let platform = match machine.group.platform.as_str() {
        "windows" => Platform::Windows,
        "macos" => Platform::MacOs,
        other => panic!("unknown platform {other}"),
    };
    let policy = Policy::load(machine.group.policy.as_deref(), machine).unwrap();
    match decide(&policy, &request.among(machine).on(platform)) {
        Verdict::Deny(denial) => denial.ground.to_string(),
        Verdict::Ask(_) => "ask".to_owned(),
        _ => "pass".to_owned(),
    }
}

#[test]
fn paths_lead_where_they_do_on_each_platform() {
    let corpus = include_str!("../../../corpus/platforms/paths.toml");
    let corpus: Corpus = toml::from_str(corpus).unwrap();
    let (mut count, mut wrong) = (0, Vec::new());
    for group in &corpus.group {
        let machine = Machine {
            files: &corpus.files,
            links: &corpus.links,
            variables: corpus.variables.get(&group.platform).unwrap(),
            group,
        };
        for row in group.cases.lines() {
            let (expected, rest) = row.split_once(' ').unwrap();
            let (tool, text) = rest.split_once(' ').unwrap();
            let found = verdict(&machine, tool, text);
            count += 1;
            if found != expected {
                wrong.push(format!("{found}, in {}: {row}", group.folder));
            }
        }
    }
    assert!(count > 0 && wrong.is_empty(), "\n{}", wrong.join("\n"));
}
