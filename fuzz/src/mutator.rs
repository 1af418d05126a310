//! Varies a shell target's input: by libFuzzer's changes to bytes, and by the generators.

use libfuzzer_sys::fuzzer_mutate;
use shellgate_cases::Shell;

use crate::form::{Form, GENERATOR};

/// The body of a `fuzz_mutator!` for this shell's cases.
pub fn mutate(
    shell: Shell,
    form: Form,
    data: &mut [u8],
    size: usize,
    max_size: usize,
    seed: u32,
) -> usize {
    let text = data.get(..size).and_then(|it| str::from_utf8(it).ok());
    let variant = match (seed % 8, form, text) {
        // Coverage leads only to what the gate knows: a launcher that it lacks is one more unknown
        // program. So some inputs are new ones, from all that the generators know.
        (0, _, _) => Some(form.generated(shell, seed.into())),
        (1..=4, Form::Text, Some(text)) => Some(GENERATOR.variant(shell, text, seed.into()).into()),
        _ => None,
    };
    if let Some(variant) = variant.filter(|it: &Vec<u8>| (1..=max_size).contains(&it.len()))
        && let Some(room) = data.get_mut(..variant.len())
    {
        room.copy_from_slice(&variant);
        return variant.len();
    }
    fuzzer_mutate(data, size, max_size)
}
