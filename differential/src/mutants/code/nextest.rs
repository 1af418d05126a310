//! What nextest's exit codes and status lines mean.

/// A test failed. No other code shows that a mutant was noticed.
pub(super) const TEST_FAILED: i32 = 100;
pub(super) const BUILD_FAILED: i32 = 101;
pub(super) const NO_TESTS: i32 = 4;

/// One line such as `PASS [   0.012s] ( 3/90) shellgate::corpus ids_are_unique`.
#[derive(Debug, PartialEq)]
pub(super) struct Status<'a> {
    pub(super) passed: bool,
    pub(super) seconds: f64,
    pub(super) binary: &'a str,
    pub(super) test: &'a str,
}

/// The tests that ended, in the order of the log.
pub(super) fn statuses(log: &str) -> impl Iterator<Item = Status<'_>> {
    log.lines().filter_map(|line| {
        let (word, rest) = line.trim_start().split_once(" [")?;
        let (seconds, rest) = rest.split_once("s] ")?;
        let (counter_and_binary, test) = rest.rsplit_once(' ')?;
        Some(Status {
            passed: match word {
                "PASS" | "LEAK" => true,
                _ if word.starts_with("FAIL") || word.starts_with("SIG") => false,
                _ => return None,
            },
            seconds: seconds.trim_start().parse().ok()?,
            binary: counter_and_binary.rsplit(' ').next()?,
            test,
        })
    })
}
