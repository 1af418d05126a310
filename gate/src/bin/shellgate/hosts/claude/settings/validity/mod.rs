//! What makes Claude Code ignore a whole settings file, and our hook with it. The tests of the
//! plugin hold all of this to the real client.

mod forms;
mod strays;

use std::path::Path;

use serde_json::Value;

/// The release in which these facts were observed.
const RELEASE: &str = "2.1.358";
const MAX_MEBIBYTES: usize = 2;
const MAX_SHOWN: usize = 5;

/// The events whose hooks Claude Code will not skip, as they may guard something.
const GUARD_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

/// None of them quotes a value, as settings can hold keys. `size` is the file's, in bytes.
pub(super) fn flaws(settings: &Value, size: usize) -> Vec<String> {
    let mut flaws = flaws_of_hooks(settings, size);
    flaws.extend(forms::of_keys(settings));
    flaws.extend(strays::find(settings));
    flaws
}

pub(super) fn flaws_of_hooks(settings: &Value, size: usize) -> Vec<String> {
    let mut flaws = Vec::new();
    if size > MAX_MEBIBYTES << 20 {
        flaws.push(format!("it is over {MAX_MEBIBYTES} MiB long"));
    }
    for event in GUARD_EVENTS {
        let groups = settings.get("hooks").and_then(|it| it.get(event));
        flaws.extend(forms::of_event(&format!("hooks.{event}"), groups));
    }
    flaws
}

pub(crate) fn explain(file: &Path, flaws: &[String]) -> String {
    let mut shown: Vec<String> = flaws.iter().take(MAX_SHOWN).cloned().collect();
    if flaws.len() > MAX_SHOWN {
        shown.push(format!("and {} more", flaws.len() - MAX_SHOWN));
    }
    let (file, shown) = (file.display(), shown.join("; "));
    format!("Claude Code {RELEASE} loads nothing from {file}: {shown}")
}

fn member(place: &str, key: &str) -> String {
    let dot = if place.is_empty() { "" } else { "." };
    format!("{place}{dot}{key}")
}
