//! libFuzzer's command line: what a run was given, and the defaults that spare a user any flags.

use std::env;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

/// Set once the defaults are on the command line.
const HAS_DEFAULTS: &str = "SHELLGATE_FUZZ_HAS_DEFAULTS";

const SHARED_DEFAULTS: [&str; 5] = [
    // An input may have to wait for a sandbox or two.
    "-timeout=120",
    "-report_slow_units=120",
    // The harness remembers inputs, and each time that would set off a search for leaks.
    "-detect_leaks=0",
    // An input has thousands of features, and weighing them would cost as much as the gate does.
    "-entropic=0",
    // If the number of a loop's rounds counted as coverage, one input in five would be kept.
    "-use_counters=0",
];

/// `AddressSanitizer` would walk the stack at each allocation. It still does when a crash is replayed.
const SANITIZER_DEFAULTS: &str = "malloc_context_size=0";

/// How libFuzzer should make a target's inputs.
#[derive(Clone, Copy)]
pub struct Setup {
    /// A file in `dictionaries/`.
    pub dictionary: Option<&'static str>,
    /// The longest input, in bytes.
    pub max_len: usize,
}

impl Setup {
    /// Short, since each further byte is a chance for the gate to deny.
    pub const BASH: Self = Self::new(Some("bash.dict"), 400);
    /// As [`Self::BASH`].
    pub const POWERSHELL: Self = Self::new(Some("powershell.dict"), 400);
    /// Choices for the generators.
    pub const ENTROPY: Self = Self::new(None, 384);
    /// Room for a few records.
    pub const JSON: Self = Self::new(Some("json.dict"), 2048);

    /// Room for a few sections.
    pub const TOML: Self = Self::new(Some("toml.dict"), 1024);

    const fn new(dictionary: Option<&'static str>, max_len: usize) -> Self {
        Self {
            dictionary,
            max_len,
        }
    }

    /// libFuzzer takes options only from its command line, so this starts the program anew with
    /// ours in front. The user's come later, and win.
    pub(crate) fn apply(self) -> Result<()> {
        if env::var_os(HAS_DEFAULTS).is_some() {
            return Ok(());
        }
        let dictionaries = Path::new(env!("CARGO_MANIFEST_DIR")).join("dictionaries");
        let dictionary = self.dictionary.map(|name| dictionaries.join(name));
        let sanitizer = env::var("ASAN_OPTIONS").unwrap_or_default();
        let error = Command::new(env::current_exe()?)
            .env("ASAN_OPTIONS", format!("{SANITIZER_DEFAULTS}:{sanitizer}"))
            .env(HAS_DEFAULTS, "1")
            .args(SHARED_DEFAULTS)
            .arg(format!("-max_len={}", self.max_len))
            .args(dictionary.map(|path| format!("-dict={}", path.display())))
            .args(env::args_os().skip(1))
            .exec();
        Err(error).context("cannot restart with the default options")
    }
}

/// The folder in which the run keeps its inputs. There is none when it is given files to replay.
pub(crate) fn working_corpus() -> Option<PathBuf> {
    let first = env::args().skip(1).find(|it| !it.starts_with('-'))?;
    Some(PathBuf::from(first)).filter(|path| path.is_dir())
}

/// Whether the run makes inputs of its own. Otherwise it replays files, or with `-runs=0` a folder.
pub(crate) fn is_search() -> bool {
    working_corpus().is_some() && value_of("-runs=").is_none_or(|runs| runs != "0")
}

/// Whether a finding leaves the run going.
pub(crate) fn keeps_going() -> bool {
    env::var_os("SHELLGATE_FUZZ_KEEP_GOING").is_some()
}

/// Where libFuzzer would save an input that crashed, given a hash of it.
pub(crate) fn crash_artifact(hash: u64) -> PathBuf {
    let exact = value_of("-exact_artifact_path=");
    exact.map_or_else(|| artifact(&format!("crash-{hash:016x}")), PathBuf::from)
}

/// Where a file of this name lies among libFuzzer's artifacts.
pub(crate) fn artifact(name: &str) -> PathBuf {
    (value_of("-artifact_prefix=").unwrap_or_default() + name).into()
}

/// libFuzzer's `-seed`, which also chooses the generated seeds.
pub(crate) fn seed() -> u64 {
    let seed = value_of("-seed=").and_then(|it| it.parse().ok());
    seed.unwrap_or(0)
}

fn value_of(flag: &str) -> Option<String> {
    let mut arguments = env::args().rev();
    arguments.find_map(|argument| argument.strip_prefix(flag).map(str::to_owned))
}
