//! `mutants --tables`, on the gate's real tables.

use crate::{Folder, LAB};

#[test]
fn every_table_mutant_is_caught() {
    let folder = Folder::new();
    let mut command = folder.command(LAB);
    let run = folder.finish("out", command.args(["mutants", "--tables"]));
    let stdout = run.exits(0).stdout;
    let (caught, _) = stdout.split_once(' ').unwrap();
    assert!(caught.parse::<u32>().unwrap() > 300, "{stdout}");
}
