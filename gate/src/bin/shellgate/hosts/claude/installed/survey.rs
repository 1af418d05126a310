//! Finds our hooks, in the settings files and in the plugin.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde_json::Value;

use super::{Installed, Layers, marketplaces, plugin};
use crate::doctor::Report;
use crate::hosts::claude::settings::file::SettingsFile;
use crate::hosts::claude::settings::format::Event;
use crate::hosts::claude::settings::wiring::Wiring;
use crate::hosts::claude::settings::{Scope, validity};

pub(crate) fn find(layers: &Layers, report: &mut Report) -> Vec<Installed> {
    let mut found = Vec::new();
    // The highest file that names a plugin decides.
    let mut plugins = BTreeMap::new();
    for (scope, file) in &layers.files {
        found.extend(ours(file, *scope, None, report));
        let ids = file
            .settings
            .get("enabledPlugins")
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        for (id, value) in ids.filter(|(id, _)| plugin::marketplace(id).is_some()) {
            plugins.insert(id, (*value == true, *scope, file));
        }
    }
    for (id, (is_enabled, scope, file)) in plugins {
        let path = file.path.display();
        if !is_enabled {
            report.warning(&format!("the plugin {id} is disabled in {path}"));
            continue;
        }
        match in_plugin(id, scope, layers, report) {
            Ok(hooks) => found.extend(hooks),
            Err(error) => report.problem(&format!(
                "the plugin {id} is enabled in {path}, but {error}"
            )),
        }
    }
    found
}

fn in_plugin(
    id: &str,
    scope: Scope,
    layers: &Layers,
    report: &mut Report,
) -> io::Result<Vec<Installed>> {
    let root = plugin::root(id, &layers.project)?
        .ok_or_else(|| io::Error::other("it is not installed"))?;
    let file = SettingsFile::read(&root.join("hooks").join("hooks.json"))?;
    let flaws = file.flaws_of_hooks();
    if !flaws.is_empty() {
        return Err(io::Error::other(validity::explain(&file.path, &flaws)));
    }
    plugin::check_manifest(&root)?;
    if let Some(key) = marketplaces::barred_by(&plugin::source(id)?, layers) {
        let cause = format!("{key} in the managed settings bars its marketplace");
        return Err(io::Error::other(cause));
    }
    let hooks = ours(&file, scope, Some(&root), report);
    if hooks.iter().all(|it| it.event != Event::PreToolUse) {
        let path = file.path.display();
        return Err(io::Error::other(format!("{path} holds no hook of ours")));
    }
    Ok(hooks)
}

fn ours(
    file: &SettingsFile,
    scope: Scope,
    plugin_root: Option<&Path>,
    report: &mut Report,
) -> Vec<Installed> {
    let mut found = Vec::new();
    for hook in Event::ALL
        .into_iter()
        .flat_map(|it| file.settings.hooks(it))
    {
        let line = hook.handler.command_line();
        match Wiring::of(hook.handler) {
            Some(wiring) => found.push(Installed {
                event: hook.event,
                file: file.path.clone(),
                scope,
                plugin_root: plugin_root.map(Path::to_owned),
                matcher: hook.matcher.to_owned(),
                handler: hook.handler.clone(),
                wiring,
            }),
            None if line.contains("shellgate") => report.warning(&format!(
                "a hook in {} is more than a plain call of shellgate, so it is not tried: {line}",
                file.path.display()
            )),
            None => {}
        }
    }
    found
}
