//! The gate's modules import one another in one direction only.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::fs;
use std::path::Path;

/// Each may import those before it.
const LAYERS: &str =
    "names text cursor options path files source resolver program_name cause budget
    variants verdict syntax languages programs tasks rules analysis backstop transcripts lab table_tests";

fn code(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|it| code(&it.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn no_module_imports_a_later_one() {
    let layers: Vec<&str> = LAYERS.split_whitespace().collect();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if name == "lib" || name == "bin" {
            continue;
        }
        assert!(layers.contains(&name), "`{name}` needs a place in LAYERS");
        let code = code(&path);
        for later in layers.iter().skip_while(|it| **it != name).skip(1) {
            let import = format!("crate::{later}::");
            assert!(!code.contains(&import), "`{name}` imports `{later}`");
        }
    }
}
