//! Paths as text, which is how the gate knows them.
//!
//! A link or a wildcard can lead to a name that is not UTF-8. The gate needs both the place of that
//! file, which may be protected, and its content. So it gets the name with U+FFFD for the bad
//! bytes, and the file that was meant is remembered.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Debug, Default)]
pub(crate) struct PathNames(Mutex<BTreeMap<PathBuf, PathBuf>>);

impl PathNames {
    /// Text that [`Self::path`] leads back from, with `/` between its parts.
    pub(crate) fn text(&self, path: &Path) -> String {
        let text = match path.to_str() {
            Some(text) => text.replace(MAIN_SEPARATOR, "/"),
            None => return self.text(&self.stand_in(path)),
        };
        // Windows puts this before a real path.
        match (text.strip_prefix("//?/UNC/"), text.strip_prefix("//?/")) {
            (Some(share), _) => format!("//{share}"),
            (_, Some(drive)) => drive.to_owned(),
            _ => text,
        }
    }

    pub(crate) fn path<'a>(&self, text: &'a str) -> Cow<'a, Path> {
        let path = Path::new(text);
        if !text.contains(char::REPLACEMENT_CHARACTER) {
            return path.into();
        }
        let meant = self.meant();
        let real = path.ancestors().find_map(|start| {
            let mut real = meant.get(start)?.clone();
            real.extend(path.strip_prefix(start).ok()?);
            Some(real)
        });
        real.map_or(path.into(), Cow::Owned)
    }

    fn stand_in(&self, path: &Path) -> PathBuf {
        let mut meant = self.meant();
        let (mut real, mut shown) = (PathBuf::new(), PathBuf::new());
        for part in path {
            real.push(part);
            let mut name = part.to_string_lossy().into_owned();
            // Different names can look the same, and one must not hide the other.
            while part.to_str().is_none() {
                let is_taken = fs::symlink_metadata(real.with_file_name(&name)).is_ok();
                let claim = || real.clone();
                if !is_taken && *meant.entry(shown.join(&name)).or_insert_with(claim) == real {
                    break;
                }
                name = name.replacen(char::REPLACEMENT_CHARACTER, "\u{fffd}\u{fffd}", 1);
            }
            shown.push(name);
        }
        shown
    }

    fn meant(&self) -> MutexGuard<'_, BTreeMap<PathBuf, PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
