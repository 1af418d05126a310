//! Where the doctor finds the plugin, and when managed settings bar it.

use serde_json::{Value, json};

use crate::World;
use crate::doctor::{MANAGED, PROTECTED};

const BLOCKED: &str = "blockedMarketplaces";
const ALLOWED: &str = "strictKnownMarketplaces";

/// The plugin is in `copy`, and its marketplace came from `source` to `market`.
fn world_with(source: &Value) -> World {
    let world = World::new();
    world.add_plugin("copy");
    let copies =
        json!({ "plugins": { "shellgate@team": [{ "installPath": world.path("copy") }] } });
    let known = json!({ "team": { "source": source, "installLocation": world.path("market") } });
    for (name, records) in [("installed_plugins", copies), ("known_marketplaces", known)] {
        world.write(
            &format!("home/.claude/plugins/{name}.json"),
            records.to_string(),
        );
    }
    world
}

fn github() -> Value {
    json!({ "source": "github", "repo": "a/b" })
}

/// `bar` is the key that the doctor must blame. `check` names it too, and starts no hook.
#[track_caller]
fn check(source: &Value, managed: &Value, bar: Option<&str>) {
    let world = world_with(source);
    world.write(MANAGED, managed.to_string());
    let warning = world.run(&["check", "true"]).exits(0).stderr;
    let blamed = warning.split_once(" in the managed settings bars its marketplace");
    let blamed = blamed.and_then(|it| it.0.rsplit(' ').next());
    assert_eq!(blamed, bar, "{source} under {managed}");
}

#[test]
fn an_entry_covers_a_source_by_its_fields_its_host_or_its_path() {
    let git = |url| json!({ "source": "git", "url": url });
    let host = |pattern| json!({ "source": "hostPattern", "hostPattern": pattern });
    let path = |pattern| json!({ "source": "pathPattern", "pathPattern": pattern });
    let folder = || json!({ "source": "directory", "path": "/opt/market" });
    for (source, entry, covers) in [
        (github(), github(), true),
        (
            github(),
            json!({ "source": "github", "repo": "a/c" }),
            false,
        ),
        (github(), json!({ "repo": "a/b" }), false),
        (github(), host("^github.com$"), true),
        (
            git("https://me@a.invalid:8443/b"),
            host("^a.invalid$"),
            true,
        ),
        (git("git@a.invalid:b/c"), host("^a.invalid$"), true),
        (git("https://b.invalid/a.invalid"), host("a.invalid"), false),
        (folder(), path("^/opt/"), true),
        (folder(), path("^/srv/"), false),
    ] {
        check(
            &source,
            &json!({ BLOCKED: [entry] }),
            covers.then_some(BLOCKED),
        );
    }
}

#[test]
fn a_list_of_allowed_marketplaces_bars_all_others_under_either_name() {
    let alias = "allowedMarketplaces";
    for (managed, bar) in [
        (json!({ ALLOWED: [github()] }), None),
        (json!({ ALLOWED: [] }), Some(ALLOWED)),
        (json!({ alias: [] }), Some(alias)),
        (json!({ ALLOWED: [], alias: [github()] }), None),
        (
            json!({ ALLOWED: [github()], BLOCKED: [github()] }),
            Some(BLOCKED),
        ),
    ] {
        check(&github(), &managed, bar);
    }
}

#[test]
fn only_a_plugin_from_a_local_folder_runs_there() {
    for (source, root) in [
        (json!({ "source": "directory" }), "market/ours"),
        (github(), "copy"),
    ] {
        let world = world_with(&source);
        world.add_plugin("market/ours");
        let plugins = json!([{ "name": "other", "source": "./other" }, { "name": "shellgate", "source": "./ours" }]);
        let manifest = json!({ "plugins": plugins }).to_string();
        world.write("market/.claude-plugin/marketplace.json", manifest);
        let report = world
            .doctor()
            .assert(0, &format!("{root}/hooks/hooks.json"));
        report.says("  ${CLAUDE_PLUGIN_ROOT}/hooks/launch.sh\n");
    }
}

#[test]
fn a_plugin_with_a_broken_manifest_is_not_loaded() {
    let world = world_with(&github());
    world.write("copy/.claude-plugin/plugin.json", "{");
    world.doctor().assert(1, "plugin.json");
}

#[test]
fn hooks_can_be_left_to_plugins_or_kept_from_them_too() {
    let world = world_with(&github());
    world.write(MANAGED, r#"{"strictPluginOnlyCustomization": true}"#);
    world.doctor().assert(0, PROTECTED);
    world.write(MANAGED, r#"{"allowManagedHooksOnly": true}"#);
    world
        .doctor()
        .assert(1, "turned off by allowManagedHooksOnly");
}

#[test]
fn a_plugin_whose_hooks_were_taken_out_is_a_problem() {
    let world = world_with(&github());
    std::fs::remove_file(world.path("copy/hooks")).unwrap();
    world.write("copy/hooks/hooks.json", "{}");
    world.doctor().assert(1, "holds no hook of ours");
}
