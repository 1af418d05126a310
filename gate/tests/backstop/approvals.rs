//! A command that the hook asked about runs only if the user said yes. The shell that runs each
//! line stands for the client.

use std::time::{Duration, SystemTime};

use crate::world::World;

const ASKED: &str = ".local/state/shellgate/backstop/asked";

fn asking() -> World {
    let world = World::new();
    world.policy("commands.ask = ['git tag']");
    world
}

#[test]
fn a_question_covers_its_command_however_the_client_quotes_it() {
    asking().check(
        &[r#"propose 'git tag a'; sh -c "eval 'git  tag' </dev/null \"a\""; exit"#],
        &["propose 'git tag a'; sh -c 'git tag b'; exit"],
    );
}

#[test]
fn a_question_covers_nothing_for_another_client() {
    let world = asking();
    world.behind("propose 'git tag a'").exits(0);
    world.check(&[], &["sh -c 'git tag a'; exit"]);
}

#[test]
fn a_shell_that_was_running_before_the_question_is_not_its_answer() {
    asking().check(
        &[],
        &[r#"sh -c "propose 'git tag a'; git tag a; exit"; exit"#],
    );
}

#[test]
fn a_question_is_withdrawn_by_a_command_that_quotes_it() {
    asking().check(
        &["propose 'git tag a'; propose ls; sh -c 'git tag a'; exit"],
        &["propose 'git tag a'; propose 'ls # git tag a'; sh -c 'git tag a'; exit"],
    );
}

#[test]
fn a_question_is_kept_for_a_day() {
    let world = asking();
    world.behind("propose 'git tag a'").exits(0);
    let note = world
        .path(ASKED)
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    let note = format!("{ASKED}/{}", note.file_name().display());
    for (hours, left) in [(23, 1), (25, 0)] {
        world.set_modified(&note, SystemTime::now() - Duration::from_hours(hours));
        world.shell("propose ls").exits(0);
        assert_eq!(world.count_files(ASKED), left, "after {hours} hours");
    }
}

#[test]
fn no_question_is_noted_where_no_session_has_started() {
    let world = asking();
    world.shell("propose 'git tag a'").exits(0);
    assert!(!world.path(ASKED).exists());
}
