//! Scans Lua, which reaches the system only through a few global tables and loaders.

use super::{reach_if_listed, words};
use crate::cursor::Cursor;
use crate::languages::glossary::lists;
use crate::languages::{Determined, Reach, Reading, Spawn, literal};
use crate::text::Text;

const PRINTING_MEMBERS: &str = "read write lines stdin stdout stderr getenv time date clock exit";
const WRITING_MEMBERS: &str = "open output remove rename tmpname";

pub(in crate::languages) fn read(code: &Text, reading: &mut Reading) -> Determined {
    for word in words(Cursor::new(code)) {
        match word.text {
            "execute" | "popen" => {
                let command = literal::sole_argument(word.after, "");
                reading.start(command.map(Spawn::Shell), word.place())?;
            }
            "os" | "io" => {
                let member = word.word_after(".").ok_or(word.place())?.text;
                if !lists(PRINTING_MEMBERS, member) {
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

#[cfg(test)]
mod tests {
    use crate::languages::{Language::Lua, testing::check};

    #[test]
    fn reads_lua() {
        check(Lua, "Prints", &["io.write(os.getenv('A'))"]);
        check(Lua, "Writes", &["io.open('a', 'w')"]);
        check(Lua, "Anything", &["require('lfs')"]);
        check(
            Lua,
            "sh: ls",
            &["os.execute('ls')", "io.popen(\"ls\"):read()"],
        );
        check(
            Lua,
            "Unknown",
            &[
                "os.execute('l' .. 's')",
                "os['exe' .. 'cute'](x)",
                "load(x)()",
                "_G.x",
            ],
        );
    }
}
