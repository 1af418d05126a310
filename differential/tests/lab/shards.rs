//! `--shard` and `merge`.

use crate::Folder;

#[test]
fn merged_shards_give_the_report_of_one_run() {
    let folder = Folder::new();
    folder.write_cases(&["git push", "echo git", "echo git", "g\\it"]);
    folder.write("cases.jsonl", folder.read("cases.jsonl") + "\nbroken");
    let run = [
        "compare",
        "--new",
        "without:env",
        "--generate",
        "bash=500,powershell=20",
        "--execute",
        "64",
        "--cases",
        "cases.jsonl",
    ];
    let whole = folder.lab("whole", &run);
    for (out, shard) in [("1", "1/3"), ("2", "2/3"), ("3", "3/3")] {
        let part = folder.lab(
            out,
            &[&run[..], &["--shard", shard, "--jobs", "1"]].concat(),
        );
        assert!(part.count("inputs") < 200);
    }
    let merged = folder
        .lab("merged", &["merge", "3", "1/report.json", "2"])
        .exits(whole.code);
    assert!(whole.count("executed") > 64 && whole.count("loosened") > 10);
    assert_eq!(merged.stdout, whole.stdout);
    for file in ["report.json", "report.md", "report.html"] {
        assert_eq!(
            folder.read(&format!("merged/{file}")),
            folder.read(&format!("whole/{file}")),
            "{file}"
        );
    }
}

#[test]
fn merge_refuses_what_is_not_one_whole_run() {
    let folder = Folder::new();
    let run = ["compare", "--generate", "bash=4", "--execute", "0"];
    folder.lab("whole", &run).exits(0);
    folder
        .lab("first", &[&run[..], &["--shard", "1/2"]].concat())
        .exits(0);
    folder
        .lab(
            "other",
            &[&run[..], &["--shard", "2/2", "--seed", "2"]].concat(),
        )
        .exits(0);
    folder.write("newer/report.json", r#"{"format":2}"#);
    for (shards, code, cause) in [
        (&["first"][..], 3, "shard 2 of 2"),
        (&["first", "first"], 2, "a second time"),
        (&["first", "other"], 2, "another run"),
        (&["whole"], 2, "not a shard"),
        (&["first", "absent"], 2, "absent"),
        (&["first/report.md"], 2, "not a report"),
        (&["newer"], 2, "newer shellgate-lab"),
    ] {
        let merged = folder
            .lab("merged", &[&["merge"], shards].concat())
            .exits(code);
        assert!(
            merged.stderr.contains(cause) && merged.report.is_null(),
            "{}",
            merged.stderr
        );
    }
}
