//! Finds what looks like a guarding hook in a place where Claude Code loads none. It then ignores
//! the file, sooner than apply the permissions in it without their guard.

use serde_json::Value;

use super::{GUARD_EVENTS, member};

const OTHER_EVENTS: &str = "PostToolUse PostToolUseFailure PostToolBatch Notification UserPromptSubmit \
    UserPromptExpansion SessionStart SessionEnd Stop StopFailure Interrupt SubagentStart \
    SubagentStop PreCompact PostCompact PreModelSwitch PostModelSwitch PermissionDenied \
    Setup TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult ConfigChange \
    WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged FileChanged DirectoryAdded \
    MessageDisplay PreSkillShellCommand";

/// Keys under which people choose the names.
const NOT_SEARCHED: &str = "env enabledPlugins extraKnownMarketplaces managedMcpServers mcpServers \
    modelSettings pluginConfigs skillOverrides";

/// Claude Code looks below no more keys than this.
const MAX_DEPTH: usize = 5;

pub(super) fn find(settings: &Value) -> Option<String> {
    let place = members(settings).find_map(|(key, value)| match key.as_str() {
        "hooks" => members(value).find_map(|(name, it)| under_hooks(name, it)),
        _ => in_member("", key, value, false, MAX_DEPTH),
    })?;
    Some(format!(
        "`{place}` looks like a hook, but is in the wrong place"
    ))
}

fn under_hooks(name: &str, value: &Value) -> Option<String> {
    // A list here is an event, if only one of a later release.
    if value.is_array() && name != "hooks" {
        search(&member("hooks", name), value, true, MAX_DEPTH)
    } else {
        in_member("hooks", name, value, false, MAX_DEPTH)
    }
}

fn in_member(
    place: &str,
    key: &str,
    value: &Value,
    in_event: bool,
    depth: usize,
) -> Option<String> {
    let is_among = |names: &str| names.split(' ').any(|it| it == key);
    let is_empty = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    if is_empty || is_among(NOT_SEARCHED) {
        return None;
    }
    let place = member(place, key);
    let holds_handlers = key == "hooks" && (value.is_array() || value.get("type").is_some());
    if GUARD_EVENTS.contains(&key) || holds_handlers && !in_event {
        return Some(place);
    }
    let in_event = in_event || is_among(OTHER_EVENTS);
    search(&place, value, in_event, depth.checked_sub(1)?)
}

fn search(place: &str, value: &Value, in_event: bool, depth: usize) -> Option<String> {
    if let Some(items) = value.as_array() {
        let mut items = items.iter().enumerate();
        return items
            .find_map(|(index, it)| search(&format!("{place}[{index}]"), it, in_event, depth));
    }
    // What a handler holds is its own affair.
    if in_event && value.get("type").is_some() {
        return None;
    }
    members(value).find_map(|(key, it)| in_member(place, key, it, in_event, depth))
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
