//! Counts distinct inputs in fixed memory, by keeping only their smallest hashes.

use std::collections::BTreeSet;

/// The standard error of the estimate is one over the root of this.
const KEPT: usize = 16_384;

#[derive(Debug, Default)]
pub(crate) struct Sketch(BTreeSet<u64>);

impl Sketch {
    pub(crate) fn add(&mut self, hash: u64) {
        if self.0.len() < KEPT {
            self.0.insert(hash);
        } else if self.0.last().is_some_and(|largest| hash < *largest) && self.0.insert(hash) {
            self.0.pop_last();
        }
    }

    /// Adding these to another sketch makes it one of both streams.
    pub(crate) fn hashes(&self) -> impl Iterator<Item = u64> {
        self.0.iter().copied()
    }

    /// The number of distinct hashes among `inputs` that were added.
    pub(crate) fn distinct(&self, inputs: u64) -> u64 {
        let kept = self.0.len() as u64;
        match self.0.last() {
            // The smallest hashes are as dense as all of them.
            Some(&largest) if self.0.len() == KEPT => {
                let estimate = (u128::from(kept - 1) << 64) / u128::from(largest);
                u64::try_from(estimate)
                    .unwrap_or(u64::MAX)
                    .clamp(kept, inputs.max(kept))
            }
            _ => kept,
        }
    }
}

impl Extend<u64> for Sketch {
    fn extend<T: IntoIterator<Item = u64>>(&mut self, hashes: T) {
        for hash in hashes {
            self.add(hash);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

    use super::*;

    fn sketch(numbers: impl Iterator<Item = u64>) -> Sketch {
        let mut sketch = Sketch::default();
        sketch.extend(
            numbers.map(|number| BuildHasherDefault::<DefaultHasher>::new().hash_one(number)),
        );
        sketch
    }

    #[test]
    fn small_counts_are_exact() {
        assert_eq!(
            sketch((0..9000).map(|number| number / 3)).distinct(9000),
            3000
        );
    }

    #[test]
    fn large_counts_are_close_and_merge_exactly() {
        let whole = sketch((0..200_000).chain(0..100_000));
        assert!((194_000..206_000).contains(&whole.distinct(300_000)));
        let mut merged = sketch(0..150_000);
        merged.extend(sketch(50_000..200_000).hashes());
        assert!(merged.hashes().eq(whole.hashes()));
    }
}
