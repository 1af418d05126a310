//! Where a written path leads. On Windows that takes in Git Bash's names for drives, paths that lack
//! a drive or a root, shares, and the many spellings of one file's name.

use crate::files::{Files, real_path};
use crate::names::Names;
use crate::path::{Path, Platform, is_absolute};
use crate::source::STAND_IN;

/// The folders that hold one for each drive: in Git Bash, Cygwin and WSL.
const MOUNTS: Names = Names("/ /cygdrive/ /proc/cygdrive/ /mnt/");

/// Git Bash's name for the user's temporary folder, and the variables that tell where that is.
const TEMPORARY: &str = "/tmp";
const TEMPORARY_VARIABLES: Names = Names("TMP TEMP");

/// What may stand before a whole path: PowerShell's provider, and the prefixes of devices.
const PROVIDERS: Names = Names("microsoft.powershell.core/filesystem:: filesystem::");
const DEVICES: Names = Names("//?/ //./ /??/");

/// This machine, whose drives are shares such as `C$`.
const OWN_HOSTS: Names = Names("localhost 127.0.0.1");

/// The streams that are the file or the folder itself, in lower case.
const MAIN_STREAMS: Names = Names("::$data ::$index_allocation :$i30:$index_allocation");

#[derive(Clone, Copy)]
pub(crate) struct Resolver<'a> {
    pub(crate) files: &'a dyn Files,
    pub(crate) platform: Platform,
}

impl<'a> Resolver<'a> {
    /// For a caller that is told no platform. Only Windows has drives and shares.
    pub(crate) fn among(files: &'a dyn Files) -> Self {
        let is_windows = split_root(&files.working_folder().replace('\\', "/")).is_some();
        let platform = if is_windows {
            Platform::Windows
        } else {
            Platform::Linux
        };
        Self { files, platform }
    }

    pub(crate) fn working_folder(self) -> Path {
        self.likeliest(&Path::new("/"), &self.files.working_folder())
    }

    pub(crate) fn folder_in(self, variable: &str) -> Option<Path> {
        Some(self.likeliest(&Path::new("/"), &self.files.folder_in(variable)?))
    }

    pub(crate) fn likeliest(self, folder: &Path, written: &str) -> Path {
        if self.platform != Platform::Windows {
            return folder.join(written);
        }
        let first = self.places(folder, written).into_iter().next();
        first.unwrap_or_else(|| folder.clone())
    }

    /// Each place that `written` may name from any of the folders.
    pub(crate) fn places_from<'f>(
        self,
        folders: impl IntoIterator<Item = &'f Path>,
        written: &str,
    ) -> Vec<Path> {
        let folders = folders.into_iter();
        if self.platform != Platform::Windows {
            let count = if is_absolute(written) { 1 } else { usize::MAX };
            return folders.take(count).map(|it| it.join(written)).collect();
        }
        let mut places: Vec<Path> = folders.flat_map(|it| self.places(it, written)).collect();
        places.dedup();
        places
    }

    fn places(self, folder: &Path, written: &str) -> Vec<Path> {
        let mut places = Vec::new();
        for (start, rest) in self.starts(folder, written) {
            let place = start.join(&rest);
            // A short name such as `GIT~1` tells nothing until it is looked up.
            let mut after_tildes = place.split('~').skip(1);
            let is_short =
                after_tildes.any(|it| it.starts_with(|next: char| next.is_ascii_digit()));
            places.push(if is_short {
                real_path(self.files, &place)
            } else {
                place
            });
            // A named stream has content of its own, and is a part of its file too.
            let (above, last) = rest.rsplit_once('/').unwrap_or((".", &rest));
            let file = last.split_once(':').filter(|it| !it.0.is_empty());
            places.extend(file.map(|it| start.join(above).join(it.0)));
        }
        places
    }

    /// The folders in which a path may start, the likeliest first, each with the rest of the path.
    /// One shell hands paths to another, so no reading is ruled out by the shell.
    pub(crate) fn starts(self, folder: &Path, written: &str) -> Vec<(Path, String)> {
        if self.platform != Platform::Windows || written.starts_with(STAND_IN) {
            return vec![match written.split_once(['/', '\\']) {
                Some((root, rest)) if is_absolute(written) => {
                    (Path::new(format!("{root}/")), rest.to_owned())
                }
                _ => (folder.clone(), written.to_owned()),
            }];
        }
        let path = without_prefixes(&written.replace('\\', "/"));
        let starts = if let Some(whole) = split_root(&path) {
            vec![whole]
        } else if let Some((drive, rest)) = split_drive(&path, ":") {
            // Each drive has a working folder. A mapped one goes by another name once it is entered.
            let is_here =
                folder.is_inside(&drive) || folder.is_inside(&real_path(self.files, &drive));
            vec![(if is_here { folder.clone() } else { drive }, rest)]
        } else if path.starts_with('/') {
            self.rooted(folder, &path)
        } else {
            vec![(folder.clone(), path.as_str())]
        };
        let plain = |(start, rest)| (start, plain_names(rest));
        starts.into_iter().map(plain).collect()
    }

    /// To Windows such a path starts at the top of the present drive, and to Git Bash at a mount.
    fn rooted<'p>(self, folder: &Path, path: &'p str) -> Vec<(Path, &'p str)> {
        let working_folder =
            || split_root(&self.files.working_folder().replace('\\', "/")).map(|it| it.0);
        let root = split_root(folder).map(|it| it.0).or_else(working_folder);
        let root = root.unwrap_or_else(|| Path::new("/"));
        let is_whole_part = |rest: &str| rest.is_empty() || rest.starts_with('/');
        let drive = MOUNTS.iter().find_map(|mount| {
            split_drive(path.strip_prefix(mount)?, "").filter(|it| is_whole_part(it.1))
        });
        let temporary = || {
            let rest = path
                .strip_prefix(TEMPORARY)
                .filter(|it| is_whole_part(it))?;
            let mut folders = TEMPORARY_VARIABLES
                .iter()
                .filter_map(|it| self.files.folder_in(it));
            let folder = folders.next()?.replace('\\', "/");
            let (root, inside) = split_root(&folder)?;
            Some((root.join(inside), rest))
        };
        let mounted = drive.or_else(temporary);
        let top = path.split('/').nth(1).unwrap_or_default();
        let may_be_plain = mounted.is_none() || self.files.find(&root.join(top)).is_some();
        mounted
            .into_iter()
            .chain(may_be_plain.then_some((root, path)))
            .collect()
    }
}

fn strip_any(path: &str, prefixes: Names) -> Option<&str> {
    prefixes.iter().find_map(|prefix| {
        let (start, rest) = path.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then_some(rest)
    })
}

fn without_prefixes(path: &str) -> String {
    let path = strip_any(path, PROVIDERS).unwrap_or(path);
    match strip_any(path, DEVICES) {
        Some(rest) => {
            strip_any(rest, Names("unc/")).map_or_else(|| rest.to_owned(), |it| format!("//{it}"))
        }
        None => path.to_owned(),
    }
}

/// The top of the drive whose letter comes first, and what follows the letter and `mark`.
fn split_drive<'p>(path: &'p str, mark: &str) -> Option<(Path, &'p str)> {
    let letter = path.chars().next().filter(char::is_ascii_alphabetic)?;
    let top = Path::new(format!("{}:/", letter.to_ascii_uppercase()));
    Some((top, path.get(1..)?.strip_prefix(mark)?))
}

/// The top of the drive or the share that a whole path names, and the rest.
fn split_root(path: &str) -> Option<(Path, &str)> {
    let Some(network) = path.strip_prefix("//") else {
        return split_drive(path, ":/");
    };
    let (host, rest) = network.split_once('/')?;
    let (share, rest) = rest.split_once('/').unwrap_or((rest, ""));
    if let Some((drive, "")) = split_drive(share, "$")
        && OWN_HOSTS.contains(&host.to_ascii_lowercase())
    {
        return Some((drive, rest));
    }
    let is_host = host
        .chars()
        .all(|it| it.is_alphanumeric() || "-_.$@".contains(it));
    (is_host && !host.is_empty() && !share.is_empty())
        .then(|| (Path::new(format!("//{host}/{share}/")), rest))
}

/// A relative path whose names have lost what Windows ignores: a main stream, and closing dots and spaces.
fn plain_names(path: &str) -> String {
    let plain = |part| {
        let is_main = |at: &usize| {
            let stream = str::get(part, *at..).unwrap_or_default();
            MAIN_STREAMS.contains(&stream.to_ascii_lowercase())
        };
        let end = part.find(':').filter(is_main).unwrap_or(part.len());
        let name = part.get(..end).unwrap_or(part);
        Some(name.trim_end_matches(['.', ' ']))
            .filter(|it| !it.is_empty())
            .unwrap_or(name)
    };
    let parts = path.split('/').filter(|it| !it.is_empty()).map(plain);
    ["."].into_iter().chain(parts).collect::<Vec<_>>().join("/")
}
