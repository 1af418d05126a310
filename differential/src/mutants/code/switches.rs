//! The switches that turn mutants on in programs that are already built.
//!
//! A switch is a byte of the program's file. A variable or a file beside it would not reach the
//! gates that tests start with an empty environment, in a sandbox or as a copy.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memchr::memmem;

/// It is followed by the switch's number and its state.
const MARK: &str = "shellgate mutant switch ";
const DIGITS: usize = 6;
const ON: u8 = b'+';
const OFF: u8 = b'-';

/// A Rust expression that is true while this switch is on.
pub(super) fn condition(number: usize) -> String {
    let state = MARK.len() + DIGITS;
    format!(
        "({{ static SWITCH: [u8; {state} + 1] = *b\"{MARK}{number:0DIGITS$}{}\"; \
         ::std::hint::black_box(&SWITCH)[{state}] == {ON} }})",
        char::from(OFF)
    )
}

/// Those of one program.
pub(super) struct Switches {
    program: PathBuf,
    switches: Vec<Switch>,
}

struct Switch {
    number: usize,
    offset: u64,
    is_on: bool,
}

impl Switches {
    pub(super) fn find(program: &Path) -> Result<Self> {
        let bytes = fs::read(program)?;
        let switches = memmem::find_iter(&bytes, MARK).filter_map(|start| {
            let offset = start + MARK.len() + DIGITS;
            let digits = str::from_utf8(bytes.get(offset - DIGITS..offset)?).ok()?;
            Some(Switch {
                number: digits.parse().ok()?,
                offset: offset as u64,
                is_on: *bytes.get(offset)? == ON,
            })
        });
        Ok(Self {
            program: program.to_owned(),
            switches: switches.collect(),
        })
    }

    pub(super) fn set(&mut self, is_wanted: impl Fn(usize) -> bool) -> Result<()> {
        let file = open(&self.program);
        let file = file.with_context(|| format!("cannot write {}", self.program.display()))?;
        for switch in &mut self.switches {
            if switch.is_on != is_wanted(switch.number) {
                switch.is_on = !switch.is_on;
                file.write_all_at(&[if switch.is_on { ON } else { OFF }], switch.offset)?;
            }
        }
        Ok(())
    }
}

/// A mutant may have left a process behind that still runs the file. That one keeps the old file.
fn open(program: &Path) -> std::io::Result<File> {
    let open = || File::options().write(true).open(program);
    match open() {
        Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => {
            let copy = program.with_extension("new");
            fs::copy(program, &copy)?;
            fs::rename(copy, program)?;
            open()
        }
        opened => opened,
    }
}
