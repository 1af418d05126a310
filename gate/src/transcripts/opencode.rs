//! OpenCode's SQLite database, which holds the sessions of all projects. It holds credentials too,
//! and only the tables `session` and `part` are read. A row's number stands in for a line's.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::Call;
use super::json_lines::{Item, Line, Record, SQLITE_HEADER};
use super::session::{Session, Tool};

pub(super) const FILE_NAME: &str = "opencode.db";

const SHELL: Tool<'_> = Tool {
    name: "bash",
    shell: None,
    folder: Some("workdir"),
};

/// Looking into a pipe would use up its start.
pub(super) fn is_database(path: &Path) -> bool {
    let mut header = [0; SQLITE_HEADER.len()];
    let read = |mut file: File| file.read_exact(&mut header);
    path.is_file() && File::open(path).and_then(read).is_ok() && header == SQLITE_HEADER
}

/// Whether a wanted session may be there. If that cannot be told, reading will say why.
pub(super) fn may_hold(path: &Path, is_wanted: &dyn Fn(&str) -> bool) -> bool {
    let sessions = open(path).and_then(|it| sessions(&it));
    sessions.map_or(true, |all| all.iter().any(|(_, folder)| is_wanted(folder)))
}

/// The calls are gathered at once, since a slow reader would keep the client from emptying its
/// write-ahead log.
pub(super) fn read(path: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Item<Call>> {
    let mut items = Vec::new();
    if let Err(error) = gather(path, is_wanted, &mut items) {
        if let Some(Item::Value(line, _) | Item::DamagedLine(line, _)) = items.last() {
            let cause = format!("cannot be read from here on: {error}");
            items.push(Item::DamagedLine(line.clone(), cause));
        } else {
            let cause = format!("cannot be read as OpenCode's database: {error}");
            items.push(Item::UnusableFile(path.into(), cause));
        }
    }
    items
}

fn open(path: &Path) -> rusqlite::Result<Connection> {
    // A running or killed client has its latest calls in the write-ahead log. If there is none,
    // even a read-only connection would create one and leave it, or fail in a read-only folder.
    let mut log = path.canonicalize().unwrap_or_default().into_os_string();
    log.push("-wal");
    let immutable = u8::from(!Path::new(&log).exists());
    let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let database =
        Connection::open_with_flags(format!("file:{name}?immutable={immutable}"), flags)?;
    // A view under a table's name could yield rows for ever.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    Ok(database)
}

/// Each one's id and folder. A subagent has a session of its own.
fn sessions(database: &Connection) -> rusqlite::Result<Vec<(String, String)>> {
    let mut query = database.prepare("SELECT id, directory FROM session ORDER BY rowid")?;
    let rows = query.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    rows.collect()
}

fn gather(
    path: &Path,
    is_wanted: &dyn Fn(&str) -> bool,
    items: &mut Vec<Item<Call>>,
) -> rusqlite::Result<()> {
    let database = open(path)?;
    let sessions = sessions(&database)?;
    let mut parts =
        database.prepare("SELECT rowid, data FROM part WHERE session_id = ? ORDER BY rowid")?;
    for (id, folder) in sessions.into_iter().filter(|(_, it)| is_wanted(it)) {
        // Each session is a log of its own, as a fork copies its parent's calls.
        let log: Arc<Path> = Arc::from(path);
        let mut session = Session::default();
        session.folder = Some(folder).filter(|it| !it.is_empty());
        let mut rows = parts.query([id])?;
        while let Some(row) = rows.next()? {
            let line = Line {
                path: Arc::clone(&log),
                number: row.get::<_, i64>(0)?.unsigned_abs(),
            };
            let text = row.get_ref(1)?.as_str();
            let text = text.map_err(|_| "`data` is not UTF-8 text".to_owned());
            let call = match text.and_then(Record::parse) {
                Ok(part) => call(&part, &session),
                Err(cause) => Some(Err(cause)),
            };
            items.extend(call.map(|call| match call {
                Ok(call) => Item::Value(line, call),
                Err(cause) => Item::DamagedLine(line, cause),
            }));
        }
    }
    Ok(())
}

fn call(part: &Record<'_>, session: &Session) -> Option<Result<Call, String>> {
    let is_shell = part.is("type", "tool") && part.is("tool", SHELL.name);
    let state = part.object("state").filter(|_| is_shell)?;
    let (call, _) = session.call(&SHELL, &state, "input")?;
    Some(super::call(
        (call, part.text("callID")),
        &state,
        session.folder.clone(),
    ))
}
