//! OpenCode's database.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde_json::{Value, json};
use shellgate::transcripts;
use tempfile::TempDir;

use crate::{log, placed};

const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    CREATE TABLE session (id text PRIMARY KEY, directory text);
    CREATE TABLE part (session_id text, data text);
    INSERT INTO session VALUES ('p', '/p'), ('w', 'C:\\w');";

/// The folder's name has the characters that mean something in SQLite's URIs.
fn database(schema: &str) -> (TempDir, PathBuf, Connection) {
    let folder = TempDir::with_prefix(if cfg!(windows) { "a %41#" } else { "a %41#?" }).unwrap();
    let path = folder.path().join("opencode.db");
    let client = Connection::open(&path).unwrap();
    client.execute_batch(schema).unwrap();
    (folder, path, client)
}

fn add(client: &Connection, session: &str, tool: &str, input: &Value) {
    let part = json!({"type": "tool", "tool": tool, "state": {"status": "error", "input": input}});
    let row = [session, &part.to_string()];
    client
        .execute("INSERT INTO part VALUES (?, ?)", row)
        .unwrap();
}

fn read(path: &Path) -> Vec<String> {
    placed(transcripts::read(path))
}

#[test]
fn a_closed_database_is_read_and_left_alone() {
    let (folder, path, client) = database(SCHEMA);
    add(&client, "p", "bash", &json!({"command": "a"}));
    add(&client, "w", "bash", &json!({"command": "b"}));
    add(&client, "p", "bash", &json!({}));
    add(&client, "p", "task", &json!({"command": "c"}));
    let damage = "INSERT INTO part VALUES ('p', '{'), ('p', NULL)";
    client.execute(damage, []).unwrap();
    add(
        &client,
        "p",
        "bash",
        &json!({"command": "d", "workdir": "sub"}),
    );
    drop(client);

    let before = fs::read(&path).unwrap();
    let expected = [
        "bash in /p: a",
        "line 5: the JSON is cut off",
        "line 6: `data` is not UTF-8 text",
        "bash in /p/sub: d",
        r"powershell in C:\w: b",
    ];
    assert_eq!(read(folder.path()), expected);
    assert_eq!(fs::read(&path).unwrap(), before);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let only = transcripts::read_sessions(&path, &|it| it != "/p");
    assert_eq!(placed(only), expected[4..]);
    assert_eq!(transcripts::logs_of(&path, &|it| it == "/p"), [&*path]);
    assert!(transcripts::logs_of(&path, &|it| it == "/q").is_empty());
}

#[test]
fn a_database_is_known_by_its_header_under_any_name() {
    let (folder, path, client) = database(SCHEMA);
    drop(client);
    let moved = folder.path().join("moved");
    fs::rename(path, &moved).unwrap();
    assert_eq!(transcripts::logs_of(&moved, &|it| it == "/p"), [&*moved]);
}

#[test]
fn the_write_ahead_log_of_a_running_or_killed_client_is_read() {
    let (folder, path, client) = database(SCHEMA);
    add(&client, "p", "bash", &json!({"command": "committed"}));
    client.execute_batch("BEGIN IMMEDIATE").unwrap();
    add(&client, "p", "bash", &json!({"command": "open"}));
    assert_eq!(read(&path), ["bash in /p: committed"]);

    let at = |name: &str| folder.path().join(name);
    fs::copy(&path, at("killed")).unwrap();
    fs::copy(at("opencode.db-wal"), at("killed-wal")).unwrap();
    let files = || ["killed", "killed-wal"].map(|it| fs::read(at(it)).unwrap());
    let before = files();
    assert_eq!(read(&at("killed")), ["bash in /p: committed"]);
    assert!(files() == before);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&path, at("link")).unwrap();
        assert_eq!(read(&at("link")), ["bash in /p: committed"]);
    }
}

#[test]
fn another_database_or_a_broken_one_is_named() {
    let refusal = |cause| {
        [format!(
            "file: cannot be read as OpenCode's database: {cause}"
        )]
    };
    let (_folder, path, _) = database("CREATE TABLE other (a)");
    assert_eq!(read(&path), refusal("no such table: session"));
    assert_eq!(transcripts::logs_of(&path, &|_| false), [&*path]);

    let (_folder, path, _) =
        database("CREATE VIEW session AS SELECT 'a' id, 'b' directory, 1 rowid");
    assert_eq!(
        read(&path),
        refusal("access to view \"session\" prohibited")
    );

    let (_folder, path, client) = database(SCHEMA);
    drop(client);
    let bytes = fs::read(&path).unwrap();
    assert!(log(&bytes)[0].contains("an SQLite database"));
    fs::write(&path, &bytes[..5000]).unwrap();
    assert_eq!(read(&path), refusal("database disk image is malformed"));
}
