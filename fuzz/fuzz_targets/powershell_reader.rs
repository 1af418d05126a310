//! Holds the gate's PowerShell reader to PowerShell's own parser.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use shellgate_cases::Shell;
use shellgate_fuzz::{Agreement, Form, Setup, mutate, run, start};

fuzz_target!(init: start(Setup::POWERSHELL, Agreement::new), |text: &str| run(text.as_bytes()));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(Shell::PowerShell, Form::Text, data, size, max_size, seed)
});
