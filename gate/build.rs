//! Compiles the automaton that finds mentions and the table of programs, so that the hook compiles
//! and parses nothing when it starts.

#[path = "build/programs.rs"]
mod programs;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use regex_automata::dfa::{StartKind, dense};
use regex_automata::util::syntax;

fn main() -> Result<(), Box<dyn Error>> {
    let automaton = dense::Builder::new()
        .configure(dense::Config::new().start_kind(StartKind::Unanchored))
        .syntax(syntax::Config::new().unicode(false).case_insensitive(true))
        .build("git")?;
    let (bytes, padding) = match env::var("CARGO_CFG_TARGET_ENDIAN")?.as_str() {
        "big" => automaton.to_bytes_big_endian(),
        _ => automaton.to_bytes_little_endian(),
    };
    fs::write(
        PathBuf::from(env::var("OUT_DIR")?).join("git.dfa"),
        bytes.split_at(padding).1,
    )?;
    programs::generate(&PathBuf::from(env::var("OUT_DIR")?))?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
