//! Turns the data files into static tables, so that the hook parses nothing when it starts.

#[path = "build/packs.rs"]
mod packs;
#[path = "build/programs.rs"]
mod programs;
#[path = "src/rules/shapes/schema.rs"]
mod schema;
#[path = "build/shapes.rs"]
mod shapes;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let output = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(output.join("packs.rs"), packs::table()?)?;
    fs::write(output.join("programs.rs"), programs::table()?)?;
    fs::write(output.join("shapes.rs"), shapes::table()?)?;
    Ok(())
}

fn data_files(folder: &str) -> Outcome<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={folder}");
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Outcome<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "toml"));
    paths.sort();
    Ok(paths)
}
