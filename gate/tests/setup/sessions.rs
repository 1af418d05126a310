//! `shellgate replay --agent`: where each agent's sessions are found.

use std::path::Path;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::{GATE, Run, World};

/// Each agent, where it keeps a log, and a variable that moves the start of that path.
const STORES: [(&str, &str, &str, &str); 10] = [
    ("codex", "CODEX_HOME", ".codex", "/sessions/2026/01/02/"),
    ("codex", "CODEX_HOME", ".codex", "/archived_sessions/"),
    ("gemini", "GEMINI_CLI_HOME", "", "/.gemini/tmp/a/chats/"),
    ("copilot", "COPILOT_HOME", ".copilot", "/session-state/a/"),
    ("qwen", "QWEN_HOME", ".qwen", "/projects/a/chats/"),
    ("qwen", "QWEN_RUNTIME_DIR", ".qwen", "/projects/b/chats/"),
    ("pi", "PI_CODING_AGENT_DIR", ".pi/agent", "/sessions/a/"),
    (
        "pi",
        "PI_CODING_AGENT_SESSION_DIR",
        ".pi/agent/sessions",
        "/",
    ),
    (
        "opencode",
        "XDG_DATA_HOME",
        ".local/share",
        "/opencode/opencode.db",
    ),
    (
        "opencode",
        "OPENCODE_DB",
        ".local/share/opencode/opencode.db",
        "",
    ),
];

/// A session that began in `cwd`, with one call of git.
fn records(agent: &str, cwd: &Path, id: &str) -> Vec<Value> {
    let input = json!({"command": "git status"});
    let google = json!({"id": id, "name": "run_shell_command", "args": input});
    match agent {
        "codex" => vec![
            json!({"type": "session_meta", "payload": {"cwd": cwd}}),
            json!({"type": "response_item", "payload": {"type": "function_call", "call_id": id, "name": "shell_command", "arguments": input.to_string()}}),
        ],
        "gemini" => vec![
            json!({"projectHash": "0", "directories": [cwd]}),
            json!({"id": "m", "type": "gemini", "content": "", "toolCalls": [google]}),
        ],
        "copilot" => vec![
            json!({"type": "session.start", "data": {"context": {"cwd": cwd}}}),
            json!({"type": "tool.execution_start", "data": {"toolCallId": id, "toolName": "bash", "arguments": input}}),
        ],
        "qwen" => vec![
            json!({"sessionId": "s", "type": "assistant", "cwd": cwd, "message": {"parts": [{"functionCall": google}]}}),
        ],
        "pi" => vec![
            json!({"type": "session", "id": "s", "cwd": cwd}),
            json!({"type": "message", "message": {"content": [{"type": "toolCall", "id": id, "name": "bash", "arguments": input}]}}),
        ],
        "opencode" => {
            vec![json!({"type": "tool", "tool": "bash", "callID": id, "state": {"input": input}})]
        }
        _ => vec![
            json!({"role": "assistant", "message": {"content": [{"type": "tool_use", "name": "Shell", "input": input}]}}),
        ],
    }
}

impl World {
    fn add_log(&self, agent: &str, store: &str, name: &str, folder: &str, id: &str) {
        let cwd = self.path(folder);
        let lines = records(agent, &cwd, id)
            .into_iter()
            .map(|it| it.to_string() + "\n");
        let text: String = lines.collect();
        if agent != "opencode" {
            return self.write(&format!("{store}{name}.jsonl"), text);
        }
        let database = Connection::open(self.prepare(store)).unwrap();
        let tables = "CREATE TABLE IF NOT EXISTS session (id, directory);
            CREATE TABLE IF NOT EXISTS part (session_id, data)";
        database.execute_batch(tables).unwrap();
        for (table, value) in [("session", cwd.to_str().unwrap()), ("part", &text)] {
            let insert = format!("INSERT INTO {table} VALUES (?, ?)");
            database.execute(&insert, [name, value]).unwrap();
        }
    }

    fn replay(&self, agent: &str) -> Run {
        self.run(&["replay", "--agent", agent])
    }
}

#[test]
fn each_agent_yields_the_projects_calls_once() {
    for (agent, variable, start, rest) in STORES {
        let world = World::new();
        let store = format!("home/{start}{rest}");
        world.add_log(agent, &store, "a", "project-old", "1");
        world.replay(agent).assert(2, "holds no session of");
        world.add_log(agent, &store, "b", "project", "2");
        world.add_log(agent, &store, "fork", "project", "2");
        world.add_log(agent, &store, "c", "project/web", "3");
        world.replay(agent).assert(0, "1 call read");
        world.write("project/.git/HEAD", "");
        world.replay(agent).assert(0, "2 calls read");

        world.add_log(agent, &format!("moved{rest}"), "d", "project", "4");
        let mut replay = world.command(GATE, &["replay", "--agent", agent]);
        Run::of(replay.env(variable, world.path("moved"))).assert(0, "1 call read");
    }
}

#[test]
fn cursors_sessions_are_known_by_their_folders_name() {
    let world = World::new();
    let path = world.path("project").display().to_string();
    let words = path.split(|it: char| !it.is_ascii_alphanumeric());
    let name = words
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    for (name, code, answer) in [
        (format!("{name}-old"), 2, "no session"),
        (name, 0, "1 call"),
    ] {
        let store = format!("home/.cursor/projects/{name}/agent-transcripts/a/");
        world.add_log("cursor", &store, "a", "project", "");
        world.replay("cursor").assert(code, answer);
    }
}

#[test]
fn all_takes_every_agent_and_none_takes_claude_code() {
    let world = World::new();
    world.replay("all").assert(2, "no agent has a session of");
    for (index, (agent, _, start, rest)) in STORES.iter().enumerate() {
        let id = index.to_string();
        world.add_log(agent, &format!("home/{start}{rest}"), &id, "project", &id);
    }
    world.write("home/.codex/sessions/cut.jsonl.zst", "not an archive");
    world
        .replay("all")
        .assert(0, "10 calls read")
        .complains("cut.jsonl.zst");
    world.run(&["replay"]).assert(2, "try --agent all");
}

#[test]
fn an_agents_calls_meet_its_own_hooks_policy() {
    let world = World::new();
    world.add_log("qwen", "home/.qwen/projects/", "a", "project", "1");
    world.install(&["--policy", "never"]);
    world.install(&["--agent", "qwen", "--policy", "read-only"]);
    world.replay("qwen").assert(0, "1 passed");
    world.replay("all").assert(0, "1 denied");
}
