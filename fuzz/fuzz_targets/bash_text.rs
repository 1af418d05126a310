//! Hunts for escapes in any text, read as bash.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use shellgate_cases::Shell;
use shellgate_fuzz::{EscapeHunt, Form, Setup, mutate, run, start};

fuzz_target!(
    init: start(Setup::BASH, || EscapeHunt::new(Shell::Bash, Form::Text)),
    |text: &str| run(text.as_bytes())
);

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(Shell::Bash, Form::Text, data, size, max_size, seed)
});
