//! The shell text that keeps a session's folder on PATH, and marks the calls that are typed.

use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shellgate::backstop;

use super::session::{Origin, Session};
use super::system;
use crate::places;

/// Names the file that each bash reads before its script, after any profile.
pub(super) const STARTUP_VARIABLE: &str = "BASH_ENV";

/// Names the sessions in whose tool a call was typed. The hook protects this and the next.
pub(super) const TYPED_VARIABLE: &str = "SHELLGATE_BACKSTOP_TYPED";

/// The id of the innermost bash. A shell becomes its last command, and leaves no other trace.
pub(super) const SHELL_VARIABLE: &str = "SHELLGATE_BACKSTOP_SHELL";

/// For an agent that sets its tool's variables itself.
#[derive(Deserialize, Serialize)]
pub(crate) struct Variables {
    /// Goes first on PATH.
    pub(crate) folder: PathBuf,
    /// The value for [`STARTUP_VARIABLE`].
    startup: String,
}

impl Variables {
    pub(super) fn of(session: &Session) -> Self {
        Self {
            folder: session.folder.clone(),
            startup: startup_value(session),
        }
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn text_of(path: &Path) -> io::Result<String> {
    let text = system::for_bash(places::utf8("the backstop", path)?);
    if text.contains(':') {
        return Err(io::Error::other("PATH cannot hold a folder with a colon"));
    }
    Ok(text)
}

pub(super) fn startup_file(session: &Session) -> PathBuf {
    session.folder.join("startup.sh")
}

/// bash expands the variable's value as it would between double quotes.
pub(super) fn startup_value(session: &Session) -> String {
    let escaped = |it| r"\$`".contains(it).then_some('\\').into_iter().chain([it]);
    let path = startup_file(session);
    path.to_string_lossy().chars().flat_map(escaped).collect()
}

/// Debian's `/etc/profile` resets PATH. The redirection keeps our lines out of `bash -x`.
pub(super) fn startup(session: &Session) -> io::Result<String> {
    let mut text = String::new();
    if let Some(earlier) = &session.startup_file {
        let earlier = earlier.replace('"', "\\\"");
        _ = writeln!(text, "if [ -e \"{earlier}\" ]; then . \"{earlier}\"; fi");
    }
    let folder = quoted(&text_of(&session.folder)?);
    _ = writeln!(
        text,
        "{{ if shopt -q login_shell; then PATH={folder}:$PATH; fi; }} 2>/dev/null"
    );
    if session.origin == Origin::Client {
        _ = writeln!(text, "{{ export {SHELL_VARIABLE}=$$; }} 2>/dev/null");
    }
    Ok(text)
}

/// For the shell of an agent's tool, bash or zsh, which evaluates each command at its top level.
/// No child sees the function, and a script that the shell sources lies deeper in its stack.
pub(super) fn for_tool(session: &Session) -> io::Result<String> {
    let folder = quoted(&text_of(&session.folder)?);
    let (startup, name) = (quoted(&startup_value(session)), session.name());
    let mut text = format!(
        r#"
export PATH={folder}:"$PATH" {STARTUP_VARIABLE}={startup}
SHELLGATE_BACKSTOP_SESSIONS="${{SHELLGATE_BACKSTOP_SESSIONS-}} {name}"
"#
    );
    for program in backstop::programs() {
        _ = write!(
            text,
            r#"typeset -f {program} >/dev/null || function {program} {{
  if [ -z "${{BASH_SOURCE[1]-}}${{funcstack[3]-}}" ]; then
    {TYPED_VARIABLE}=$SHELLGATE_BACKSTOP_SESSIONS command {program} "$@"
  else
    command {program} "$@"
  fi
}}
"#
        );
    }
    Ok(text)
}
