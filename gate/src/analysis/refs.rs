//! Reads a repository's branches and settings from its files, where a verdict depends on them.

use encoding_rs::UTF_8;

use super::disk::Disk;
use crate::files::Entry;
use crate::names::Names;
use crate::path::Path;
use crate::rules::packs::Pack;
use crate::text::Hole;

/// Enough for a million refs.
const MAX_BYTES: usize = 1 << 26;
const MAX_NAMES: usize = 1 << 16;

/// How many files of settings are read, which may include one another.
const MAX_FILES: usize = 16;

/// A line of the settings. The key has its section, but no subsection, and is in lower case.
pub(super) struct Setting {
    pub(super) key: String,
    pub(super) subsection: String,
    pub(super) value: String,
}

impl Setting {
    /// Whether a list of `KEY=VALUE` has it.
    pub(super) fn is_among(&self, settings: Names) -> bool {
        settings.contains(&format!("{}={}", self.key, self.value.to_lowercase()))
    }
}

pub(super) struct Refs<'a> {
    disk: &'a Disk<'a>,
    pack: &'static Pack,
    /// The folder of this work tree's own files, and that of those which all share.
    own: Path,
    shared: Path,
}

impl<'a> Refs<'a> {
    /// The repository that `folder` lies in.
    pub(super) fn around(disk: &'a Disk<'a>, pack: &'static Pack, folder: &Path) -> Option<Self> {
        let name = pack.paths.repository?;
        let (top, entry) = folder
            .ancestors()
            .find_map(|it| Some((it.clone(), disk.find(&it.join(name))?)))?;
        let own = match entry {
            Entry::Folder(own) => Path::new(own),
            Entry::File(_) => disk.linked_folder(&top, name)?,
        };
        let mut refs = Self {
            disk,
            pack,
            shared: own.clone(),
            own,
        };
        if let Some(shared) = refs.read(&refs.own.join(pack.refs.shared?)) {
            refs.shared = disk.resolver.likeliest(&refs.own, shared.trim());
        }
        Some(refs)
    }

    fn read(&self, path: &Path) -> Option<String> {
        let bytes = self.disk.files.read(path, MAX_BYTES).ok()?;
        Some(UTF_8.decode(&bytes).0.into_owned())
    }

    /// The branch that is checked out, which is empty if none is. `None` if that cannot be told.
    pub(super) fn branch(&self) -> Option<String> {
        let known = &self.pack.refs;
        if self.disk.find(&self.shared.join(known.foreign?)).is_some() {
            return None;
        }
        let head = self.read(&self.own.join(known.head?))?;
        Some(
            head.split_once(known.branches?)
                .map_or("", |it| it.1.trim())
                .to_owned(),
        )
    }

    fn packed(&self) -> String {
        let file = self.pack.refs.packed.map(|it| self.shared.join(it));
        file.and_then(|it| self.read(&it)).unwrap_or_default()
    }

    pub(super) fn has_branch(&self, name: &str) -> bool {
        let full = [self.pack.refs.branches.unwrap_or_default(), name].concat();
        let is_loose = matches!(
            self.disk.find(&self.shared.join(&full)),
            Some(Entry::File(_))
        );
        !name.contains("..") && (is_loose || self.packed().contains(&format!(" {full}\n")))
    }

    /// Whether it is certain that no ref's short name begins like an option, or like a forced refspec.
    pub(super) fn has_only_plain_names(&self) -> bool {
        let known = &self.disk.plain_refs;
        known.get_or(self.own.clone(), |_| self.reads_only_plain_names())
    }

    fn reads_only_plain_names(&self) -> bool {
        let packed = self.packed();
        let is_plain = |name: &str| !name.starts_with(['+', '-']);
        self.branch().is_some_and(|it| is_plain(&it))
            && self.pack.refs.folders.iter().all(|folder| {
                let loose = self.disk.list(self.shared.join(folder), false, MAX_NAMES);
                loose.len() < MAX_NAMES
                    && loose.iter().all(|it| is_plain(it))
                    && packed.split(&format!(" {folder}/")).skip(1).all(is_plain)
            })
    }

    /// Those of the user and of the repository, with all that they include on any condition.
    pub(super) fn settings(&self) -> Vec<Setting> {
        let known = &self.pack.refs;
        let in_variable = |path: &str| {
            let (variable, rest) = path.split_once('/')?;
            Some(self.disk.resolver.folder_in(variable)?.join(rest))
        };
        let mut files: Vec<Path> = known.user_settings.iter().filter_map(in_variable).collect();
        files.extend(
            known
                .settings
                .iter()
                .flat_map(|it| [self.shared.join(it), self.own.join(it)]),
        );
        files.dedup();
        let mut settings = Vec::new();
        for index in 0..MAX_FILES {
            let Some(file) = files.get(index).cloned() else {
                break;
            };
            for setting in parse_settings(&self.read(&file).unwrap_or_default()) {
                if known.including.contains(&setting.key) {
                    let in_home = setting
                        .value
                        .strip_prefix('~')
                        .and_then(|it| in_variable(&format!("HOME{it}")));
                    let beside = || self.disk.resolver.likeliest(&file.parent(), &setting.value);
                    files.push(in_home.unwrap_or_else(beside));
                }
                settings.push(setting);
            }
        }
        settings
    }
}

/// A line without its quotes, its escapes and its comment. No hole can be forged in it.
fn unquoted(line: &str) -> String {
    let (mut text, mut is_quoted) = (String::new(), false);
    let mut characters = line.chars().filter(|it| !Hole::is_marker(*it));
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            '#' | ';' if !is_quoted => break,
            '\\' => text.extend(characters.next()),
            _ => text.push(character),
        }
    }
    text
}

fn parse_settings(text: &str) -> Vec<Setting> {
    let text = text.replace("\\\n", "");
    let (mut settings, mut header) = (Vec::new(), "");
    for line in text.lines().map(str::trim) {
        let line = match line.strip_prefix('[').and_then(|it| it.split_once(']')) {
            Some((inside, rest)) => {
                header = inside;
                rest
            }
            None => line,
        };
        let line = unquoted(line);
        let (section, subsection) = header.split_once([' ', '.']).unwrap_or((header, ""));
        let (key, value) = line.split_once('=').unwrap_or((&line, "true"));
        settings.push(Setting {
            key: format!("{section}.{}", key.trim()).to_lowercase(),
            subsection: subsection.trim().replace('"', ""),
            value: value.trim().to_owned(),
        });
    }
    settings
}
