//! Gives the gate any text as a policy file.

#![no_main]

use libfuzzer_sys::fuzz_target;
use shellgate_fuzz::{PolicyFile, Setup, run, start};

fuzz_target!(init: start(Setup::TOML, || Ok(PolicyFile)), |text: &str| run(text.as_bytes()));
