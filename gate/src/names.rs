//! Lists of names in the tables, written as one string so that a row stays readable.

/// Names separated by white space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Names(pub(crate) &'static str);

impl Names {
    pub(crate) const NONE: Self = Self("");

    pub(crate) fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    pub(crate) fn contains(self, name: &str) -> bool {
        // The substring search is much faster than splitting, and nearly always says no.
        !name.is_empty() && self.0.contains(name) && self.iter().any(|listed| listed == name)
    }
}

/// Names with a summary, made by the compiler, that rules out most others in one step. It is for
/// tables whose every row is asked about every program.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sieved {
    pub(crate) names: Names,
    sieve: u64,
}

pub(crate) const fn sieved(names: &'static str) -> Sieved {
    let (mut sieve, mut hash, mut rest) = (0, 0, names.as_bytes());
    while let [byte, after @ ..] = rest {
        hash = if byte.is_ascii_whitespace() {
            0
        } else {
            mix(hash, *byte)
        };
        if !matches!(after.first(), Some(next) if !next.is_ascii_whitespace()) {
            sieve |= bit(hash);
        }
        rest = after;
    }
    Sieved {
        names: Names(names),
        sieve,
    }
}

const fn mix(hash: u32, byte: u8) -> u32 {
    (hash ^ byte as u32).wrapping_mul(0x9e37_79b1)
}

const fn bit(hash: u32) -> u64 {
    1 << (hash >> 26)
}

/// A name that is ready to be put through many sieves.
#[derive(Clone, Copy)]
pub(crate) struct Sought<'a> {
    name: &'a str,
    bit: u64,
}

impl<'a> Sought<'a> {
    pub(crate) fn new(name: &'a str) -> Self {
        let bit = bit(name.bytes().fold(0, mix));
        Self { name, bit }
    }

    pub(crate) fn is_among(self, listed: &Sieved) -> bool {
        listed.sieve & self.bit != 0 && listed.names.contains(self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sieve_loses_no_name() {
        for launcher in crate::programs::all() {
            let listed = &launcher.names;
            assert!(
                listed
                    .names
                    .iter()
                    .all(|name| Sought::new(name).is_among(listed))
            );
        }
        assert!(!Sought::new("a").is_among(&sieved("ab\n  ba")));
    }
}
