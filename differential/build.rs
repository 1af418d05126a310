//! Builds the corpus into the lab, and names the build after the sources that decide its results.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64_with_seed;

const SOURCES: [&str; 13] = [
    "../corpus",
    "../gate/build",
    "../gate/packs",
    "../gate/programs",
    "../gate/shapes.toml",
    "../gate/src",
    "../Cargo.lock",
    "src",
    "cases/src",
    "generators/grammar",
    "generators/src",
    "oracles/src",
    "process/src",
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut hash = 0;
    let mut corpus = String::from("&[");
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        for entry in WalkDir::new(source).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                hash = xxh3_64_with_seed(&fs::read(&path)?, hash);
            }
            if source == "../corpus" && path.extension().is_some_and(|it| it == "jsonl") {
                let name = path.strip_prefix("..")?.display().to_string();
                let file = path.canonicalize()?.display().to_string();
                write!(corpus, "({name:?}, include_str!({file:?})),")?;
            }
        }
    }
    fs::write(
        PathBuf::from(env::var("OUT_DIR")?).join("corpus.rs"),
        corpus + "]",
    )?;
    println!(
        "cargo::rustc-env=LAB_BUILD={}+{hash:016x}",
        env::var("CARGO_PKG_VERSION")?
    );
    Ok(())
}
