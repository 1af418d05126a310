//! Secrets in session logs.

use std::fs;

use serde_json::json;

use crate::{World, assert_holds};

/// It denies what mentions `curl`, and quotes the payload's command.
const OLD_HOOK: &str = "'cmd:grep -o curl.* >&2 && exit 2; exit 0'";

/// With a log of commands that hold the returned secrets.
fn world() -> (World, [String; 2]) {
    let token = format!("ghp_{}", "k".repeat(36));
    let password = ["open", "sesame"].concat();
    let commands = [
        format!("git push https://{token}@example.com/a.git"),
        format!("curl --password \"é'{password}\" localhost; env git status"),
        format!("env git commit -m {password}x -m \"é'{password}\""),
    ];
    let line = |(id, input)| {
        let call =
            json!({ "type": "tool_use", "id": format!("{id}"), "name": "Bash", "input": input });
        json!({ "type": "assistant", "message": { "content": [call] } }).to_string()
    };
    let inputs = commands.map(|it| json!({ "command": it })).into_iter();
    let lines: Vec<_> = (0..)
        .zip(inputs.chain([json!(password)]))
        .map(line)
        .collect();
    let world = World::new();
    world.write("log.jsonl", lines.join("\n"));
    (world, [token, password])
}

fn all_written(world: &World) -> String {
    let files = fs::read_dir(world.path("out")).unwrap().flatten();
    let texts = files.map(|it| fs::read_to_string(it.path()).unwrap());
    texts.collect()
}

#[test]
fn no_secret_reaches_a_report_the_terminal_or_a_saved_case_unless_asked_for() {
    for options in [
        format!("--old {OLD_HOOK} --new cmd:true --execute 0 --save out/saved.jsonl"),
        "--exact --old current --new without:env".to_owned(),
    ] {
        let (world, secrets) = world();
        let compare = |more| {
            let run = world.compare(&format!("--logs log.jsonl {options} {more}"));
            run.exits(1).text() + &all_written(&world)
        };
        let masked = compare("");
        assert_holds(&masked, "curl --password");
        assert_holds(&masked, "REDACTED");
        for secret in &secrets {
            assert!(!masked.contains(secret), "{masked}");
        }
        assert_holds(&compare("--show-secrets"), &secrets[1]);
    }
}

#[test]
fn merge_masks_what_its_shards_show_and_keeps_the_reproduction_whole() {
    let (world, [token, _]) = world();
    // It passes only what holds the token, which shrinking therefore keeps.
    let run = "compare --logs log.jsonl --new 'cmd:grep -q kkk || exit 2' --execute 0";
    world.lab("shard", &format!("{run} --shard 1/1 --show-secrets"));
    assert_holds(&world.read("shard/report.json"), &token);
    let merged = world.lab("out", "merge shard").exits(1);
    assert!(!all_written(&world).contains("kkkkkk"));
    let witness = merged.witnesses("regression")[0];
    let words = shlex::split(witness["reproduce"].as_str().unwrap()).unwrap();
    let case: serde_json::Value = serde_json::from_str(&words[2]).unwrap();
    assert_eq!(case["command"], witness["command"]);
    assert_holds(witness["command"].as_str().unwrap(), "REDACTED");
}
