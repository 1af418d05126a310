//! Scans Lua, which reaches the system only through a few global tables and loaders.

use super::common::literal;
use super::common::words::{reach_if_listed, words};
use super::{LanguageSpec, Reach, ReadResult, Reading, Spawn};
use crate::cursor::Cursor;
use crate::names::Names;
use crate::text::Text;

pub(super) const SPEC: LanguageSpec = LanguageSpec { read, files: None };

const PRINTING_MEMBERS: Names =
    Names("read write lines stdin stdout stderr getenv time date clock exit");
const WRITING_MEMBERS: Names = Names("open output remove rename tmpname");

fn read(code: &Text, reading: &mut Reading) -> ReadResult {
    for word in words(Cursor::new(code)) {
        match word.text {
            "execute" | "popen" => {
                let command = literal::sole_argument(word.after, "");
                reading.start(command.map(Spawn::Shell), word.place())?;
            }
            "os" | "io" => {
                let member = word.word_after(".").ok_or(word.place())?.text;
                if !PRINTING_MEMBERS.contains(member) {
                    reading.reaches(reach_if_listed(WRITING_MEMBERS, member, Reach::Writes));
                }
            }
            "load" | "loadstring" | "_G" | "_ENV" | "getfenv" | "loaded" | "loadlib"
            | "getregistry" | "ffi" => return Err(word.place()),
            "require" if !word.next().trim_start_matches('(').starts_with(['"', '\'']) => {
                return Err(word.place());
            }
            "require" | "dofile" | "loadfile" | "package" | "debug" | "vim" => {
                reading.reaches(Reach::Anything);
            }
            _ => {}
        }
    }
    Ok(())
}
