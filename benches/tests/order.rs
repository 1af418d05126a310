//! The linker ignores a name in `hot.ld` that no function has, so the list would go stale unnoticed.

use std::fs;
use std::path::Path;

/// A few renamed functions cost the hook nothing that can be measured.
const MOST_STALE_PERCENT: usize = 2;

/// The parts of a mangled path, each of which follows its length, up to the hash.
fn parts(mut symbol: &str) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    while !symbol.starts_with("17h*") {
        let (length, rest) = symbol.split_at(symbol.find(|it: char| !it.is_ascii_digit())?);
        let (part, rest) = rest.split_at_checked(length.parse().ok()?)?;
        parts.push(part);
        symbol = rest;
    }
    Some(parts)
}

/// Whether the innermost module of the path, under `root`, still has a function of that name.
fn is_defined(root: &Path, path: &[&str]) -> bool {
    let mut folder = root.to_owned();
    let mut source = fs::read_to_string(root.join("main.rs")).unwrap_or_default();
    for name in path {
        let files = [format!("{name}.rs"), format!("{name}/mod.rs")];
        let Some(text) = (files.iter()).find_map(|it| fs::read_to_string(folder.join(it)).ok())
        else {
            break;
        };
        (folder, source) = (folder.join(name), text);
    }
    // Closures and impls have names that begin with an escape, and a variant is a function too.
    let function = path.iter().rfind(|it| !it.starts_with("_$"));
    function.is_some_and(|it| {
        [format!("fn {it}"), format!(" {it}(")]
            .iter()
            .any(|it| source.contains(it))
    })
}

#[test]
fn the_hot_functions_still_exist() {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("../gate/src");
    let roots = [library.join("bin/shellgate"), library];
    let lines = include_str!("../hot.ld").lines();
    let symbols = lines.filter_map(|it| it.trim().strip_prefix("*(.text*._ZN9shellgate"));
    let paths: Vec<_> = symbols.filter_map(parts).collect();
    assert!(paths.len() > 100, "the compiler names its symbols anew");

    let is_stale = |path: &&Vec<&str>| !roots.iter().any(|root| is_defined(root, path));
    let stale: Vec<_> = paths.iter().filter(is_stale).collect();
    assert!(
        stale.len() * 100 <= paths.len() * MOST_STALE_PERCENT,
        "run scripts/order, as these are gone: {stale:?}"
    );
}
