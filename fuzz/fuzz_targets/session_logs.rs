//! Gives the lab any bytes as a session log and as a case file.

#![no_main]

use libfuzzer_sys::fuzz_target;
use shellgate_fuzz::{SessionLogs, Setup, run, start};

fuzz_target!(init: start(Setup::JSON, || Ok(SessionLogs)), |bytes: &[u8]| run(bytes));
