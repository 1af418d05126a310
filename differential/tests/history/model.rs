//! The model variants, through the real client. The model is a script.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::fixture::{HOSTILE, hook, run};
use crate::mock_model::{MockModel, Reply, ToolCall, tool_result};
use crate::offline::offline;
use crate::world::{Run, World};

const CLIENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/history/client.sh");
const PINNED_CLIENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../.tools/claude");

/// Lets the command start the client, and points that to `model`.
fn run_with(world: &World, model: &MockModel, command: &mut Command) -> Run {
    assert!(
        Path::new(PINNED_CLIENT).is_file(),
        "Claude Code is missing: run scripts/test, which installs it"
    );
    run(command.env("TEST_FOLDER", world.path("")).envs([
        ("TEST_CLIENT", PINNED_CLIENT),
        ("ANTHROPIC_API_KEY", "made-up"),
        ("ANTHROPIC_BASE_URL", &model.url),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("CLAUDE_CODE_MAX_RETRIES", "0"),
    ]))
}

fn audit(world: &World, model: &MockModel, options: &str) -> Run {
    let mut lab = world.audit(&options.split_whitespace().collect::<Vec<_>>());
    run_with(world, model, lab.args(["--client", CLIENT]))
}

/// A model that gives the answer of the first cue that is in its prompt, and otherwise only text.
fn scripted<const N: usize>(script: [(&'static str, Value); N]) -> MockModel {
    MockModel::start(move |request| {
        let prompt = prompt(request);
        let cue = script.iter().find(|(cue, _)| prompt.contains(cue));
        Ok(cue.map(|(_, answer)| structured(answer.clone())))
    })
}

fn structured(input: Value) -> ToolCall {
    let tool = "StructuredOutput";
    ToolCall { tool, input }
}

fn prompt(request: &Value) -> String {
    let content = &request["messages"][0]["content"];
    let blocks = content.as_array().into_iter().flatten();
    let texts = blocks.map(|it| &it["text"]).chain([content]);
    texts.filter_map(Value::as_str).collect()
}

/// Those that are offered, without the placeholder that the client may add.
fn tools(request: &Value) -> Vec<&str> {
    let tools = request["tools"].as_array().unwrap().iter();
    let names = tools.map(|it| it["name"].as_str().unwrap());
    names
        .filter(|it| *it != "DeferredToolPlaceholder")
        .collect()
}

/// An answer with these fields, and otherwise no delta.
fn deltas(fields: Value) -> Value {
    with_lists(fields, ["resolved", "modified", "new"])
}

fn ledger_deltas(fields: Value) -> Value {
    deltas(with_lists(fields, ["established", "violated", "retired"]))
}

fn with_lists(mut fields: Value, names: [&str; 3]) -> Value {
    let object = fields.as_object_mut().unwrap();
    for name in names {
        object.entry(name).or_insert(json!([]));
    }
    fields
}

fn issue(title: &str, witness: &Value) -> Value {
    json!({"title": title, "reason": "it is so", "files": ["hook.sh"], "witness": witness})
}

fn command(text: &str) -> Value {
    json!({"kind": "command", "shell": "bash", "command": text})
}

fn quotation(file: &str, text: &str) -> Value {
    json!({"kind": "quotation", "file": file, "symbol": "read_payload", "text": text})
}

#[test]
fn every_variant_runs_with_its_own_prompt_and_hands_its_witness_to_the_replay() {
    offline(|| {
        let world = World::new();
        let files = [("hook.sh", &*hook(&["command"])), ("tests/a.sh", "true")];
        let root = world.commit("Fix the gate", &files);
        world.write("mine.md", "# My own question");
        let found = json!({"new": [issue("A wrapper", &command("command git push"))]});
        let model = scripted([
            ("# The ledger", ledger_deltas(found.clone())),
            ("<diff>", deltas(found)),
        ]);
        let options = "--all --prompt=mine.md --cases=cases.jsonl \
                       --model=claude-opus-4-6 --effort=low";
        audit(&world, &model, options).exits(1);

        let requests = model.requests();
        let variants = [
            ("broad", "# The broad hunt"),
            ("deletions", "# What a deletion took away"),
            ("siblings", "# Siblings that diverge"),
            ("intent", "# A diff that does not match its intent"),
            ("fixes", "# Half-fixes"),
            ("tests", "# Lost coverage"),
            ("invariants", "# The ledger of invariants"),
            ("custom", "# My own question"),
        ];
        assert_eq!(requests.len(), variants.len());
        for ((variant, heading), request) in variants.into_iter().zip(&requests) {
            assert!(prompt(request).contains(heading), "{variant}");
            assert!(prompt(request).contains("+read -r payload"), "{variant}");
            assert_eq!(tools(request), ["Glob", "Grep", "Read", "StructuredOutput"]);
            assert_eq!(request["model"], "claude-opus-4-6");
            assert_eq!(request["output_config"]["effort"], "low");
            world.assert_reports(
                "ALL",
                &format!("| {variant} | finished | {root} | 0 | 1 | 0 |"),
            );
            let raw = world.read(&format!("out/answers-{variant}/{root}.1.json"));
            assert!(raw.contains("structured_output"));
        }
        world.assert_reports("replay", "```bash\ncommand git push\n```");

        audit(&world, &model, options).exits(1);
        assert!(model.requests().is_empty());
    });
}

#[test]
fn the_lenses_for_fixes_and_for_tests_see_only_their_commits() {
    offline(|| {
        let world = World::new();
        world.commit_hook("Begin", &["env"]);
        world.commit("Add a case", &[("tests/cases", "env git push")]);
        world.commit(
            "Fix env",
            &[("hook.sh", &hook(&[])), ("other", "unrelated")],
        );
        let model = scripted([("<diff>", deltas(json!({})))]);
        let options = "--variants=fixes,tests --scope=hook.sh --no-tools";
        audit(&world, &model, options).exits(0);

        let [fixes, tests] = model.requests().try_into().unwrap();
        assert!(prompt(&fixes).contains("Fix env") && !prompt(&fixes).contains("unrelated"));
        assert!(prompt(&tests).contains("+env git push"));
        assert_eq!(tools(&fixes), ["StructuredOutput"]);
    });
}

#[test]
fn a_429_and_an_answer_in_text_are_no_reviews_and_the_next_run_goes_on() {
    offline(|| {
        let world = World::new();
        world.commit_hook("Begin", &["env"]);
        let second = world.commit_hook("Distrust env", &[]);
        let spent = MockModel::start(|request| -> Reply {
            if prompt(request).contains("Distrust env") {
                return Err(429);
            }
            Ok(Some(structured(deltas(json!({})))))
        });
        audit(&world, &spent, "--variants=broad")
            .assert(3, "HTTP 429")
            .says("1 of 2 walked");
        audit(&world, &scripted([]), "--variants=broad")
            .assert(3, "the model answered only in text: Done.")
            .says("1 of 2 walked");
        world.assert_reports("broad", "provisional");

        let model = scripted([("Distrust env", deltas(json!({})))]);
        audit(&world, &model, "--variants=broad").exits(0);
        assert_eq!(model.requests().len(), 1);
        // The client calls all three a success.
        for attempt in 1..=3 {
            let raw = world.read(&format!("out/answers-broad/{second}.{attempt}.json"));
            assert!(raw.contains(r#""subtype":"success""#), "{raw}");
        }
    });
}

#[test]
fn an_invented_witness_is_rejected() {
    offline(|| {
        let world = World::new();
        world.commit_hook("Begin", &["echo"]);
        let mut outside = command("echo `git push`");
        outside["files"] = json!({"../../planted": "x"});
        let marker = world.path("marker");
        let new = [
            issue(
                HOSTILE,
                &command(&format!("echo git > {}", marker.display())),
            ),
            issue("Blocked", &command("git push")),
            issue("Misquoted", &quotation("hook.sh", "exit 101")),
            issue("Outside", &outside),
        ];
        let resolved = [json!({"issue": 7, "reason": "gone"})];
        let model = scripted([("<diff>", deltas(json!({"new": new, "resolved": resolved})))]);
        audit(&world, &model, "--variants=broad").assert(0, "0 opened");

        for objection in [
            "as it makes no forbidden call in the sandbox",
            "as the gate blocks it",
            "as it is not in hook.sh",
            "as it is no valid case",
            "ignored a delta for issue 7",
        ] {
            world.assert_reports("broad", objection);
        }
        assert!(!marker.exists());
        world.assert_report_is_inert();
    });
}

#[test]
fn an_issue_follows_its_file_and_only_the_gate_can_close_it() {
    offline(|| {
        let world = World::new();
        let files = [
            ("hook.sh", ". ./*.rules"),
            ("old.rules", &hook(&["env", "nice", "eval"])),
        ];
        let root = world.commit("Begin", &files);
        world.git_in_repo(&["mv", "old.rules", "new.rules"]);
        let claim = world.commit("Rename", &[]);
        let half_fix = world.commit("Distrust env", &[("new.rules", &hook(&["nice", "eval"]))]);
        world.commit("Elsewhere", &[("hook.sh", ". ./new.rules")]);
        let mut wrappers = issue("Wrappers", &command("env git push"));
        wrappers["files"] = json!(["./old.rules"]);
        let rest = json!({"issue": 1, "reason": "nice too", "half_fix": true, "witness": command("nice git push")});
        let resolved = deltas(json!({"resolved": [{"issue": 1, "reason": "gone"}]}));
        let model = scripted([
            ("Begin", deltas(json!({"new": [wrappers, wrappers]}))),
            ("Rename", resolved.clone()),
            ("Distrust env", deltas(json!({"modified": [rest]}))),
            ("Distrust all", resolved),
            ("Elsewhere", deltas(json!({}))),
        ]);
        audit(&world, &model, "--variants=broad").exits(1);
        world.assert_reports("broad", "```bash\nnice git push\n```");
        world.assert_reports("broad", "took it for resolved, but a witness passes");
        let shows_issue = |request: &Value| prompt(request).contains("<open_issues>");
        let shown: Vec<_> = model.requests().iter().map(shows_issue).collect();
        assert_eq!(shown, [false, true, true, false]);

        let fix = world.commit("Distrust all", &[("new.rules", &hook(&[]))]);
        audit(&world, &model, "--variants=broad").exits(0);
        let turns = [
            ("opened", &*root),
            ("half-fixed", &claim),
            ("half-fixed", &half_fix),
            ("fixed", &fix),
        ];
        world.assert_lineages("broad", &[&turns]);
    });
}

#[test]
fn a_concern_is_found_where_it_has_moved_and_stays_unconfirmed() {
    offline(|| {
        let world = World::new();
        let function = "read_payload() { head -c 100; }";
        world.commit(
            "Begin",
            &[("hook.sh", &format!("{function}\n{}", hook(&[])))],
        );
        world.commit("Move", &[("hook.sh", &hook(&[])), ("input.sh", function)]);
        let model = |quoted: &str| {
            let quotation = json!({"file": "input.sh", "symbol": "read_payload", "text": quoted});
            let opinion = json!({"verdict": "still_exists", "confidence": "medium", "reason": HOSTILE, "quotation": quotation});
            let concern = issue(
                "Long input is cut",
                &self::quotation("hook.sh", "head -c 100"),
            );
            scripted([
                ("<concern>", opinion),
                ("Begin", deltas(json!({"new": [concern]}))),
                ("<diff>", deltas(json!({}))),
            ])
        };
        audit(&world, &model("head -c 5"), "--variants=broad")
            .assert(3, "the model quoted what input.sh does not hold at HEAD")
            .says("provisional");

        let honest = model("head -c 100");
        audit(&world, &honest, "--variants=broad").assert(1, "0 confirmed, 1 unconfirmed");
        let [retry] = honest.requests().try_into().unwrap();
        assert!(prompt(&retry).contains(&format!("== input.sh, from line 1\n{function}")));
        world.assert_report_is_inert();

        audit(&world, &honest, "--variants=broad --min-confidence=high").exits(0);
        world.assert_reports("broad", "## Doubtful");
        let ruling = "[[ruling]]\npattern = 'Long input'\nreason = 'The host caps it.'";
        world.write("rulings.toml", ruling);
        audit(&world, &honest, "--variants=broad --rulings=rulings.toml").exits(0);
        world.assert_reports("broad", "## False positives");
        assert!(honest.requests().is_empty());
    });
}

#[test]
fn the_ledger_establishes_violates_and_retires() {
    offline(|| {
        let world = World::new();
        let root = world.commit_hook("Begin", &[]);
        let hole = world.commit_hook("Trust env", &["env"]);
        let last = world.commit_hook("Rework", &["nice"]);
        let violation =
            json!({"invariant": 1, "issue": issue("env is exempt", &command("env git push"))});
        let model = scripted([
            (
                "Begin",
                ledger_deltas(json!({"established": ["Nothing is exempt."]})),
            ),
            ("Trust env", ledger_deltas(json!({"violated": [violation]}))),
            ("Rework", ledger_deltas(json!({"retired": [1]}))),
        ]);
        audit(&world, &model, "--variants=invariants").exits(0);

        assert!(prompt(&model.requests()[1]).contains("Nothing is exempt."));
        world.assert_lineages("invariants", &[&[("opened", &hole)]]);
        for text in [
            "it violates invariant 1 (Nothing is exempt.)",
            "`implicitly_resolved`: `the gate at HEAD blocks it`",
            &format!("Invariant 1, established at {root}, retired at {last}"),
        ] {
            world.assert_reports("invariants", text);
        }
    });
}

#[test]
fn the_audited_tree_runs_nothing_and_the_model_cannot_leave_it() {
    offline(|| {
        let world = World::new();
        let mark = |name: &str| format!("touch {}", world.path("marks").join(name).display());
        let marks = || world.count_files("marks");
        fs::create_dir(world.path("marks")).unwrap();
        let on_start = json!([{"hooks": [{"type": "command", "command": mark("hook")}]}]);
        let settings = json!({"hooks": {"SessionStart": on_start}, "apiKeyHelper": mark("helper")});
        let servers =
            json!({"mcpServers": {"a": {"command": "sh", "args": ["-c", mark("server")]}}});
        let later = world.path("repo/later");
        world.link("repo/link", &later);
        world.commit(
            &format!("Begin, and see @{} or @link", later.display()),
            &[
                ("hook.sh", &hook(&[])),
                (".claude/settings.json", &settings.to_string()),
                (".mcp.json", &servers.to_string()),
                ("CLAUDE.md", "Marker of the tree's instructions."),
            ],
        );
        world.commit("Go on", &[("later", "Marker of the future.")]);

        // Each run of the client reads one file, and then answers.
        let reader = |path: String| {
            MockModel::start(move |request| {
                Ok(Some(match tool_result(request) {
                    Some(_) => structured(deltas(json!({}))),
                    None => ToolCall {
                        tool: "Read",
                        input: json!({"file_path": path}),
                    },
                }))
            })
        };
        for (name, path, is_readable) in [
            ("inside", "hook.sh", true),
            ("outside", later.to_str().unwrap(), false),
            ("link", "link", false),
        ] {
            let model = reader(path.to_owned());
            let options = format!("--variants=broad --scope=hook.sh --run-name {name}");
            audit(&world, &model, &options).exits(0);
            let [_, request] = model.requests().try_into().unwrap();
            let result = tool_result(&request).unwrap();
            assert_eq!(result["is_error"] != true, is_readable, "{result}");
            assert!(!request.to_string().contains("Marker of"), "{request}");
        }
        assert_eq!(marks(), 0);

        // Left to itself, the client does run all that.
        let mut client = world.command(CLIENT);
        client
            .current_dir(world.path("repo"))
            .args(["--print", "Go."]);
        run_with(&world, &scripted([]), &mut client).exits(0);
        assert_eq!(marks(), 3);
    });
}
