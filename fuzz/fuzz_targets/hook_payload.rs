//! Gives the hook any text as its payload.

#![no_main]

use libfuzzer_sys::fuzz_target;
use shellgate_fuzz::{HookPayload, Setup, run, start};

fuzz_target!(init: start(Setup::JSON, || Ok(HookPayload)), |text: &str| run(text.as_bytes()));
