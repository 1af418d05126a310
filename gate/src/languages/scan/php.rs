//! Scans PHP. Any string can name a function there, so only listed calls count as harmless.

use super::{Word, backquotes, words};
use crate::cursor::Cursor;
use crate::languages::glossary::{Table, index, is_word_character};
use crate::languages::{Determined, Reach, Reading, Spawn, literal};
use crate::text::Text;

const SIGILS: &str = "$";

#[derive(Clone, Copy)]
enum Meaning {
    Reaches(Reach),
    Shell,
    Opaque,
    Loads,
}

const WORDS: Table<Meaning> = &[
    (
        Meaning::Shell,
        "system exec shell_exec passthru popen proc_open",
    ),
    (
        Meaning::Opaque,
        "eval pcntl_exec create_function call_user_func call_user_func_array forward_static_call \
         reflectionfunction fromcallable ffi",
    ),
    (
        Meaning::Loads,
        "include include_once require require_once new use",
    ),
    (
        Meaning::Reaches(Reach::Writes),
        "file_put_contents fopen fwrite fclose mkdir rename copy unlink",
    ),
    (
        Meaning::Reaches(Reach::Prints),
        "if elseif for foreach while switch array isset empty exit die echo print printf sprintf \
         print_r var_dump var_export count strlen strpos substr trim implode explode strtolower \
         strtoupper str_replace str_contains str_starts_with preg_match preg_match_all \
         preg_replace json_encode json_decode file file_get_contents file_exists is_dir is_file \
         fgets getenv in_array array_keys date time phpversion",
    ),
];

pub(in crate::languages) fn read(code: &Text, reading: &mut Reading) -> Determined {
    backquotes(Cursor::new(code), SIGILS, reading)?;
    let meanings = index(WORDS);
    for word in words(Cursor::new(code)) {
        let is_variable = word.before.ends_with('$');
        let is_called = word.next().starts_with('(');
        let meaning = meanings.get(word.text.to_ascii_lowercase().as_str());
        match meaning.filter(|_| !is_variable) {
            Some(Meaning::Shell) => reading.start(command(&word), word.place())?,
            Some(Meaning::Opaque) => return Err(word.place()),
            Some(Meaning::Loads) => reading.reaches(Reach::Anything),
            Some(Meaning::Reaches(reach)) => reading.reaches(*reach),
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

#[cfg(test)]
mod tests {
    use crate::languages::{Language::Php, testing::check};

    #[test]
    fn reads_php() {
        check(Php, "Prints", &["echo strlen('a') * (1 + $system);"]);
        check(Php, "Writes", &["file_put_contents('a', 'b');"]);
        check(Php, "Anything", &["array_map($f, $a);", "require 'a.php';"]);
        check(
            Php,
            "sh: ls",
            &["SYSTEM('ls');", "exec(\"ls\", $out);", "echo `ls`;"],
        );
        check(
            Php,
            "Unknown",
            &[
                "system('l' . 's');",
                "system(\"$a\");",
                "$f('ls');",
                "('a' . 'b')('ls');",
                "eval($a);",
            ],
        );
    }
}
