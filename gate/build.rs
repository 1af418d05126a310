//! Turns the data files into static tables, so that the hook parses nothing when it starts.

#[path = "build/packs.rs"]
mod packs;
#[path = "build/programs.rs"]
mod programs;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let output = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(output.join("packs.rs"), packs::table()?)?;
    fs::write(output.join("programs.rs"), programs::table()?)?;
    Ok(())
}
