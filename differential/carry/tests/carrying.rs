//! A small program runs under real coverage, and then its repository changes.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../../../gate/tests/setup/world.rs"]
mod world;

use shellgate_carry::{Coverage, Environment, Instrumented, Tree};
use world::World;

const MAIN: &str = r#"
const LAUNCHERS: [&str; 2] = ["env", "sudo"];
const LIMIT: usize = limit();

const fn limit() -> usize {
    64
}

fn is_launcher(name: &str) -> bool {
    if name.len() > LIMIT {
        return "not taken".is_empty();
    }
    LAUNCHERS.contains(&name)
}

fn usage() -> &'static str {
    "never printed"
}

fn main() {
    if std::env::args().count() > 1 {
        println!("{}{}", usage(), include_str!("../help.md"));
    }
    assert!(is_launcher("env"));
}
"#;

const FILES: [(&str, &str); 6] = [
    (
        "Cargo.toml",
        "[package]\nname = \"toy\"\nedition = \"2024\"\n",
    ),
    (
        "Cargo.lock",
        "version = 4\n\n[[package]]\nname = \"toy\"\nversion = \"0.0.0\"\n",
    ),
    (".gitignore", "/target\n"),
    ("README.md", "A toy."),
    ("help.md", "Help."),
    ("src/main.rs", MAIN),
];

/// A repository, and the coverage of its commit `ran`.
struct Project {
    world: World,
    coverage: Coverage,
}

fn shells(version: &str) -> Environment {
    [("bash".to_owned(), version.to_owned())].into()
}

fn committed() -> World {
    let world = World::named("with space", &[]);
    for (path, text) in FILES {
        world.write(path, text);
    }
    world.commit_all();
    world.git(&["tag", "ran"]);
    world
}

impl Project {
    fn after_a_run() -> Self {
        let world = committed();
        let tree = Tree::clean(&world.root).unwrap();
        let program = Instrumented::build(&tree, "toy").unwrap();
        assert!(program.command().status().unwrap().success());
        let stored = serde_json::to_string(&program.coverage(shells("5.2")).unwrap()).unwrap();
        let coverage = serde_json::from_str(&stored).unwrap();
        Self { world, coverage }
    }

    fn verdict(&self, environment: &Environment) -> String {
        let tree = Tree::clean(&self.world.root).unwrap();
        let holds = self.coverage.ensure_holds_for(&tree, environment);
        holds.map_or_else(|error| format!("{error:#}"), |()| "carried".to_owned())
    }

    /// The verdict on a commit that changes one file of the commit that ran.
    fn after_writing(&self, path: &str, text: &str) -> String {
        self.world.git(&["reset", "--hard", "ran"]);
        self.world.write(path, text);
        self.world.commit_all();
        self.verdict(&shells("5.2"))
    }

    fn after_editing(&self, old: &str, new: &str) -> String {
        self.after_writing("src/main.rs", &MAIN.replace(old, new))
    }
}

#[test]
fn docs_and_a_function_that_never_ran_carry_forward() {
    let project = Project::after_a_run();
    assert_eq!(project.verdict(&shells("5.2")), "carried");
    assert_eq!(
        project.after_writing("README.md", "Still a toy."),
        "carried"
    );
    assert_eq!(project.after_writing("docs/new.md", "New."), "carried");
    assert_eq!(
        project.after_editing("never printed", "on\ntwo lines"),
        "carried"
    );
}

#[test]
fn a_table_or_a_function_that_ran_does_not() {
    let project = Project::after_a_run();
    for (old, new, reason) in [
        ("sudo", "nice", "the change is not inside a function"),
        (
            "LAUNCHERS.contains",
            "!LAUNCHERS.contains",
            "`is_launcher` may have run",
        ),
        ("not taken", "", "`is_launcher` may have run"),
        ("64", "1", "`limit` can take effect without being called"),
    ] {
        assert_eq!(
            project.after_editing(old, new),
            format!("src/main.rs has changed: {reason}")
        );
    }
}

#[test]
fn nor_does_anything_else_that_the_build_or_the_run_reads() {
    let project = Project::after_a_run();
    assert_eq!(
        project.verdict(&shells("5.3")),
        "bash is not the same as it was"
    );
    for (path, reason) in [
        ("help.md", "it is an input of the build"),
        ("Cargo.lock", "it steers the build"),
        ("build.rs", "it steers the build"),
        (".cargo/config.toml", "it steers the build"),
        ("rust-toolchain.toml", "it steers the build"),
    ] {
        assert_eq!(
            project.after_writing(path, ""),
            format!("{path} has changed: {reason}")
        );
    }
}

#[test]
fn an_edited_or_untracked_file_makes_a_tree_dirty() {
    for path in ["README.md", "new.rs"] {
        let world = committed();
        world.write(path, "");
        let error = Tree::clean(&world.root).err().unwrap().to_string();
        assert_eq!(
            error,
            format!("the work tree is dirty: `{path}` is not committed")
        );
    }
}

#[test]
fn code_that_ran_unseen_does_not_carry_forward() {
    let mut project = Project::after_a_run();
    project.coverage = project.coverage.with_unseen(&["src"]);
    assert_eq!(
        project.after_editing("never printed", ""),
        "src/main.rs has changed: it is an input of the build"
    );
}
