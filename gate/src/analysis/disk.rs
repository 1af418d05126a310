//! What one decision has seen of the disk. Each file is read once, and only if it lies in the
//! project or at a path that the command spells.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use encoding_rs::UTF_8;

use crate::budget::{Limit, NODE_COST};
use crate::files::{Entry, Files, real_path};
use crate::path::{Path, Platform};
use crate::program_name::split_path;
use crate::resolver::Resolver;
use crate::rules::hosts::{self, PROJECT_VARIABLE};
use crate::rules::packs::PACKS;
use crate::source::SourceFile;
use crate::text::Text;
use crate::verdict::{Request, Unread};

/// The price of asking the system about one path.
pub(super) const LOOK_COST: usize = 8 * NODE_COST;

/// How much of a file is read.
const MAX_FILE_BYTES: usize = 1 << 20;

/// Why a file, or a part of it, was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Outside,
    Unreadable,
    Long,
    Excerpt,
    Work,
    Nesting,
    Matches,
    Modules,
    Values,
    Walks,
}

impl Gap {
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::Outside => "it lies outside the project, and the command does not spell its path",
            Self::Unreadable => "it cannot be read as a file",
            Self::Long => "it is over 1 MiB long",
            Self::Excerpt => "it is so large that only the parts which lead somewhere were read",
            Self::Work => "the work budget for one file is spent",
            Self::Nesting => "its nesting is too deep",
            Self::Matches => "it stands for over 10,000 paths",
            Self::Modules => "its program has over 128 modules",
            Self::Values => "one of its variables may have over 16 values",
            Self::Walks => "the command runs over 10,000 files",
        }
    }
}

impl From<Limit> for Gap {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Nesting => Self::Nesting,
            Limit::Size | Limit::Work => Self::Work,
        }
    }
}

/// Values that are worked out once for each key.
pub(super) struct Cache<K, V>(RefCell<BTreeMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Ord, V: Clone> Cache<K, V> {
    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.0.borrow().get(key).cloned()
    }

    pub(super) fn set(&self, key: K, value: V) -> V {
        self.0.borrow_mut().insert(key, value.clone());
        value
    }

    pub(super) fn get_or(&self, key: K, make: impl FnOnce(&K) -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let value = make(&key);
            self.set(key, value)
        })
    }

    pub(super) fn len(&self) -> usize {
        self.0.borrow().len()
    }
}

pub(super) struct Disk<'a> {
    pub(super) files: &'a dyn Files,
    pub(super) platform: Platform,
    pub(super) resolver: Resolver<'a>,
    pub(super) working_folder: Path,
    moved: OnceCell<Vec<(Path, &'static str)>>,
    own_program: OnceCell<Vec<Path>>,
    project: OnceCell<Vec<Path>>,
    pub(super) spelled: RefCell<BTreeSet<Path>>,
    pub(super) unread: RefCell<BTreeSet<(String, Gap)>>,
    entries: Cache<Path, Option<Entry>>,
    /// By the folder, and whether only the folders in it are listed.
    listings: Cache<(Path, bool), Rc<[String]>>,
    texts: Cache<Path, (Option<Rc<SourceFile>>, Option<Gap>)>,
    /// Whether the repository in a folder has only refs with plain names.
    pub(super) plain_refs: Cache<Path, bool>,
}

impl<'a> Disk<'a> {
    pub(super) fn new(request: &Request<'a>) -> Self {
        let (files, platform) = (request.files, request.platform);
        let resolver = Resolver { files, platform };
        Self {
            files,
            platform,
            resolver,
            working_folder: resolver.working_folder(),
            moved: OnceCell::new(),
            own_program: OnceCell::new(),
            project: OnceCell::new(),
            spelled: RefCell::default(),
            unread: RefCell::default(),
            entries: Cache::default(),
            listings: Cache::default(),
            texts: Cache::default(),
            plain_refs: Cache::default(),
        }
    }

    pub(super) fn find(&self, path: &Path) -> Option<Entry> {
        self.entries
            .get_or(path.clone(), |path| self.files.find(path))
    }

    pub(super) fn list(&self, real: Path, only_folders: bool, limit: usize) -> Rc<[String]> {
        self.listings.get_or((real, only_folders), |(real, _)| {
            if !only_folders {
                return self.files.list(real, limit).into();
            }
            let names = self.files.list_folders(real, limit);
            // None is a link, which spares a search one look at each.
            for path in names.iter().map(|it| real.join(it)) {
                self.entries
                    .set(path.clone(), Some(Entry::Folder(path.into())));
            }
            names.into()
        })
    }

    /// The folders where the session began and where the command does, each up to the top of the
    /// repository that it lies in.
    pub(super) fn project(&self) -> &[Path] {
        self.project.get_or_init(|| {
            let session = self.resolver.folder_in(PROJECT_VARIABLE);
            let session = session.map(|it| real_path(self.files, &it));
            let is_top = |folder: &Path| {
                let mut names = PACKS.iter().filter_map(|pack| pack.paths.repository);
                names.any(|it| self.find(&folder.join(it)).is_some())
            };
            let folders = session.into_iter().chain([self.working_folder.clone()]);
            folders
                .map(|it| it.ancestors().find(is_top).unwrap_or(it))
                .collect()
        })
    }

    /// Where variables have moved agents' settings, each with the end of its usual path.
    pub(super) fn moved(&self) -> &[(Path, &'static str)] {
        let given = |(variable, usual)| {
            let folder = self.resolver.folder_in(variable)?;
            let real = Some(real_path(self.files, &folder)).filter(|it| *it != folder);
            Some(real.into_iter().chain([folder]).map(move |it| (it, usual)))
        };
        self.moved
            .get_or_init(|| hosts::movers().filter_map(given).flatten().collect())
    }

    pub(super) fn own_program(&self) -> &[Path] {
        self.own_program.get_or_init(|| {
            let paths = self.files.own_program();
            let place = |it: &String| self.resolver.likeliest(&self.working_folder, it);
            paths.iter().map(place).collect()
        })
    }

    /// The folder that a file with this name in `top` links to, as in a linked work tree.
    pub(super) fn linked_folder(&self, top: &Path, name: &str) -> Option<Path> {
        let file = self.find(&top.join(name)).and_then(Entry::into_file)?;
        let link = self.text(&file).0?;
        let written = link.text.lines().next()?.split_once(": ")?.1;
        Some(self.resolver.likeliest(top, written))
    }

    /// Whether the file or folder with this real path may be opened.
    pub(super) fn may_open(&self, path: &Path) -> bool {
        let spelled = self.spelled.borrow();
        path.is_inside(&self.working_folder)
            || self.project().iter().any(|top| path.is_inside(top))
            || path.ancestors().any(|it| spelled.contains(&it))
            || spelled
                .iter()
                .filter_map(|it| self.find(it))
                .any(|it| path.is_inside(&it.into_path()))
    }

    pub(super) fn unread(&self) -> Vec<Unread> {
        let entry = |(path, gap): &(String, Gap)| Unread {
            path: Text::new(path, 0).filled("*").as_str().to_owned(),
            reason: gap.reason().to_owned(),
        };
        self.unread.borrow().iter().map(entry).collect()
    }

    pub(super) fn text(&self, path: &Path) -> (Option<Rc<SourceFile>>, Option<Gap>) {
        self.texts.get_or(path.clone(), |path| self.read(path))
    }

    /// The start of a file as text, unless it is a compiled program or holds nothing.
    fn read(&self, path: &Path) -> (Option<Rc<SourceFile>>, Option<Gap>) {
        // A compiled program seldom has an extension, and its start is enough to tell it.
        let first = if split_path(path).1.contains('.') {
            MAX_FILE_BYTES + 1
        } else {
            1 << 16
        };
        let Ok(mut bytes) = self.files.read(path, first) else {
            return (None, Some(Gap::Unreadable));
        };
        // Windows PowerShell writes UTF-16, which the decoder knows by its byte-order mark.
        let start = UTF_8.decode(bytes.get(..256).unwrap_or(&bytes)).0;
        // A shell tells a compiled program by the same sign.
        if start.lines().next().is_none_or(|line| line.contains('\0')) {
            return (None, None);
        } else if bytes.len() == first {
            bytes = self.files.read(path, MAX_FILE_BYTES + 1).unwrap_or(bytes);
        }
        let is_long = bytes.len() > MAX_FILE_BYTES;
        let text = UTF_8.decode(&bytes).0.into_owned();
        let file = SourceFile {
            path: path.clone(),
            text,
            is_supplied: false,
        };
        (Some(Rc::new(file)), is_long.then_some(Gap::Long))
    }
}
