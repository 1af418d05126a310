//! The paths that a program of any language spells in its strings, and what it may do to each.

use crate::names::Names;
use crate::text::{Hole, Text};

/// Functions that remove, move, fill or enter a whole folder.
const ON_FOLDERS: Names = Names(
    "chdir chmod chmodSync copytree cp cpSync cp_r emptyDir emptyDirSync extractall move moveSync mv
    removeSync remove_dir remove_entry remove_entry_secure remove_tree rename renameSync renames rimraf
    rm rmSync rm_r rm_rf rmdir rmdirSync rmtree send2trash unpack_archive",
);

/// What stands before and after a string that is only compared or read.
const READING_BEFORE: Names = Names(
    "!= == endsWith( endswith( exists( existsSync( has( includes( isdir( isfile( listdir(
    read( readFile( readFileSync( readdirSync( startsWith( startswith( statSync( dirs.remove(",
);
const READING_AFTER: [&str; 8] = [
    " in ",
    " not in ",
    " !=",
    " ==",
    ").exists(",
    ").is_",
    ").iterdir(",
    ").read",
];

/// Functions that join their arguments to a path.
const JOINING: [&str; 3] = ["join(", "Path(", "resolve("];

pub(crate) struct QuotedPath {
    pub(crate) path: Text,
    /// Whether it is only read or compared, or may be no path at all.
    pub(crate) is_idle: bool,
}

/// Whether the program may change a folder with all that it holds.
pub(crate) fn changes_folders(code: &str) -> bool {
    let mut words = code.split(|it: char| !it.is_alphanumeric() && it != '_');
    words.any(|it| it.len() > 1 && ON_FOLDERS.contains(it))
}

/// Strings are not told from the code between them, so a wrong idea of where one ends hides none.
pub(crate) fn quoted_paths(code: &Text) -> Vec<QuotedPath> {
    let mut pieces = code.split(|it| matches!(it, '"' | '\'' | '`'));
    pieces.extend([Text::default(), Text::default()]);
    let mut paths = Vec::new();
    for window in pieces.windows(4) {
        let [before, piece, after, next] = window else {
            continue;
        };
        let (before, after) = (before.as_str().trim_end(), after.as_str());
        let is_read = READING_BEFORE.iter().any(|it| before.ends_with(it))
            || READING_AFTER.iter().any(|it| after.starts_with(it))
            || (before.ends_with("open(") && after.starts_with(')'));
        let path = as_path(piece, before);
        let joint = after.trim_matches([' ', ')']);
        if matches!(joint, "," | "/" | ".joinpath(") {
            // A comma may as well separate the items of a list.
            let line = before.rsplit('\n').next().unwrap_or_default();
            let is_joined = joint != "," || JOINING.iter().any(|it| line.contains(it));
            let path = Text::join([&path, next], "/");
            paths.push(QuotedPath {
                path,
                is_idle: is_read || !is_joined,
            });
        }
        paths.push(QuotedPath {
            path,
            is_idle: is_read,
        });
    }
    paths
}

/// The string without the mode of Perl's `open`, and with a hole for a folder that is put before it.
fn as_path(piece: &Text, before: &str) -> Text {
    let text = piece.as_str();
    let rest = match text.split_once("}/") {
        Some((_, rest)) if text.starts_with(['{', '$', '#']) => rest,
        _ if before.ends_with('+') && text.starts_with('/') => text.trim_start_matches('/'),
        _ => return piece.tail(text.len() - text.trim_start_matches(['>', '+', ' ']).len()),
    };
    let folder = Text::hole(Hole::Computed, piece.origin(0));
    Text::join([&folder, &piece.tail(text.len() - rest.len())], "/")
}
