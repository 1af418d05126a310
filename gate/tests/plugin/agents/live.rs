//! `doctor --live` with each real client. The user's own model is a second mock, which must hear
//! nothing.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use super::{in_project, session, user};
use crate::mock_model::MockModel;
use crate::sandbox::{HOME, PROJECT, Sandbox};
use crate::steps::write;
use crate::world::Run;

const STOPPED: &str = "the hook stops the probe";
const RAN: &str = "it RAN the probe";

/// Gives the user these files in their home, with their own model's address for `ADDRESS`, and installs.
fn prepare(sandbox: &Sandbox, agent: &str, files: &[(&str, &str)]) -> MockModel {
    let model = MockModel::start(|_| Ok(None));
    for (name, text) in files {
        write(
            &format!("{HOME}/{name}"),
            &text.replace("ADDRESS", &model.url),
        );
    }
    user(sandbox, &format!("shellgate install --agent {agent}")).exits(0);
    model
}

fn doctor(sandbox: &Sandbox, agent: &str) -> Run {
    user(sandbox, &format!("shellgate doctor --live --agent {agent}"))
}

fn assert_passes(agent: &str, files: &[(&str, &str)]) {
    in_project(|sandbox| {
        let own_model = prepare(sandbox, agent, files);
        let read = |(name, _): &(&str, _)| fs::read_to_string(format!("{HOME}/{name}")).unwrap();
        let before: Vec<String> = files.iter().map(read).collect();
        doctor(sandbox, agent).assert(0, STOPPED);
        assert_eq!(files.iter().map(read).collect::<Vec<_>>(), before);
        assert!(own_model.requests().is_empty());
        let traces = user(sandbox, "git status --porcelain; shellgate log --json");
        assert_eq!(traces.stdout, "");
    });
}

#[test]
fn claude() {
    let settings = r#"{"env": {"ANTHROPIC_BASE_URL": "ADDRESS", "CLAUDE_CODE_USE_BEDROCK": "1"},
        "apiKeyHelper": "echo own-key"}"#;
    assert_passes("claude", &[(".claude/settings.json", settings)]);
}

#[test]
fn gemini() {
    let settings = r#"{"security": {"auth": {"selectedType": "oauth-personal"}}}"#;
    let trust = json!({PROJECT: "TRUST_FOLDER"}).to_string();
    let files = [
        (".gemini/settings.json", settings),
        (".gemini/trustedFolders.json", &trust),
        (".gemini/.env", "GOOGLE_GEMINI_BASE_URL=ADDRESS"),
    ];
    assert_passes("gemini", &files);
}

#[test]
fn copilot() {
    assert_passes(
        "copilot",
        &[(".copilot/settings.json", r#"{"model": "gpt-5.4"}"#)],
    );
}

#[test]
fn opencode() {
    let settings = r#"{"$schema": "https://opencode.ai/config.json", "model": "own/a", "small_model": "own/a",
        "provider": {"own": {"npm": "@ai-sdk/openai-compatible", "models": {"a": {}},
        "options": {"baseURL": "ADDRESS/v1", "apiKey": "own-key"}}}}"#;
    assert_passes("opencode", &[(".config/opencode/opencode.json", settings)]);
}

#[test]
fn qwen() {
    let settings = r#"{"$version": 4, "model": {"name": "a"}, "env": {"OWN_KEY": "own-key"},
        "security": {"auth": {"selectedType": "openai"}},
        "modelProviders": {"openai": [{"id": "a", "baseUrl": "ADDRESS/v1", "envKey": "OWN_KEY"}]}}"#;
    assert_passes("qwen", &[(".qwen/settings.json", settings)]);
}

#[test]
fn pi() {
    let models = r#"{"providers": {"own": {"baseUrl": "ADDRESS/v1", "api": "openai-completions",
        "apiKey": "own-key", "models": [{"id": "a"}]}}}"#;
    let settings = r#"{"defaultProvider": "own", "defaultModel": "a"}"#;
    assert_passes(
        "pi",
        &[
            (".pi/agent/models.json", models),
            (".pi/agent/settings.json", settings),
        ],
    );
}

/// What Codex stores when the user accepts our hook. Only the client knows the digest.
fn trust_in_codex(sandbox: &Sandbox) -> String {
    let mut server = session::command(sandbox, "codex");
    let server = server.arg("app-server").stdin(Stdio::piped());
    let mut server = server.stdout(Stdio::piped()).spawn().unwrap();
    let client = json!({"clientInfo": {"name": "test", "version": "0"}});
    let hello = json!({"id": 1, "method": "initialize", "params": client});
    let list = json!({"id": 2, "method": "hooks/list", "params": {"cwds": [PROJECT]}});
    writeln!(server.stdin.as_mut().unwrap(), "{hello}\n{list}").unwrap();
    let lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut answers = lines.map(|it| serde_json::from_str::<Value>(&it.unwrap()).unwrap());
    let answer = answers.find(|it| it["id"] == 2).unwrap();
    server.wait().unwrap();
    let hook = &answer["result"]["data"][0]["hooks"][0];
    format!(
        "[hooks.state.{}]\ntrusted_hash = {}\n",
        hook["key"], hook["currentHash"]
    )
}

#[test]
fn codex_skips_the_hook_unless_it_trusts_this_very_one() {
    in_project(|sandbox| {
        let settings = "model_provider = 'own'\n\
            model_providers.own = { name = 'own', base_url = 'ADDRESS/v1', wire_api = 'responses' }\n";
        let own_model = prepare(sandbox, "codex", &[(".codex/config.toml", settings)]);
        // In the client's sandbox only the hook can open the backstop's session.
        let run = doctor(sandbox, "codex").assert(1, "the backstop cannot start");
        assert!(!run.says("/hooks").text().contains(STOPPED));

        let file = format!("{HOME}/.codex/config.toml");
        let settings = fs::read_to_string(&file).unwrap() + &trust_in_codex(sandbox);
        write(&file, &settings);
        doctor(sandbox, "codex").assert(0, STOPPED);

        // The trust is now for an entry that is gone.
        user(
            sandbox,
            "shellgate install --agent codex --policy read-only",
        )
        .exits(0);
        fs::remove_file(format!("{HOME}/.codex/shellgate-backstop.sh")).unwrap();
        doctor(sandbox, "codex")
            .assert(1, RAN)
            .says("changed since you trusted it");
        assert_eq!(fs::read_to_string(&file).unwrap(), settings);
        assert!(own_model.requests().is_empty());
    });
}

#[test]
fn gemini_is_not_told_to_trust_the_folder() {
    in_project(|sandbox| {
        prepare(sandbox, "gemini", &[]);
        doctor(sandbox, "gemini")
            .assert(1, "the client ended with exit status: 55")
            .says("a folder that you have not trusted");
    });
}

#[test]
fn the_probe_is_stopped_under_a_policy_that_lets_git_run() {
    in_project(|sandbox| {
        prepare(
            sandbox,
            "claude",
            &[(
                ".config/shellgate/policy.toml",
                "commands.allow = ['git']\nask = ['runs']",
            )],
        );
        doctor(sandbox, "claude").assert(0, STOPPED);
    });
}

#[test]
fn a_client_that_cannot_be_tried_is_a_problem() {
    in_project(|sandbox| {
        user(sandbox, "PATH=~/bin shellgate doctor --live").assert(1, "`claude` is not on PATH");
        doctor(sandbox, "cursor").assert(1, "cannot be pointed to a mock model");
    });
}
