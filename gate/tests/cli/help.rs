//! `shellgate completions` and `shellgate manual`, held to what `--help` lists.

use crate::shellgate;
use crate::world::assert_holds;

fn printed(arguments: &[&str]) -> String {
    shellgate(arguments, "").exits(0).stdout
}

/// Each subcommand, with the names of its long options.
fn subcommands() -> Vec<(String, Vec<String>)> {
    let help = printed(&["-h"]);
    let names = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = names.map_while(|line| line.split_whitespace().next());
    let subcommands: Vec<_> = names
        .filter(|name| *name != "help")
        .map(|name| (name.to_owned(), options(name)))
        .collect();
    let install = subcommands.iter().find(|(name, _)| name == "install");
    assert!(install.unwrap().1.contains(&"dry-run".to_owned()));
    subcommands
}

fn options(subcommand: &str) -> Vec<String> {
    let help = printed(&[subcommand, "-h"]);
    let lines = help.lines().filter(|it| it.trim_start().starts_with('-'));
    lines
        .filter_map(|line| line.split_whitespace().find_map(|it| it.strip_prefix("--")))
        .map(str::to_owned)
        .collect()
}

#[test]
fn the_man_page_has_each_option_under_its_subcommand() {
    let page = printed(&["manual"]).replace("\\-", "-");
    assert_holds(&page, ".TH shellgate 1");
    assert_eq!(page.matches(".SH SYNOPSIS").count(), 1);
    for (name, options) in subcommands() {
        let mut subsections = page.split("\n.SS ");
        let subsection = subsections.find(|it| it.lines().next() == Some(&name));
        let subsection = subsection.unwrap_or_default();
        assert_holds(subsection, &format!("shellgate {name}"));
        for option in options {
            assert_holds(subsection, &format!("--{option}"));
        }
    }
}

#[test]
fn each_shells_script_names_every_subcommand_and_option() {
    let subcommands = subcommands();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = printed(&["completions", shell]);
        for (name, options) in &subcommands {
            assert_holds(&script, name);
            for option in options {
                assert_holds(&script, option);
            }
        }
    }
    shellgate(&["completions", "csh"], "")
        .exits(2)
        .complains("possible values: bash");
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_subcommands_options_and_agents() {
    let home = tempfile::tempdir().unwrap();
    let typing = r#"
        press_tab() {
          COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
          _shellgate "$1" "${@: -1}" "${@: -2:1}"
          echo "${COMPREPLY[*]}"
        }
        press_tab shellgate unin
        press_tab shellgate install --dr
        press_tab shellgate doctor --agent co
    "#;
    let script = printed(&["completions", "bash"]) + typing;
    let bash = &mut crate::world::at_home("/bin/bash", home.path());
    let offered = crate::outcome(bash, script).exits(0).stdout;
    assert_eq!(offered, "uninstall\n--dry-run\ncodex copilot\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_no_crash() {
    let home = tempfile::tempdir().unwrap();
    for arguments in [&["manual"][..], &["completions", "zsh"]] {
        let full = std::fs::File::create("/dev/full").unwrap();
        crate::Run::of(crate::gate(home.path()).args(arguments).stdout(full))
            .exits(2)
            .complains("shellgate: No space left");
    }
}

#[test]
fn an_agent_may_run_both() {
    let command = "shellgate manual | head; shellgate completions zsh > _shellgate";
    for shell in ["bash", "powershell"] {
        shellgate(&["check", "--shell", shell, command], "").exits(0);
    }
}
