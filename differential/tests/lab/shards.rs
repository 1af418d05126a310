//! `--shard` and `merge`.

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
