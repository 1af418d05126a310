//! Holds the doctor's table of keys to the real client, whose own `doctor` names every wrong value.

#[allow(dead_code, reason = "a report shows only the first few flaws")]
#[path = "../../src/bin/shellgate/hosts/claude/settings/validity/mod.rs"]
mod validity;

use serde_json::{Value, json};

use crate::steps::write;
use crate::{client, sandbox};

const KEYS: &str = include_str!("../../src/bin/shellgate/hosts/claude/settings/validity/keys.txt");
const FILE: &str = "/home/user/.claude/settings.json";

/// Where the client has finer rules than the table.
const GAPS: [&str; 3] = [".awsPairs.", ".filesystem.deny.", "Marketplaces.0.source"];

/// A file with `value` under each path of the table that has this many steps.
fn settings(steps: usize, value: &Value) -> Value {
    let mut settings = json!({});
    let rows = KEYS.lines().filter(|it| !it.starts_with('#'));
    let paths = rows.map(|it| it.split_once(' ').unwrap().0.split('.'));
    for path in paths.filter(|it| it.clone().count() == steps) {
        let place = path.fold(&mut settings, |place, step| match step {
            "[]" if place.is_array() => &mut place[0],
            "[]" => {
                *place = json!([null]);
                &mut place[0]
            }
            "*" => &mut place["any"],
            key => &mut place[key.trim_end_matches('!')],
        });
        *place = value.clone();
    }
    settings
}

#[test]
fn the_table_finds_what_the_client_finds() {
    sandbox::run(|sandbox| {
        let values = json!([null, false, 0, 1.5, "a", [], {}]);
        for value in values.as_array().unwrap() {
            for steps in 1..=5 {
                let settings = settings(steps, value);
                write(FILE, &settings.to_string());
                let report = client::doctor(sandbox);
                let theirs = |line: &str| Some(line.split_once(" › ")?.1.split(':').next()?.into());
                let theirs: Vec<String> = report.lines().filter_map(theirs).collect();
                let ours = |flaw: &String| flaw.split('`').nth(1).unwrap().replace("[0]", ".0");
                let ours: Vec<String> = validity::flaws(&settings, 0).iter().map(ours).collect();

                assert!(!ours.is_empty());
                // Where a key has several forms, the client names the key and not its item.
                let is_same =
                    |our: &str, their: &str| [their, &format!("{their}.0")].contains(&our);
                for our in &ours {
                    let is_named = theirs.iter().any(|it| is_same(our, it));
                    assert!(is_named, "the client takes {value} for {our}");
                }
                for their in theirs
                    .iter()
                    .filter(|it| !GAPS.iter().any(|gap| it.contains(gap)))
                {
                    let is_named = ours.iter().any(|it| is_same(it, their));
                    assert!(is_named, "the client refuses {value} for {their}");
                }
            }
        }
    });
}
