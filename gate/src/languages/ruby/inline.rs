//! Scans Ruby for the methods that start programs, evaluate text or call a method by its name.

use crate::cursor::Cursor;
use crate::languages::common::literal;
use crate::languages::common::words::Effect::{self, Opaque, Reaches, Spawns};
use crate::languages::common::words::{
    Table, Word, backquotes, index, is_word_character, reach_if_listed, words,
};
use crate::languages::{Reach, ReadResult, Reading};
use crate::names::Names;
use crate::text::Text;

const SIGILS: &str = "#";
const HARMLESS_LIBRARIES: Names = Names("json set time date csv digest base64 pp");

pub(super) const SPAWNING: Names =
    Names("system exec spawn popen popen2 popen2e popen3 capture2 capture2e capture3");

const WORDS: &Table<Effect> = &[
    (Spawns, SPAWNING.0),
    (
        Opaque,
        "eval instance_eval class_eval module_eval __send__ public_send instance_method \
        public_method singleton_method define_method alias_method const_get syscall pipeline_r \
        pipeline_w pipeline_rw pipeline_start PTY Fiddle FFI ERB RubyVM ObjectSpace",
    ),
    (
        Reaches(Reach::Anything),
        "load autoload require_relative to_sym intern to_proc inject \
        reduce enum_for to_enum alias binding trap set_trace_func trace_var Kernel Object Process \
        Marshal Gem ARGV ARGF superclass ancestors class singleton_class subclasses owner \
        Class Module LOAD_PATH",
    ),
    (
        Reaches(Reach::Writes),
        "new rename delete unlink symlink link chmod \
        mkdir truncate reopen copy_stream",
    ),
];

pub(super) fn read(code: &Text, reading: &mut Reading) -> ReadResult {
    let effects = index(WORDS);
    let (preamble_end, plain_end) = (preamble_end(code), plain_end(code));
    for word in words(Cursor::new(code)) {
        let reach = match (word.text, effects.get(word.text)) {
            ("`", _) if hides_command(&word) => return Err(word.place()),
            ("`", _) => Reach::Anything,
            // The load path.
            ("$", _) if word.after.rest().starts_with([':', '-']) => Reach::Anything,
            ("x", _) if word.before.ends_with('%') => {
                reading.start(word.quoted_command(SIGILS), word.place())?;
                continue;
            }
            // A block made from a computed symbol calls any method.
            ("&", _) if !word.before.ends_with('&') && !is_plain_block(word.next()) => {
                Reach::Anything
            }
            // Opaque as a call, but also common words.
            ("send" | "method" | "pipeline", _) => {
                let is_call = word.before.ends_with('.')
                    || word.next().starts_with(['(', ':', '"', '\''])
                    || (word.before.len() >= plain_end && takes_bare_argument(&word));
                (!is_call).then_some(Reach::Anything).ok_or(word.place())?
            }
            // These run a file name that starts with `|`.
            ("open" | "IO", _) if word.before.ends_with("File.") => Reach::Writes,
            ("open" | "IO", _) => opening_reach(&word).ok_or(word.place())?,
            // So do these as methods of the class `IO`, which any stream leads to.
            ("read" | "binread" | "readlines" | "foreach" | "write" | "binwrite", _)
                if may_open_pipe(&word) =>
            {
                return Err(word.place());
            }
            ("write" | "binwrite", _) => Reach::Writes,
            // It may run after a write, and load what was written.
            ("require", _) if word.before.len() >= preamble_end => Reach::Anything,
            ("require", _) => first_string(&word).map_or(Reach::Anything, |name| {
                reach_if_listed(HARMLESS_LIBRARIES, name.as_str(), Reach::Prints)
            }),
            (_, Some(Spawns)) => {
                reading.start(word.command(SIGILS), word.place())?;
                continue;
            }
            (_, Some(Opaque)) => return Err(word.place()),
            (_, Some(Reaches(reach))) => *reach,
            (_, None) => continue,
        };
        reading.reaches(reach);
    }
    backquotes(Cursor::new(code), SIGILS, reading)
}

/// Where the `require` statements that start the program end.
fn preamble_end(code: &Text) -> usize {
    let (mut cursor, mut end) = (Cursor::new(code), 0);
    while literal::eat(&mut cursor, "require") {
        literal::eat(&mut cursor, "(");
        if literal::string(&mut cursor, SIGILS).is_none() {
            break;
        }
        cursor.eat_while(|c| "); ".contains(c));
        end = cursor.at();
    }
    end
}

/// Where a leading `puts "…"` ends. So early in a program there is no doubt that it is a string.
fn plain_end(code: &Text) -> usize {
    let mut cursor = Cursor::new(code);
    literal::skip_space(&mut cursor);
    cursor.eat_while(is_word_character);
    literal::eat(&mut cursor, "(");
    literal::string(&mut cursor, SIGILS).map_or(0, |_| cursor.at())
}

/// Whether a backquote may name the method `` ` `` or open a here-document. Either
/// way the command is not what follows it. A comment may separate a method from its dot.
fn hides_command(word: &Word<'_>) -> bool {
    let before = word.before;
    // It closes a command such as `ls .`.
    if before.rfind('`').is_some() && !takes_bare_argument(word) {
        return false;
    }
    let lead = before.trim_end();
    let starts_line = before.trim_end_matches([' ', '\t']).ends_with('\n');
    lead.ends_with(['.', '\\'])
        || lead.ends_with("::")
        || before.ends_with(':')
        || before.trim_end_matches(['~', '-']).ends_with("<<")
        || starts_line && lead.contains('#')
}

/// Whether the word may be a call without parentheses, as in `send name, argument`.
fn takes_bare_argument(word: &Word<'_>) -> bool {
    let rest = word.after.rest().trim_start_matches([' ', '\t']);
    rest.starts_with(|c| !"=,.;)]}|\n".contains(c))
}

fn may_open_pipe(word: &Word<'_>) -> bool {
    let receiver = word
        .before
        .trim_end()
        .trim_end_matches(['.', '&', ':', ')']);
    match first_string(word) {
        Some(name) => name.as_str().starts_with('|') && !receiver.ends_with("File"),
        None => receiver.ends_with("class"),
    }
}

fn is_plain_block(rest: &str) -> bool {
    let is_named = |name: &str| name.starts_with(|c: char| c.is_ascii_alphabetic());
    rest.starts_with(['&', '.']) || rest.strip_prefix(':').is_some_and(is_named)
}

/// The string that a call's arguments start with, if no operator follows it.
fn first_string(word: &Word<'_>) -> Option<Text> {
    let mut cursor = word.after;
    literal::eat(&mut cursor, "(");
    let first = literal::string(&mut cursor, SIGILS)?;
    cursor.eat_while(|c| c == ' ');
    cursor
        .peek()
        .is_none_or(|next| ",);\n".contains(next))
        .then_some(first)
}

fn opening_reach(word: &Word<'_>) -> Option<Reach> {
    let call = word
        .word_after(".")
        .filter(|_| word.text == "IO")
        .unwrap_or(*word);
    // `IO.popen` is judged as a command.
    let is_file = call.text == "popen" || !first_string(&call)?.as_str().starts_with('|');
    is_file.then_some(Reach::Writes)
}
