//! What a denial tells the agent: the word at fault, and what would pass.

use crate::{POLICY, World};

fn everyday() -> World {
    let world = World::new();
    let policy = "preset = 'everyday'\nprotect = ['main']\ncommands.deny = ['npm publish']";
    world.write(POLICY, policy);
    world
}

#[test]
fn the_cause_names_the_word_and_the_advice_the_nearest_call() {
    let world = everyday();
    for (command, word, nearest) in [
        ("git status --shor", "--shor", "git status --short"),
        ("git branch -D old", "-D", "git branch -d old"),
        ("git commit -nm 'a b'", "-nm", "git commit -m 'a b'"),
        ("git push origin +topic", "+topic", "git push origin topic"),
        ("git reset HEAD~1", "HEAD~1", "git reset --soft HEAD~1"),
        ("git clean -fd", "--dry-run", "git clean --dry-run -fd"),
        ("git -c core.pager=x log", "-c", "git log"),
    ] {
        let answer = world.bash(command);
        answer.is("deny").says(&format!("`{word}`"));
        answer.says(&format!("The nearest call that passes is `{nearest}`"));
    }
}

#[test]
fn no_advice_turns_a_call_into_another() {
    let world = everyday();
    for command in [
        "git tag -d v1",
        "git push --delete origin old",
        "git reset --hard",
        "npm publish",
    ] {
        let answer = world.bash(command);
        assert!(
            !answer
                .is("deny")
                .says("to the user")
                .reason
                .contains("nearest")
        );
    }
}

#[test]
fn where_a_rewrite_is_the_fix_the_agent_is_not_told_to_give_up() {
    let world = everyday();
    for (command, word, advice) in [
        ("git commit -m \"$a\" $files", "`$files`", "spell it out"),
        (
            "cd \"$a\"; git checkout topic",
            "`topic`",
            "`git switch topic`",
        ),
        ("PAGER=less git log", "`PAGER`", "without that variable"),
        ("git switch -c +topic", "`+topic`", "Choose a name"),
        (
            "cd \"$a\"; git push",
            "branch",
            "Name the remote and the branch",
        ),
    ] {
        let answer = world.bash(command);
        let advice = answer
            .is("deny")
            .says(word)
            .says(advice)
            .reason
            .lines()
            .nth(2);
        assert!(!advice.unwrap().contains("user"), "{answer:?}");
    }
}

#[test]
fn the_word_in_a_cause_stays_text() {
    let answer = everyday().bash("git status $'--\\e[2J{program}'");
    answer.is("deny").says(r"`--\u{1b}[2J{program}`");
}
