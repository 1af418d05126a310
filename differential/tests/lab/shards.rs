//! `--shard` and `merge`.

use serde_json::json;

use crate::World;

#[test]
fn merged_shards_give_the_report_of_one_run() {
    let world = World::new();
    world.write_cases(&["git push", "echo git", "echo git", "g\\it"]);
    world.write("cases.jsonl", world.read("cases.jsonl") + "\nbroken");
    let run = "compare --new without:env --generate bash=500,powershell=20 --execute 64 \
               --cases cases.jsonl";
    let whole = world.lab("whole", run);
    for shard in ["1", "2", "3"] {
        let part = world.lab(shard, &format!("{run} --shard {shard}/3 --jobs 1"));
        assert!(part.count("inputs") < 200);
    }
    let merged = world
        .lab("merged", "merge 3 1/report.json 2")
        .exits(whole.code);
    assert!(whole.count("executed") > 64 && whole.count("loosened") > 10);
    assert_eq!(merged.stdout, whole.stdout);
    for file in ["report.json", "report.md", "report.html"] {
        assert_eq!(
            world.read(&format!("merged/{file}")),
            world.read(&format!("whole/{file}")),
            "{file}"
        );
    }
}

#[test]
fn merge_refuses_what_is_not_one_whole_run() {
    let world = World::new();
    let run = "compare --generate bash=4 --execute 0";
    for (out, options) in [
        ("whole", ""),
        ("first", "--shard 1/2"),
        ("other", "--shard 2/2 --seed 2"),
    ] {
        world.lab(out, &format!("{run} {options}")).exits(0);
    }
    world.write("newer/report.json", r#"{"format":2}"#);
    for (shards, code, cause) in [
        ("first", 3, "shard 2 of 2"),
        ("first first", 2, "a second time"),
        ("first other", 2, "another run"),
        ("whole", 2, "not a shard"),
        ("first absent", 2, "absent"),
        ("first/report.md", 2, "not a report"),
        ("newer", 2, "newer shellgate-lab"),
    ] {
        let merged = world.lab("merged", &format!("merge {shards}"));
        assert!(merged.exits(code).complains(cause).report.is_null());
    }
}

#[test]
fn merge_refuses_shards_whose_sources_changed_between_them() {
    let case = |fields| format!(r#"{{"shell":"bash",{fields}}}"#);
    let call = |command| {
        let call = json!({ "type": "tool_use", "id": "1", "name": "Bash", "input": { "command": command } });
        json!({ "type": "assistant", "message": { "content": [call] } }).to_string()
    };
    let (ls, inputs) = (case(r#""command":"ls""#), "case files and logs");
    for (file, changed, source) in [
        ("cases.jsonl", case(r#""command":"id""#), inputs),
        (
            "cases.jsonl",
            case(r#""command":"ls","runs_git":true"#),
            inputs,
        ),
        ("log.jsonl", call("id"), inputs),
        (
            "rule.toml",
            "preset = 'never' # edited".to_owned(),
            "rule.toml",
        ),
        ("hook.sh", "exit 2".to_owned(), "hook.sh"),
        ("gate", "#!/bin/sh\nexit 1".to_owned(), "the file gate"),
    ] {
        let world = World::new();
        world.write("cases.jsonl", &ls);
        world.write("log.jsonl", call("ls"));
        world.write("rule.toml", "preset = 'never'");
        world.write("hook.sh", "exit 0");
        world.write_with_mode("gate", "#!/bin/sh", 0o755);
        // The hook's own log differs too, and is no reason to refuse.
        let run = "compare --execute 0 --cases cases.jsonl --logs log.jsonl --policy rule.toml \
                   --old bin:gate --new 'cmd:cat >> calls; sh hook.sh'";
        world.lab("1", &format!("{run} --shard 1/2")).exits(0);
        world.write(file, changed);
        world.lab("2", &format!("{run} --shard 2/2"));
        world.lab("merged", "merge 1 2").exits(2).complains(source);
    }
}
