//! Hunts for escapes among the PowerShell scripts that the generators make from the fuzzer's bytes.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use shellgate_cases::Shell;
use shellgate_fuzz::{EscapeHunt, Form, Setup, mutate, run, start};

fuzz_target!(
    init: start(Setup::ENTROPY, || EscapeHunt::new(Shell::PowerShell, Form::Entropy)),
    |entropy: &[u8]| run(entropy)
);

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(Shell::PowerShell, Form::Entropy, data, size, max_size, seed)
});
