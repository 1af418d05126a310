//! Which policy is in force, and what a broken one says.

use std::fs;

use serde_json::json;

use crate::{POLICY, World};

#[test]
fn the_users_file_sets_the_rule_and_the_message() {
    let world = World::new();
    world.bash("git status").is("deny");
    world.write(
        POLICY,
        "\u{feff}preset = \"read-only\"\r\nmessage = \"Ask Me\\u001b[0m\"\r\n",
    );
    world.bash("git status").is("pass");
    world
        .bash("git push")
        .is("deny")
        .says(r"Ask Me\u{1b}[0m")
        .says("shellgate shapes");
}

#[test]
fn the_option_takes_the_place_of_the_users_file() {
    let world = World::new();
    world
        .write(POLICY, "broken")
        .write("mine.toml", "version = 1\npreset = 'everyday'");
    let add = |policy| {
        world.call(
            "project",
            &["--policy", policy],
            "Bash",
            &json!({ "command": "git add ." }),
        )
    };
    add("everyday").is("pass");
    add("mine.toml").is("pass");
    add("read-only").is("deny");
    add("readonly")
        .is("deny")
        .says("the presets are never, read-only, everyday and any");
}

#[test]
fn a_section_holds_in_its_project_and_cannot_be_entered_to_loosen_the_rule() {
    let world = World::new();
    let section = |folder| {
        format!(
            "[project.'{}']\npreset = 'everyday'\n",
            world.path(folder).display()
        )
    };
    let add = |folder| world.call(folder, &[], "Bash", &json!({ "command": "git add ." }));
    world.write("project/sub/x", "").write("other/x", "");
    world.write(POLICY, section("project"));
    add("project/sub").is("pass");
    add("other").is("deny");
    world.write(POLICY, section("other"));
    add("other").is("deny");
    // Both places allow it: one by its list, and the other by its preset.
    let list = "preset = 'never'\ncommands.allow = ['git add']";
    let strict = section("other").replace("preset = 'everyday'", list);
    world.write(POLICY, format!("preset = 'any'\n{strict}"));
    add("other").is("pass");
}

#[test]
fn a_projects_file_tightens_even_after_the_agent_has_left() {
    let world = World::new();
    world
        .write(POLICY, "preset = 'everyday'")
        .write("other/x", "");
    world.write(
        "project/.shellgate.toml",
        "preset = 'read-only'\nmessage = 'Obey'",
    );
    let answer = world.call("other", &[], "Bash", &json!({ "command": "git add ." }));
    assert!(!answer.is("deny").reason.contains("Obey"));
    world.bash("git status").is("pass");
}

#[test]
fn a_broken_policy_denies_with_its_file_line_and_fix() {
    let shape = |rest| format!("[[shape]]\nid = 'mine'\n{rest}").into_bytes();
    let cases: [(Vec<u8>, &str); 10] = [
        (
            b"\npresett = 'never'".into(),
            "line 2: unknown field `presett`, expected one of `version`, `preset`",
        ),
        (
            b"preset = 'readonly'".into(),
            "line 1: unknown variant `readonly`, expected one of `never`, `read-only`",
        ),
        (
            b"\r\n\r\npreset = never".into(),
            "line 3: string values must be quoted",
        ),
        (
            b"version = 2\nnew = 1".into(),
            "line 1: this release reads only version 1",
        ),
        (b"ask = ['input']".into(), "line 1: unknown variant `input`"),
        (
            b"guard = ['/bin/gh']".into(),
            "line 1: write a program's bare name",
        ),
        (
            b"[project.app]".into(),
            "line 1: write the project's whole path",
        ),
        (b"\n# caf\xe9".into(), "line 2: it is not UTF-8"),
        (
            shape("command = 'gh -w'\nexamples = ['gh']"),
            "line 3: write a program and its subcommands",
        ),
        (
            shape("command = 'gh'\noptions = ['web']"),
            "line 4: write one option",
        ),
    ];
    for (text, expected) in cases {
        let world = World::new();
        world
            .write(POLICY, text)
            .bash("ls")
            .is("deny")
            .says("policy.toml")
            .says(expected);
    }
}

#[test]
fn a_policy_that_cannot_be_read_denies() {
    let world = World::new();
    fs::create_dir(world.path("project/.shellgate.toml")).unwrap();
    world
        .bash("ls")
        .is("deny")
        .says(".shellgate.toml: it cannot be read");
}

#[test]
fn a_ground_can_become_a_question() {
    let world = World::new();
    world.write(POLICY, "ask = ['runs']");
    world
        .bash("ls; git push")
        .is("ask")
        .says("it runs git: git push");
    world.bash("launch git").is("deny");
}

#[test]
fn a_mistake_in_a_pattern_or_a_key_gets_its_line_and_the_likely_fix() {
    let patterns = [
        ("deny = ['git psuh']", "did you mean `push`?"),
        ("deny = ['gh pr merg']", "did you mean `merge`?"),
        ("deny = ['git push --froce']", "did you mean `--force`?"),
        ("deny = ['git reset --hrad']", "did you mean `--hard`?"),
        ("deny = ['git reset -hard']", "did you mean `--hard`?"),
        ("deny = ['git reset hard']", "did you mean `--hard`?"),
        ("deny = ['git reset —hard']", "changed a dash"),
        ("deny = ['gh merge']", "did you mean `pr merge`?"),
        ("deny = ['rm -rf ~']", "not paths"),
        ("deny = ['kubctl delete']", "did you mean `kubectl`?"),
        ("deny = ['gti push']", "did you mean `git`?"),
        ("deny = ['Bash(git push:*)']", "no wildcards"),
        ("deny = ['git add; git push']", "one call in plain words"),
        ("deny = ['terraform apply | destroy']", "without spaces"),
        ("deny = ['/bin/rm -r']", "a program's bare name"),
        ("deny = ['']", "a program's bare name"),
        ("deny = 'git push'", "write a list"),
        ("allow = ['git push -u origin']", "leave out `origin`"),
        ("denny = []", "did you mean `deny`?"),
        ("protect = ['main']", "move this key above"),
    ];
    let in_commands = patterns.map(|(line, fix)| (format!("[commands]\n{line}"), fix));
    let others = [
        ("\ndeny = ['git push']", "patterns go under `[commands]`"),
        ("\nask = ['git commit']", "patterns go under `[commands]`"),
        ("\nprotected = ['main']", "did you mean `protect`?"),
        ("\nprotect = ['main, next']", "one branch's name"),
        ("\nprotect = ['origin/main']", "leave out the remote"),
        ("\nprotect = ['release/']", "add `*`"),
        ("\n[project.\"C:\\Users\\me\"]", "in single quotes"),
        ("\ntrusted = [\"tools\\new.ps1\"]", "in single quotes"),
        (
            "[presets]\ngh = 'everyday'",
            r#""never", "read-only", "any""#,
        ),
        ("[presets]\nkubctl = 'read-only'", "did you mean `kubectl`?"),
        ("[presets]\nsvn = 'read-only'", "packs/svn.toml"),
        ("[presets]\nprotect = ['main']", "move this key above"),
        (
            "preset = 'any'\npresets.git = 'never'",
            "has a preset already",
        ),
    ];
    let others = others.map(|(text, fix)| (text.to_owned(), fix));
    for (text, fix) in in_commands.into_iter().chain(others) {
        let answer = World::new().write(POLICY, text).bash("ls");
        answer.is("deny").says("policy.toml, line 2: ").says(fix);
    }
}

#[test]
fn the_hooks_own_binary_is_protected_wherever_it_lies() {
    let own = crate::world::real_path(env!("CARGO_BIN_EXE_shellgate"));
    let own = own.display();
    World::new().bash(&format!("rm '{own}'")).is("ask");
    World::new().bash(&format!("rm '{own}.old'")).is("pass");
}

#[test]
fn words_that_a_pack_lacks_are_no_mistake() {
    let text = "commands.deny = ['git flow', 'git push --no-thin', 'gt commit', 'kubectx prod']";
    World::new().write(POLICY, text).bash("ls").is("pass");
}

#[test]
fn a_policy_from_windows_powershell_loads() {
    let text = "\u{feff}# für alle\r\npreset = 'read-only'\r\n";
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
        let answer = World::new().write(POLICY, bytes).bash("git status");
        answer.is("pass");
    }
}

#[test]
fn a_users_pack_takes_the_place_of_the_built_in_one_and_names_its_own_mistakes() {
    let pack = "home/.config/shellgate/packs/gh.toml";
    let world = World::new();
    world.write(POLICY, "presets.gh = 'read-only'");
    world.bash("gh pr list").is("pass");
    world.write(pack, "name = 'gh'\npresets.read-only.rule = 'Mine.'");
    world.bash("gh pr list").is("deny").says("Mine.");
    for (text, fix) in [
        ("name = 'hub'", "line 1: write `name = \"gh\"`"),
        ("version = 2", "line 1: this release reads only version 1"),
        ("name = 'gh'\nspelings = {}", "line 2: unknown field"),
    ] {
        world
            .write(pack, text)
            .bash("ls")
            .is("deny")
            .says("gh.toml")
            .says(fix);
    }
}

#[test]
fn each_built_in_pack_but_gits_loads_as_a_users_own() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/packs");
    let files = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    for file in files.filter(|it| !it.ends_with("git.toml")) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let world = World::new();
        let copy = format!("home/.config/shellgate/packs/{name}.toml");
        world.write(&copy, fs::read(&file).unwrap());
        world.write(POLICY, format!("presets.{name} = 'never'"));
        world.bash("ls").is("pass");
        world.bash(name).is("deny");
    }
}

#[test]
fn the_users_own_git_settings_can_send_a_push_to_a_protected_branch() {
    let world = World::new();
    world.write(POLICY, "preset = 'everyday'\nprotect = ['main']");
    world.write("project/.git/HEAD", "ref: refs/heads/topic\n");
    world.bash("git push").is("pass");
    world.write("home/.gitconfig", "[push]\ndefault = matching\n");
    world.bash("git push").is("deny").says("`main`");
}
