//! Names the build after its sources, so that no answer of another build is taken from the cache.

use std::error::Error;
use std::fs;

use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64_with_seed;

fn main() -> Result<(), Box<dyn Error>> {
    let mut hash = 0;
    for source in ["src", "../process/src"] {
        println!("cargo::rerun-if-changed={source}");
        for entry in WalkDir::new(source).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                hash = xxh3_64_with_seed(&fs::read(path)?, hash);
            }
        }
    }
    println!("cargo::rustc-env=ORACLES_BUILD={hash:016x}");
    Ok(())
}
