//! The flaws for which Claude Code ignores a settings file, as `shellgate doctor` names them.

use serde_json::{Value, json};

use crate::doctor::MANAGED;
use crate::{USER, World, settings};

/// All that the doctor holds against a file with this text.
fn flaws_in(file: &str, text: &str) -> Option<String> {
    let world = World::new();
    world.write(file, text);
    let report = world.doctor().stdout;
    let (_, rest) = report.split_once("loads nothing from")?;
    Some(rest.lines().next()?.split_once(".json: ")?.1.to_owned())
}

#[track_caller]
fn check(settings: &Value, wanted: Option<&str>) {
    let found = flaws_in(USER, &settings.to_string());
    assert_eq!(found.as_deref(), wanted, "{settings}");
}

/// Settings with `value` under the keys of `place`.
fn nested(place: &str, value: Value) -> Value {
    place.rsplit('.').fold(value, |it, key| json!({ key: it }))
}

#[test]
fn a_value_must_have_the_form_of_its_key() {
    for (key, sound, flawed, form) in [
        ("autoMode", "{}", "[]", "an object"),
        ("availableModels", "[]", "{}", "a list"),
        ("statusLine.padding", "-0.5", "true", "a number"),
        ("skillListingBudgetFraction", "0.5", "0", "a number above 0"),
        ("skillListingBudgetFraction", "1", "-1", "a number above 0"),
        ("feedbackSurveyRate", "1", "1.5", "a number from 0 to 1"),
        ("cleanupPeriodDays", "1", "0", "a whole number from 1"),
        ("cleanupPeriodDays", "30", "1.5", "a whole number from 1"),
        (
            "desktopSessionCleanupPeriodDays",
            "0",
            "-1",
            "a whole number from 0",
        ),
        (
            "desktopSessionCleanupPeriodDays",
            "7",
            "0.5",
            "a whole number from 0",
        ),
        ("disableArtifact", "null", "0", "true or false or null"),
        (
            "defaultShell",
            r#""bash""#,
            r#""zsh""#,
            r#""bash" or "powershell""#,
        ),
        (
            "enabledMcpjsonServers",
            r#""a""#,
            r#""""#,
            "a list or text that is not empty",
        ),
    ] {
        let found = |value: &str| {
            let settings = nested(key, value.parse().unwrap());
            flaws_in(USER, &settings.to_string()).unwrap_or_default()
        };
        let (sound, flawed) = (found(sound), found(flawed));
        assert!(!sound.contains(&format!("`{key}`")), "{sound}");
        assert!(
            flawed.contains(&format!("`{key}` must be {form}")),
            "{flawed}"
        );
    }
}

#[test]
fn an_item_of_a_list_is_named_by_its_index() {
    let ports = "sandbox.network.allowLocalPorts";
    check(&nested(ports, json!([1, 65535])), None);
    for port in [json!(0), json!(80.5), json!(65536)] {
        let flaw = format!("`{ports}[1]` must be a port number");
        check(&nested(ports, json!([80, port])), Some(&flaw));
    }
    let host = |port| json!({ "id": "a", "name": "a", "sshHost": "a", "sshPort": port });
    check(
        &json!({ "sshConfigs": [host(22.0), host(22.5)] }),
        Some("`sshConfigs[1].sshPort` must be a whole number"),
    );
}

#[test]
fn any_member_of_a_table_is_checked() {
    check(
        &json!({ "enabledPlugins": { "a@b": true, "c@d": "true" } }),
        Some("`enabledPlugins.c@d` must be true or false or a list"),
    );
}

#[test]
fn a_guarding_event_holds_a_list_or_nothing() {
    check(&nested("hooks.PermissionRequest", Value::Null), None);
    let found = flaws_in(USER, r#"{"hooks": {"PermissionRequest": 5}}"#).unwrap();
    assert!(found.starts_with("`hooks.PermissionRequest` must be a list"));
}

/// The flaws of a file whose only hook is this one.
fn flaws_of(hook: &Value) -> Option<String> {
    flaws_in(USER, &settings("*", &json!([hook])))
}

#[test]
fn a_hook_needs_only_the_fields_of_its_type() {
    assert_eq!(flaws_of(&json!({ "type": "prompt", "prompt": "a" })), None);
    assert_eq!(
        flaws_of(&json!({ "type": "prompt", "command": "a" })).unwrap(),
        "`hooks.PreToolUse[0].hooks[0].prompt` is missing"
    );
}

/// The doctor only reads these, as it starts nobody else's hook.
#[test]
fn a_url_needs_a_scheme_a_host_and_a_number_for_its_port() {
    for (url, is_sound) in [
        ("https://a.invalid", true),
        ("http://a.invalid:8080/b:c", true),
        ("http://name:word@a.invalid", true),
        ("http://[2001:db8::a]", true),
        ("web+a1:b c", true),
        ("a.invalid/hook", false),
        ("1a:b", false),
        ("a b:c", false),
        ("https://", false),
        ("http://:80", false),
        ("https://<your host>", false),
        ("http://a.invalid:port", false),
    ] {
        let flaw = "`hooks.PreToolUse[0].hooks[0].url` must be a URL";
        let found = flaws_of(&json!({ "type": "http", "url": url }));
        assert_eq!(found.as_deref(), (!is_sound).then_some(flaw), "{url}");
    }
}

#[test]
fn a_hook_in_the_wrong_place_is_named() {
    let handler = json!({ "type": "command", "command": "a" });
    let groups = json!([{ "hooks": [handler] }]);
    for (place, value, below) in [
        ("PreToolUse", &groups, ""),
        ("permissions.PermissionRequest", &groups, ""),
        ("a.b.c.d.e.PreToolUse", &groups, ""),
        ("a", &groups, "[0].hooks"),
        ("a.hooks", &handler, ""),
        ("hooks.hooks", &groups, ""),
        ("hooks.a", &groups[0], ".hooks"),
        (
            "hooks.Stop",
            &json!([{ "PreToolUse": 1 }]),
            "[0].PreToolUse",
        ),
        ("a", &json!({ "type": "b", "PreToolUse": 1 }), ".PreToolUse"),
    ] {
        let flaw = format!("`{place}{below}` looks like a hook, but is in the wrong place");
        check(&nested(place, value.clone()), Some(&flaw));
    }
}

#[test]
fn what_only_resembles_a_stray_hook_is_no_flaw() {
    let groups = json!([{ "hooks": [{ "type": "command", "command": "a" }] }]);
    let input = json!({ "type": "mcp_tool", "input": { "PreToolUse": 1 } });
    for (place, value) in [
        ("PreToolUse", json!([])),
        ("PreToolUse", Value::Null),
        ("env.PreToolUse", json!("1")),
        ("a.hooks", json!({ "enabled": true })),
        ("a.b.c.d.e.f.PreToolUse", groups.clone()),
        // It guards nothing.
        ("Stop", groups.clone()),
        ("hooks.EventOfALaterRelease", groups),
        ("hooks.Stop", json!([{ "hooks": [input] }])),
    ] {
        check(&nested(place, value), None);
    }
}

#[test]
fn flaws_past_the_fifth_are_counted() {
    for (count, ending) in [
        (5, "[4]` must be text"),
        (7, "[4]` must be text; and 2 more"),
    ] {
        let settings = json!({ "availableModels": vec![0; count] });
        let found = flaws_in(USER, &settings.to_string()).unwrap();
        assert!(found.ends_with(ending), "{found}");
    }
}

#[test]
fn a_file_may_have_two_mebibytes() {
    let padded = |size: usize| "{}".to_owned() + &" ".repeat(size - 2);
    assert_eq!(flaws_in(USER, &padded(2 << 20)), None);
    let found = flaws_in(USER, &padded((2 << 20) + 1));
    assert_eq!(found.unwrap(), "it is over 2 MiB long");
}

#[test]
fn managed_settings_outlast_a_wrong_value_but_not_an_invalid_hook() {
    assert_eq!(flaws_in(MANAGED, r#"{"model": 5}"#), None);
    let hooks = json!([{ "type": "command", "command": "a", "timeout": 0 }]);
    assert_eq!(
        flaws_in(MANAGED, &settings("*", &hooks)).unwrap(),
        "`hooks.PreToolUse[0].hooks[0].timeout` must be a number above 0"
    );
}
