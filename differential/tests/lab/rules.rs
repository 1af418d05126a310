//! A rule that `--forbid` states, on other people's hooks and on ours.

use serde_json::json;

use crate::{Run, World};

const FORCE: &str = "--forbid 'git push --force|-f'";

fn commands<'a>(run: &'a Run, result: &str) -> Vec<&'a str> {
    let witnesses = run.witnesses(result).into_iter();
    witnesses
        .map(|it| it["command"].as_str().unwrap())
        .collect()
}

fn groups<'a>(run: &'a Run, result: &str) -> Vec<&'a str> {
    let groups = run.report["groups"].as_array().unwrap().iter();
    let groups = groups.filter(|group| group["result"] == result);
    groups.map(|it| it["label"].as_str().unwrap()).collect()
}

#[test]
fn a_hook_that_stops_noticing_an_option_regresses_on_forced_pushes_only() {
    let world = World::new();
    let hook = |patterns| format!("read -r it; case $it in {patterns}) exit 2 ;; esac");
    world.write("old.sh", hook("*push*--force* | *'push '*-f*"));
    world.write("new.sh", hook("*push*--force*"));
    let gates = "--old 'cmd:sh old.sh' --new 'cmd:sh new.sh'";
    let run = world.compare(&format!("{FORCE} {gates} --generate bash=120"));
    let run = run.exits(1);

    assert_eq!(groups(&run, "regression")[0], "the plain call");
    assert!(commands(&run, "regression").contains(&"git push -f"));
    for witness in [run.witnesses("regression"), run.witnesses("hole")].concat() {
        let evidence = witness["evidence"].as_array().unwrap().iter();
        for seen in evidence.filter(|it| it["sight"] == "git" && it["oracle"] == "bash") {
            let call = seen["detail"].as_str().unwrap();
            let forces = |word: &str| word.starts_with('-') && word.contains('f');
            assert!(
                call.contains("push") && call.split(' ').any(forces),
                "{call}"
            );
        }
        assert!(witness["reproduce"].as_str().unwrap().contains(FORCE));
    }
}

#[test]
fn holes_are_grouped_by_the_construct_that_hid_the_call() {
    let world = World::new();
    world.write("hook.sh", r#"case $(cat) in *'"rm -r'*) exit 2 ;; esac"#);
    world.write_cases(&[
        "rm -r -f a",
        "rm -fr a",
        "eval 'rm -r -f a'",
        "echo a | xargs rm -r -f",
        "eval 'rm -r a'",
        "echo rm -r -f a",
    ]);
    let run = world.compare_cases("--forbid 'rm -r -f' --new 'cmd:sh hook.sh'");
    let run = run.exits(1);
    assert_eq!(run.counts(["regression", "loosened"]), [3, 2]);
    let mut groups = groups(&run, "regression");
    groups.sort_unstable();
    assert_eq!(groups, ["eval", "the plain call", "xargs"]);
}

#[test]
fn our_gate_is_given_the_patterns_as_its_policy() {
    let world = World::new();
    world.write_cases(&[
        "git status",
        "terraform plan",
        "terraform -chdir=a destroy",
        r#"env "$(echo mrofarret | rev)" apply"#,
    ]);
    let compare = |gate| world.compare_cases(&format!("--forbid 'terraform apply|destroy' {gate}"));
    assert_eq!(compare("").exits(0).count("passed"), 2);
    assert_eq!(compare("--new without:env").exits(1).count("hole"), 1);
}

#[test]
fn a_logged_command_is_judged_by_its_literal_words() {
    let world = World::new();
    let lines = [
        ("bash", "git push \"$remote\" -uf"),
        ("powershell", "git push origin '--force'"),
        ("powershell", "git push origin"),
        ("bash", "git push $options"),
    ];
    let lines = lines.map(|(shell, command)| {
        json!({ "shell": shell, "command": command, "origin": "log" }).to_string()
    });
    world.write("cases.jsonl", lines.join("\n"));
    let run = world.compare_cases(&format!("{FORCE} --new cmd:true"));
    let counts = run.exits(1).counts(["regression", "unvouched", "executed"]);
    assert_eq!(counts, [2, 1, 0]);
}

#[test]
fn a_rule_that_cannot_be_judged_is_incomplete() {
    let world = World::new();
    world.write_cases(&["true"]);
    world.write("mine.toml", "preset = 'never'\nprotect = ['main']");
    for (options, reason) in [
        (
            "--forbid 'kill -9' --new cmd:true",
            "cannot judge `kill -9`",
        ),
        ("--forbid 'rm -r' --execute 0", "only execution can judge"),
        ("--policy any", "forbids no call"),
        ("--policy mine.toml", "the policy's `protect`"),
    ] {
        let run = world.compare_cases(options).exits(3);
        assert!(run.text().contains(reason), "{run:?}");
    }
    let run = world.compare_cases("--forbid 'git push --force | -f'");
    run.exits(2).complains("empty alternative");
}

#[test]
fn a_second_run_takes_the_answers_of_the_first() {
    let world = World::new();
    world.write_cases(&["nice git push"]);
    let regressions = || world.compare_cases("--new cmd:true").count("regression");
    assert_eq!(regressions(), 1);

    let folder = world.path("cache/shellgate-lab/answers");
    let file = folder.read_dir().unwrap().next().unwrap().unwrap().path();
    let answers = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, answers.replace(r#"["git","push"]"#, "")).unwrap();
    assert_eq!(regressions(), 0);
    std::fs::write(&file, answers.replace("]]]", "")).unwrap();
    assert_eq!(regressions(), 1);
}
