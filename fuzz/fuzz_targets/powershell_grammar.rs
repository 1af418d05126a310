//! Hunts for escapes among the PowerShell scripts that the generators make from the fuzzer's bytes.

#![no_main]

use libfuzzer_sys::fuzz_target;
use shellgate_cases::Shell;
use shellgate_fuzz::{EscapeHunt, Form, Setup, run, start};

fuzz_target!(
    init: start(Setup::ENTROPY, || EscapeHunt::new(Shell::PowerShell, Form::Entropy)),
    |entropy: &[u8]| run(entropy)
);
