//! `shellgate completions`: a shell's completion script, from the definition of the command line.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use crate::arguments::Arguments;

pub(crate) fn run(shell: Shell) -> io::Result<u8> {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "shellgate", &mut script);
    io::stdout().write_all(&script)?;
    Ok(0)
}
