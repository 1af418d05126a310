//! `mutants --tables`, on the gate's real tables.

use crate::{LAB, Run, World};

#[test]
fn every_table_mutant_is_caught() {
    let world = World::new();
    let run = Run::of(&mut world.command(LAB, "mutants --tables"));
    let stdout = run.exits(0).stdout;
    let (caught, _) = stdout.split_once(' ').unwrap();
    assert!(caught.parse::<u32>().unwrap() > 300, "{stdout}");
}
