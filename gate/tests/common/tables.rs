//! Reads the verdict tables. `verdicts/README.md` gives their format.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Platform, Policy, PolicyError, Request, Shell};

/// What the `@` lines set.
#[derive(Clone, Default)]
struct Setting {
    shell: Option<String>,
    platform: Option<String>,
    policy: Option<String>,
    files: BTreeMap<String, String>,
}

pub(crate) struct Row {
    pub(crate) line: usize,
    setting: Setting,
    pub(crate) outcome: String,
    /// With its marks, if it has any.
    pub(crate) marked: String,
    pub(crate) command: String,
    pub(crate) details: Vec<(String, String)>,
}

pub(crate) fn paths() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/verdicts/tables");
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    let paths = entries.into_iter().map(|it| it.unwrap().into_path());
    paths.filter(|it| it.is_file()).collect()
}

pub(crate) fn rows(path: &Path) -> Vec<Row> {
    let (mut usual, mut setting) = (None, Setting::default());
    let mut rows: Vec<Row> = Vec::new();
    for (line, text) in (1..).zip(fs::read_to_string(path).unwrap().lines()) {
        let (head, rest) = first_word(text.trim_start());
        if text.is_empty() {
            let opening = Some(setting).filter(|_| rows.is_empty());
            setting = usual.get_or_insert(opening.unwrap_or_default()).clone();
        } else if text.starts_with(' ') {
            let details = &mut rows.last_mut().unwrap().details;
            details.push((head.to_owned(), expand(rest)));
        } else if let Some(key) = head.strip_prefix('@') {
            setting.set(key, rest);
        } else if head != "#" {
            let marked = expand(rest);
            rows.push(Row {
                line,
                setting: setting.clone(),
                outcome: head.to_owned(),
                command: marked.replace(['«', '»'], ""),
                marked,
                details: Vec::new(),
            });
        }
    }
    assert!(!rows.is_empty(), "{} has no row", path.display());
    rows
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

fn expand(text: &str) -> String {
    let mut pieces = text.split('⟦');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (repeat, rest) = piece.split_once('⟧').unwrap();
        let (count, part) = repeat.split_once('×').unwrap();
        text.extend((1..=count.parse().unwrap()).map(|n: u32| part.replace('№', &n.to_string())));
        text += rest;
    }
    let signs = [('⏎', "\n"), ('␍', "\r"), ('⇥', "\t"), ('␣', " ")];
    (signs.iter()).fold(text, |text, (sign, meaning)| text.replace(*sign, meaning))
}

impl Setting {
    fn set(&mut self, key: &str, value: &str) {
        match key {
            "shell" => self.shell = Some(value.to_owned()),
            "platform" => self.platform = Some(value.to_owned()),
            "policy" => self.policy = Some(value.to_owned()),
            "file" => {
                let (path, content) = first_word(value);
                self.files.insert(expand(path), expand(content));
            }
            _ => panic!("there is no setting @{key}"),
        }
    }
}

impl Row {
    pub(crate) fn policy(&self) -> Result<Policy, PolicyError> {
        let choice = Some(self.setting.policy.as_deref().unwrap_or("never"));
        Policy::load(choice.filter(|it| *it != "usual"), &self.setting.files)
    }

    pub(crate) fn request(&self) -> Request<'_> {
        let request = match self.setting.shell.as_deref() {
            None | Some("bash") => Request::new(Shell::Bash, &self.command),
            Some("powershell") => Request::new(Shell::PowerShell, &self.command),
            Some("edit") => Request::edit(&self.command),
            Some(other) => panic!("there is no shell {other}"),
        };
        let platform = match self.setting.platform.as_deref() {
            None | Some("linux") => Platform::Linux,
            Some("macos") => Platform::MacOs,
            Some("windows") => Platform::Windows,
            Some(other) => panic!("there is no platform {other}"),
        };
        request.among(&self.setting.files).on(platform)
    }
}
