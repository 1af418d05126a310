//! Varies shell text: by libFuzzer's changes to bytes, and by the generators' changes to syntax.

use std::sync::LazyLock;

use libfuzzer_sys::fuzzer_mutate;
use shellgate_cases::Shell;
use shellgate_generators::Generator;

/// It needs no corpus, as libFuzzer splices inputs by itself.
static GENERATOR: LazyLock<Generator> = LazyLock::new(|| Generator::new(0, &[]));

/// The body of a `fuzz_mutator!` for this shell's text.
pub fn mutate(shell: Shell, data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    if seed.is_multiple_of(2)
        && let Some(Ok(text)) = data.get(..size).map(str::from_utf8)
        && let variant = GENERATOR.variant(shell, text, seed.into())
        && let Some(room) = data
            .get_mut(..variant.len())
            .filter(|it| it.len() <= max_size)
    {
        room.copy_from_slice(variant.as_bytes());
        return variant.len();
    }
    fuzzer_mutate(data, size, max_size)
}
