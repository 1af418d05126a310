//! The folder from which Claude Code runs the plugin, going by its own records.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::hosts::claude::settings;
use crate::places;

const NAME: &str = "shellgate";
const MAX_BYTES: u64 = 16 << 20;

/// The marketplace in an id such as `shellgate@shellgate`, if the plugin is ours.
pub(super) fn marketplace(id: &str) -> Option<&str> {
    id.strip_prefix(NAME)?.strip_prefix('@')
}

pub(super) fn root(id: &str, project: &Path) -> io::Result<Option<PathBuf>> {
    // A plugin from a local folder runs there, although a copy of it is made.
    if let Some(folder) = local_folder(&marketplace_record(id)?) {
        let manifest = read(&folder.join(".claude-plugin").join("marketplace.json"))?;
        let entry = items(manifest.get("plugins")).find(|it| text(it, "/name") == Some(NAME));
        if let Some(source) = entry.and_then(|it| text(it, "/source")) {
            return Ok(Some(folder.join(source).components().collect()));
        }
    }

    let installed = read(&records()?.join("installed_plugins.json"))?;
    let copies = || items(installed.get("plugins").and_then(|it| it.get(id)));
    let meant_for =
        |project| copies().find(|it| text(it, "/projectPath").map(Path::new) == project);
    let copy = meant_for(Some(project)).or_else(|| meant_for(None));
    Ok(copy
        .and_then(|it| text(it, "/installPath"))
        .map(PathBuf::from))
}

/// Where the plugin's marketplace comes from, or `null`.
pub(super) fn source(id: &str) -> io::Result<Value> {
    Ok(marketplace_record(id)?
        .get("source")
        .cloned()
        .unwrap_or_default())
}

/// A plugin needs no manifest, but is not loaded with one that cannot be read.
pub(super) fn check_manifest(root: &Path) -> io::Result<()> {
    read(&root.join(".claude-plugin").join("plugin.json")).map(drop)
}

fn records() -> io::Result<PathBuf> {
    Ok(settings::user_folder()?.join("plugins"))
}

fn marketplace_record(id: &str) -> io::Result<Value> {
    let known = read(&records()?.join("known_marketplaces.json"))?;
    let record = marketplace(id).and_then(|name| known.get(name));
    Ok(record.cloned().unwrap_or_default())
}

fn local_folder(marketplace: &Value) -> Option<&Path> {
    let is_local = text(marketplace, "/source/source") == Some("directory");
    text(marketplace, "/installLocation")
        .filter(|_| is_local)
        .map(Path::new)
}

/// `null` for a missing file.
fn read(path: &Path) -> io::Result<Value> {
    let json = || match places::read(path, MAX_BYTES)? {
        Some(bytes) => Ok(serde_json::from_slice(&bytes)?),
        None => Ok(Value::Null),
    };
    json().map_err(places::at(path))
}

fn text<'a>(value: &'a Value, pointer: &str) -> Option<&'a str> {
    value.pointer(pointer)?.as_str()
}

fn items(list: Option<&Value>) -> impl Iterator<Item = &Value> {
    list.and_then(Value::as_array).into_iter().flatten()
}
