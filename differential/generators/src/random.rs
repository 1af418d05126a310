//! Choices drawn from bytes, the same on every machine. Exhausted bytes choose the first option.

use arbitrary::Unstructured;

/// A number below `bound`, or 0. It always takes two bytes, so a fuzzer's change to one choice
/// leaves the others in place.
pub(crate) fn below(entropy: &mut Unstructured<'_>, bound: usize) -> usize {
    let drawn = usize::from(entropy.arbitrary::<u16>().unwrap_or(0));
    drawn.checked_rem(bound).unwrap_or(0)
}

/// One of `options`, unless there are none.
pub(crate) fn pick<'a, T>(entropy: &mut Unstructured<'_>, options: &'a [T]) -> Option<&'a T> {
    options.get(below(entropy, options.len()))
}

/// More bytes than a case needs, as a function of `key`. This is `SplitMix64`, spelled out because
/// libraries are free to change their streams.
pub(crate) fn bytes(key: [u64; 3]) -> [u8; 384] {
    let mut state = key
        .into_iter()
        .fold(0, |state, part| mix(state ^ mix(part)));
    let mut bytes = [0; 384];
    for chunk in bytes.as_chunks_mut().0 {
        state = state.wrapping_add(GOLDEN_RATIO);
        *chunk = mix(state).to_le_bytes();
    }
    bytes
}

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(GOLDEN_RATIO);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
