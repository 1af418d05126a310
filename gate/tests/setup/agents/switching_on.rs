//! When `install` switches a client's backstop on, and what `doctor` says if it is not.

use std::fs;

use crate::{GATE, Run, World};

const CONFIG: &str = "home/.codex/config.toml";
const SCRIPT: &str = "home/.codex/shellgate-backstop.sh";

fn codex() -> World {
    let world = World::new();
    world.install(&["--agent", "codex"]);
    world
}

#[test]
fn the_doctor_misses_each_part_and_install_puts_it_back() {
    for (file, old, new) in [
        (CONFIG, "SHLVL", "OTHER"),
        (CONFIG, ".codex/", "elsewhere/"),
        (SCRIPT, "codex", "other"),
    ] {
        let world = codex();
        let sound = world.read(file);
        world.write(file, sound.replace(old, new));
        world
            .run(&["doctor", "--agent", "codex"])
            .says("it needs `shellgate install");
        world
            .install(&["--agent", "codex"])
            .says("Run `shellgate doctor");
    }
}

#[test]
fn a_list_of_variables_to_keep_may_be_empty_or_hold_ours() {
    for list in ["[]", "['BASH_ENV', 'SHLVL']"] {
        let world = codex();
        let settings = format!("shell_environment_policy.include_only = {list}");
        world.write("project/.codex/config.toml", settings);
        world
            .run(&["doctor", "--agent", "codex"])
            .says("in force for the model's");
    }
}

#[test]
fn a_shim_needs_no_settings_for_it() {
    let world = World::new();
    world.install(&["--agent", "pi"]);
    let mut doctor = world.command(GATE, &["doctor", "--agent", "pi"]);
    Run::of(doctor.env("PATH", "/usr/bin:/bin")).assert(0, "in force for the model's");
}

#[test]
fn only_a_new_dotenv_would_hide_the_users_own() {
    let world = World::new();
    world.write("home/.env", "");
    world.install(&["--agent", "gemini"]).says("would hide");
    world
        .run(&["doctor", "--agent", "gemini"])
        .says("would hide");
    world.write("home/.gemini/.env", "");
    world.install(&["--agent", "gemini"]).says("+ BASH_ENV");
}

#[test]
fn a_path_that_bash_would_expand_is_not_written() {
    let world = World::new();
    let mut install = world.command(GATE, &["install", "--agent", "codex"]);
    Run::of(install.env("CODEX_HOME", world.path("a$b"))).assert(0, "cannot hold this path");
}

#[test]
fn uninstall_fails_on_broken_settings_only_if_they_may_name_the_script() {
    for (has_script, code) in [(true, 2), (false, 0)] {
        let world = codex();
        world.write(CONFIG, "[");
        if !has_script {
            fs::remove_file(world.path(SCRIPT)).unwrap();
        }
        world.run(&["uninstall", "--agent", "codex"]).exits(code);
    }
}

#[test]
fn a_dry_run_would_change_settings_that_are_not_there_yet() {
    let world = World::new();
    let run = world.run(&["install", "--agent", "codex", "--dry-run"]);
    run.assert(0, &format!("Would change {}", world.path(CONFIG).display()));
}
