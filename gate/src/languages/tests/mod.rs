//! Runs the cases of each language, which are in the TOML file of its name.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::modules::{Launch, Module, Program};
use super::{Language, Spawn, read};
use crate::budget::Budget;
use crate::source::SourceFile;
use crate::text::{Hole, Text};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Cases {
    extensions: Vec<String>,
    /// Programs by their outcome: the reach if they start nothing, or else the spawns. `§` stands
    /// for a computed hole and `…` for a hole of words.
    inline: BTreeMap<String, Vec<String>>,
    /// By topic, sources with the commands that they start. `?` stands for a hole. `---` ends a
    /// module, and each module loads the next.
    files: BTreeMap<String, Vec<(String, String)>>,
    imports: Vec<Imports>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Imports {
    source: String,
    loads: Vec<String>,
    skips: Vec<String>,
}

fn outcome(language: Language, program: &str) -> String {
    let computed = Hole::Computed.marker().to_string();
    let reading = read(language, &Text::new(&program.replace('§', &computed), 0));
    let spawns = reading.spawns.iter().map(|spawn| match spawn {
        Spawn::Shell(text) => format!("sh: {}", text.as_str()),
        Spawn::Program(words) => format!("[{}]", Text::join(words, ",").as_str()),
        Spawn::Unknown(_) => "Unknown".to_owned(),
    });
    let found = spawns.reduce(|all, next| format!("{all} & {next}"));
    let found = found
        .unwrap_or(format!("{:?}", reading.reach))
        .replace(&computed, "§");
    found.replace(Hole::Words.marker(), "…")
}

fn commands(language: Language, sources: &str) -> String {
    let library = language.spec().files.unwrap().libraries.iter().next();
    let library = library.unwrap_or_default();
    let file = |source| SourceFile::new("", &format!("{source}\n{library};"));
    let mut modules = sources
        .split("\n---\n")
        .map(|it| Module::new(language, file(it)));
    let budget = Budget::default();
    let mut program = Program::new(modules.next().unwrap(), &budget);
    for (importer, module) in modules.enumerate() {
        program.modules.push(module);
        program.link(importer + 1, importer, 0);
    }
    let mut launches = Vec::new();
    for module in 0..program.modules.len() {
        program
            .find_launches(module, &|_| true, &mut launches)
            .unwrap();
    }
    launches.retain(|it| !it.is_guess);
    let describe = |it: &Launch| {
        let command = Text::join(&it.words, ",");
        Text::join([&command].into_iter().chain(&it.folder), " in ")
    };
    let mut commands: Vec<Text> = launches.iter().map(describe).collect();
    commands.dedup();
    Text::join(&commands, " | ").filled("?").as_str().to_owned()
}

#[test]
fn every_language_is_read_as_its_cases_say() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/languages/tests");
    let mut wrong = Vec::new();
    for &language in Language::ALL {
        let name = format!("{language:?}").to_lowercase();
        let text = std::fs::read_to_string(format!("{folder}/{name}.toml")).unwrap();
        let cases: Cases = toml::from_str(&text).unwrap();
        assert!(!cases.inline.is_empty(), "{name} has no cases");
        let mut check = |source: &str, found: String, expected: &str| {
            if found != expected {
                wrong.push(format!(
                    "{name}: {source}\n  gives {found:?}, not {expected:?}"
                ));
            }
        };
        for (expected, programs) in &cases.inline {
            for program in programs {
                check(program, outcome(language, program), expected);
            }
        }
        for (sources, expected) in cases.files.values().flatten() {
            check(sources, commands(language, sources), expected);
        }
        for case in &cases.imports {
            let module = Module::new(language, SourceFile::new("", &case.source));
            let loads = |path: &String| {
                module
                    .imports
                    .iter()
                    .any(|it| it.paths().any(|it| it == *path))
            };
            assert!(
                case.loads.iter().all(loads) && !case.skips.iter().any(loads),
                "{}",
                case.source
            );
        }
        for extension in &cases.extensions {
            assert_eq!(Language::of_file(&format!("a.{extension}")), Some(language));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
