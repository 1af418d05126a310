//! Paths on disk, in one form for every system.

use std::fmt;
use std::ops::Deref;

/// The system on which a command would run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Platform {
    /// Linux, or any other system whose disks tell upper from lower case.
    Linux,
    /// macOS, whose disks ignore case by default.
    MacOs,
    /// Windows, whose disks do too.
    Windows,
}

/// An absolute path with `/` between its parts, and without `.` or `..`. Its root is `/`, a
/// drive or `//host/share`. A part that is not known holds the marker of a [hole](crate::text::Hole).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Path(String);

impl Deref for Path {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self)
    }
}

impl From<Path> for String {
    fn from(path: Path) -> Self {
        path.0
    }
}

impl Path {
    /// A path that is in this form already, as that of an [`Entry`](crate::Entry) is.
    pub(crate) fn new(path: impl Into<String>) -> Self {
        Self(path.into())
    }

    /// Where `path` leads from this folder. Links are not followed. A path that a command or a user
    /// wrote goes through the `Resolver`.
    pub(crate) fn join(&self, path: &str) -> Self {
        let mut parts = path.split(['/', '\\']);
        let start = if is_absolute(path) {
            parts.next().unwrap_or_default()
        } else {
            self.trim_end_matches('/')
        };
        let mut joined = String::with_capacity(start.len() + path.len() + 1);
        joined.push_str(start);
        // The root: a share, a drive, or nothing.
        let slashes_in_root = if start.starts_with("//") { 3 } else { 0 };
        let root = start.match_indices('/').nth(slashes_in_root);
        let root = root.map_or(start.len(), |it| it.0);
        parts.for_each(|part| match part {
            "" | "." => {}
            ".." => joined.truncate(joined.rfind('/').unwrap_or(root).max(root)),
            name => joined.extend(["/", name]),
        });
        if joined.len() == root {
            joined.push('/');
        }
        Self(joined)
    }

    pub(crate) fn parent(&self) -> Self {
        self.join("..")
    }

    /// The path and each folder above it.
    pub(crate) fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        let parent = |path: &Self| Some(path.parent()).filter(|it| it != path);
        std::iter::successors(Some(self.clone()), parent)
    }

    /// Whether this is `folder` or lies below it.
    pub(crate) fn is_inside(&self, folder: &str) -> bool {
        is_inside(self, folder)
    }

    /// The same on a disk that may ignore case. Use it where a match denies.
    pub(crate) fn may_be_inside(&self, folder: &str, platform: Platform) -> bool {
        self.below(folder, platform).is_some()
    }

    /// What follows `folder` in this path on such a disk: nothing, or a slash and the rest.
    pub(crate) fn below(&self, folder: &str, platform: Platform) -> Option<&str> {
        let mut rest = self.chars();
        let mut has = |wanted: char| {
            rest.next().is_some_and(|it| {
                it == wanted
                    || (platform != Platform::Linux && it.to_uppercase().eq(wanted.to_uppercase()))
            })
        };
        let has_start = folder.trim_end_matches('/').chars().all(&mut has);
        Some(rest.as_str()).filter(|it| has_start && (it.is_empty() || it.starts_with('/')))
    }
}

pub(crate) fn is_absolute(path: &str) -> bool {
    matches!(
        path.as_bytes(),
        [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]
    )
}

/// The rest of a path that starts in the home folder.
pub(crate) fn in_home(path: &str) -> Option<&str> {
    path.strip_prefix('~')?.strip_prefix(['/', '\\'])
}

pub(crate) fn is_inside(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_tidied_by_the_rules_of_any_system() {
        for (folder, path, expected) in [
            ("/a/b", "../c/./d/", "/a/c/d"),
            ("/a", "/b//c", "/b/c"),
            ("/a", "../../..", "/"),
            ("/", "a", "/a"),
            ("C:/a", r"..\..\b", "C:/b"),
            ("/a", r"D:\b", "D:/b"),
            ("//host/share/a", "../../b", "//host/share/b"),
            ("//host/share/", "..", "//host/share/"),
        ] {
            assert_eq!(&*Path::new(folder).join(path), expected);
        }
        let ancestors = Path::new("/a/b").ancestors().map(String::from);
        assert_eq!(ancestors.collect::<Vec<_>>(), ["/a/b", "/a", "/"]);
    }
}
