//! Scans JavaScript and TypeScript, which reach the system only through modules, a few global
//! objects and the constructor of functions.

use super::child_process;
use crate::cursor::Cursor;
use crate::languages::common::literal;
use crate::languages::common::words::{
    Table, Word, index, is_word_character, reach_if_listed, words,
};
use crate::languages::{Reach, ReadResult, Reading, Spawn};
use crate::names::Names;
use crate::text::Text;

const PRINTING_MODULES: Names =
    Names("assert buffer crypto events fs fs/promises os path querystring readline url util zlib");
const OPAQUE_MODULES: Names =
    Names("vm worker_threads cluster repl inspector bun bun:ffi execa zx shelljs cross-spawn");
const PRINTING_MEMBERS: Names = Names(
    "argv args env stdin stdout stderr exit exitCode cwd version \
    versions platform arch read readSync readFile readFileSync readdir readdirSync \
    createReadStream existsSync statSync lstatSync readTextFile readTextFileSync",
);
const OPAQUE_MEMBERS: Names = Names(
    "$ spawn spawnSync Command run binding _linkedBinding dlopen execve \
    getBuiltinModule _load _compile",
);
/// The words that may follow a value on its line.
const KEYWORDS: Names = Names("in instanceof as satisfies");

/// Comment markers and white space that the checks of what follows a word do not skip.
const ODD_GAPS: [&str; 3] = ["<!--", "-->", "\u{feff}"];

#[derive(Clone, Copy)]
enum Meaning {
    Anything,
    Opaque,
    /// An object with members that run things.
    Host,
}

const WORDS: &Table<Meaning> = &[
    (
        Meaning::Opaque,
        "eval Function Worker ShadowRealm createRequire getBuiltinModule runInThisContext \
         runInNewContext runInContext compileFunction",
    ),
    (
        Meaning::Host,
        "process Bun Deno globalThis global module vm cluster repl inspector worker_threads",
    ),
    (
        Meaning::Anything,
        "this self window constructor __proto__ __lookupGetter__ Reflect getPrototypeOf \
         getOwnPropertyDescriptor getOwnPropertyDescriptors prepareStackTrace arguments \
         WebAssembly fetch net http https wasi",
    ),
];

pub(super) fn read(code: &Text, reading: &mut Reading) -> ReadResult {
    let meanings = index(WORDS);
    child_process::read(code, reading)?;
    let after_import = after_bun_shell(Cursor::new(code));
    let has_bun_shell = after_import.is_some();
    let start = after_import.unwrap_or(Cursor::new(code));
    if ODD_GAPS.iter().any(|gap| code.as_str().contains(gap)) {
        reading.reaches(Reach::Anything);
    }
    let mut loads_data = false;
    for word in words(start) {
        if has_bun_shell && word.text == "$" {
            reading.start(bun_command(&word), word.place())?;
        }
        let meaning = meanings.get(word.text).copied();
        let reach = match (word.text, meaning) {
            ("\\", _) if escapes_a_letter(word.after) => return Err(word.place()),
            ("[" | "]", _) => bracket_reach(&word).ok_or(word.place())?,
            ("require" | "import" | "from", _) => {
                import_reach(&word, &mut loads_data).ok_or(word.place())?
            }
            ("fs", _) => file_reach(&word),
            ("constructor", _) if is_function_constructor(&word) => return Err(word.place()),
            (_, None) => continue,
            _ if is_prose(&word) => continue,
            (_, Some(Meaning::Opaque)) => return Err(word.place()),
            (_, Some(Meaning::Host)) => host_reach(&word).ok_or(word.place())?,
            (_, Some(Meaning::Anything)) => Reach::Anything,
        };
        reading.reaches(reach);
    }
    // A written `a.json.js` answers for `a.json`. Built-in modules cannot be replaced that way.
    if loads_data && reading.reach == Reach::Writes {
        reading.reaches(Reach::Anything);
    }
    Ok(())
}

/// Bun's shell is followed if the program begins by importing it under its own name.
fn after_bun_shell(mut cursor: Cursor<'_>) -> Option<Cursor<'_>> {
    let mut tokens = Names("import { $ } from").iter();
    let imports = tokens.all(|token| literal::eat(&mut cursor, token))
        && literal::string(&mut cursor, "")?.as_str() == "bun";
    imports.then_some(cursor)
}

/// The command of ``$`…` ``. Any other use of `$` could give it another name.
fn bun_command(dollar: &Word<'_>) -> Option<Spawn> {
    let mut cursor = dollar.after;
    cursor.eat("`").then_some(())?;
    literal::until(&mut cursor, '`', "$").map(Spawn::Shell)
}

/// Whether the word cannot be a value that is called or kept: it stands in a sentence, in a path or
/// at the end of a string.
fn is_prose(word: &Word<'_>) -> bool {
    let rest = word.after.rest();
    let spaced = rest.trim_start_matches(' ');
    let following = spaced
        .split(|c| !is_word_character(c))
        .next()
        .unwrap_or_default();
    let in_path = rest
        .strip_prefix(['-', '/'])
        .is_some_and(|rest| rest.starts_with(is_word_character));
    let extension = word.word_after(".").map_or("", |next| next.text);
    in_path
        || Names("yaml yml json jsonl md ts js txt").contains(extension)
        || !following.is_empty() && !KEYWORDS.contains(following)
        || rest.starts_with(['"', '\'']) && !word.before.ends_with(['"', '\''])
}

/// `\u0065val` is `eval`, and nobody else escapes a letter.
fn escapes_a_letter(mut cursor: Cursor<'_>) -> bool {
    let width = if cursor.eat("u{") {
        usize::MAX
    } else if cursor.eat("u") {
        4
    } else if cursor.eat("x") {
        2
    } else {
        0
    };
    let digits = cursor.eat_while(|c| c.is_ascii_hexdigit());
    let code = u8::from_str_radix(digits.get(..width).unwrap_or(digits), 16);
    code.is_ok_and(|code| code.is_ascii_alphabetic() || code == b'_')
}

/// Destructuring and `with` reach it without a dot, so only harmless uses are told apart.
fn is_function_constructor(word: &Word<'_>) -> bool {
    let is_member = word.before.ends_with(['.', '"', '\'', '`']);
    let is_named = word
        .word_after(".")
        .is_some_and(|member| member.text == "name");
    !is_named && (is_member || !is_prose(word) && !defines_method(word.after))
}

/// Whether parameters and a body come next. No call is followed by `{` on its line.
fn defines_method(mut cursor: Cursor<'_>) -> bool {
    if !literal::eat(&mut cursor, "(") {
        return false;
    }
    loop {
        cursor.eat_while(|c| !"()/`'\"".contains(c));
        if cursor.eat(")") {
            return cursor.rest().trim_start_matches(' ').starts_with('{');
        }
        if !cursor.rest().starts_with(['"', '\'']) || literal::string(&mut cursor, "").is_none() {
            return false;
        }
    }
}

/// Whether a `[` opens a key that is pieced together, as in `{ ['a' + 'b']: c }`.
fn opens_pieced_key(word: &Word<'_>) -> bool {
    let mut cursor = word.after;
    word.before.trim_end().ends_with(['{', ','])
        && literal::string(&mut cursor, "").is_some()
        && skips_concatenation(&mut cursor)
        && cursor.eat("]")
        && cursor
            .rest()
            .trim_start()
            .starts_with([':', '/', '<', '-', '\u{feff}'])
}

/// Moves past a `+` and the rest of the key, up to the next square bracket.
fn skips_concatenation(cursor: &mut Cursor<'_>) -> bool {
    literal::eat(cursor, "+") && !cursor.eat_while(|c| c != ']' && c != '[').is_empty()
}

/// A computed key can reach the constructor of functions from any value.
fn bracket_reach(word: &Word<'_>) -> Option<Reach> {
    if word.text == "]" {
        return Some(if word.next().starts_with([':', '/']) {
            Reach::Anything
        } else {
            Reach::Prints
        });
    }
    if opens_pieced_key(word) {
        return None;
    }
    if opens_list(word.before) {
        return Some(Reach::Prints);
    }
    let mut cursor = word.after;
    let is_quoted = cursor.rest().starts_with(['"', '\'']);
    let is_literal = if is_quoted {
        literal::string(&mut cursor, "").is_some()
    } else {
        !cursor.eat_while(|c| c.is_ascii_digit()).is_empty()
    };
    if is_literal && cursor.sees("]") {
        return Some(Reach::Prints);
    }
    // A call of a method whose name is pieced together.
    let is_pieced = is_quoted && skips_concatenation(&mut cursor) && cursor.sees("](");
    (!is_pieced).then_some(Reach::Anything)
}

/// Whether a `[` after this text cannot be a subscript. A comment could end the line above.
fn opens_list(before: &str) -> bool {
    if let Some(head) = before.strip_suffix(" of ") {
        return matches!(head.rsplit([' ', '(']).nth(1), Some("const" | "let"));
    }
    let lead = before.trim_end_matches(' ');
    let lead = lead
        .strip_suffix("const")
        .unwrap_or(lead)
        .trim_end_matches(' ');
    lead.is_empty() || lead.ends_with(['(', '[', '=', ',', ':', ';'])
}

fn import_reach(word: &Word<'_>, loads_data: &mut bool) -> Option<Reach> {
    let next = word.next();
    let module = match word.text {
        "from" if word.before.ends_with('.') => return Some(Reach::Prints),
        "require" | "import" if next.starts_with('(') => literal::sole_argument(word.after, "")?,
        "require" if is_prose(word) => return Some(Reach::Prints),
        "require" => return next.starts_with(".resolve").then_some(Reach::Anything),
        "import" if next.starts_with('/') || ODD_GAPS.iter().any(|gap| next.starts_with(gap)) => {
            return None;
        }
        _ if next.starts_with(['"', '\'', '/', '.']) => {
            match literal::string(&mut word.after.clone(), "") {
                Some(module) => module,
                None => return Some(Reach::Anything),
            }
        }
        _ => return Some(Reach::Prints),
    };
    let name = module.as_str().trim_start_matches("node:");
    if OPAQUE_MODULES.contains(name) || name.contains("data:") {
        return None;
    }
    let is_data = name
        .rsplit_once('.')
        .is_some_and(|(_, extension)| extension == "json");
    *loads_data |= is_data;
    Some(if is_data {
        Reach::Prints
    } else {
        reach_if_listed(PRINTING_MODULES, name, Reach::Prints)
    })
}

/// `fs` only reads if each use names a reading member, or binds it to its own name.
fn file_reach(word: &Word<'_>) -> Reach {
    let mut end = *word;
    end.after.eat_while(|c| "'\")".contains(c));
    let is_declaration = word.next().starts_with('=') || word.next().starts_with("from");
    let loader = word
        .before
        .trim_end_matches("node:")
        .trim_end_matches(['\'', '"', '(', ' ']);
    let binder = loader
        .strip_suffix("require")
        .or(loader.strip_suffix("from"))
        .unwrap_or_default();
    let keeps_name = binder.trim_end_matches([' ', '=']).ends_with(" fs");
    match end.word_after(".") {
        Some(member) if PRINTING_MEMBERS.contains(member.text) => Reach::Prints,
        None if is_declaration || keeps_name => Reach::Prints,
        _ => Reach::Writes,
    }
}

fn host_reach(word: &Word<'_>) -> Option<Reach> {
    match word.word_after(".").or_else(|| word.word_after("?.")) {
        Some(member) if OPAQUE_MEMBERS.contains(member.text) => None,
        Some(member) => Some(reach_if_listed(
            PRINTING_MEMBERS,
            member.text,
            Reach::Prints,
        )),
        None if word.next().starts_with('[') => None,
        // As a value it could be searched for any member.
        None if word.before.trim_end().ends_with('=') => None,
        None => Some(Reach::Anything),
    }
}
