//! Scans PHP. Any string can name a function there, so only listed calls count as harmless.

use super::common::literal;
use super::common::words::Effect::{self, Opaque, Reaches, Spawns};
use super::common::words::{Table, Word, backquotes, index, is_word_character, words};
use super::{LanguageSpec, Reach, ReadResult, Reading, Spawn};
use crate::cursor::Cursor;
use crate::text::Text;

pub(super) const SPEC: LanguageSpec = LanguageSpec { read, files: None };

const SIGILS: &str = "$";

const WORDS: &Table<Effect> = &[
    (Spawns, "system exec shell_exec passthru popen proc_open"),
    (
        Opaque,
        "eval pcntl_exec create_function call_user_func call_user_func_array forward_static_call \
         reflectionfunction fromcallable ffi",
    ),
    (
        Reaches(Reach::Anything),
        "include include_once require require_once new use",
    ),
    (
        Reaches(Reach::Writes),
        "file_put_contents fopen fwrite fclose mkdir rename copy unlink",
    ),
    (
        Reaches(Reach::Prints),
        "if elseif for foreach while switch array isset empty exit die echo print printf sprintf \
         print_r var_dump var_export count strlen strpos substr trim implode explode strtolower \
         strtoupper str_replace str_contains str_starts_with preg_match preg_match_all \
         preg_replace json_encode json_decode file file_get_contents file_exists is_dir is_file \
         fgets getenv in_array array_keys date time phpversion",
    ),
];

fn read(code: &Text, reading: &mut Reading) -> ReadResult {
    backquotes(Cursor::new(code), SIGILS, reading)?;
    let effects = index(WORDS);
    for word in words(Cursor::new(code)) {
        let is_variable = word.before.ends_with('$');
        let is_called = word.next().starts_with('(');
        let effect = effects.get(word.text.to_ascii_lowercase().as_str());
        match effect.filter(|_| !is_variable) {
            Some(Spawns) => reading.start(command(&word), word.place())?,
            Some(Opaque) => return Err(word.place()),
            Some(Reaches(reach)) => reading.reaches(*reach),
            None if is_called && (is_variable || matches!(word.text, ")" | "]")) => {
                return Err(word.place());
            }
            // A comment may stand between a function and its arguments.
            None if is_called
                && (word.text.starts_with(is_word_character)
                    || "'\"}/".contains(word.text)
                    || !word.after.rest().trim_start_matches(' ').starts_with('(')) =>
            {
                reading.reaches(Reach::Anything);
            }
            None => {}
        }
    }
    Ok(())
}

fn command(word: &Word<'_>) -> Option<Spawn> {
    let mut cursor = word.after;
    literal::eat(&mut cursor, "(").then_some(())?;
    let command = literal::string(&mut cursor, SIGILS)?;
    (literal::eat(&mut cursor, ")") || cursor.eat(",")).then_some(Spawn::Shell(command))
}
