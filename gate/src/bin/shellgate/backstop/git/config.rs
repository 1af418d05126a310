//! git's settings, as far as they say where a call leads.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::backstop::real::Real;

/// The two files that `--global` can mean.
pub(super) fn global_files(home: &Path, config_home: Option<PathBuf>) -> [PathBuf; 2] {
    let config_home = config_home.unwrap_or_else(|| home.join(".config"));
    [home.join(".gitconfig"), config_home.join("git/config")]
}

/// The values of a key, in any section of a file that git itself has written.
pub(super) fn values<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    let given = pairs.filter(move |it| it.0.trim().eq_ignore_ascii_case(key));
    given.map(|it| it.1.trim().trim_matches('"'))
}

/// All settings that hold for a call, in the order in which git reads them.
pub(super) struct Config(Vec<(String, String)>);

impl Config {
    /// Asks the real git, which alone knows every include. `options` stand before a subcommand.
    pub(super) fn read(real: &Real<'_>, options: &[String]) -> Self {
        let output = real.command().and_then(|mut git| {
            let git = git.args(options).args(["config", "--null", "--list"]);
            git.env_remove("GIT_CONFIG").stderr(Stdio::null()).output()
        });
        let output = output.map(|it| it.stdout).unwrap_or_default();
        let text = String::from_utf8_lossy(&output);
        let entries = text.split('\0').filter_map(|it| it.split_once('\n'));
        Self(
            entries
                .map(|it| (it.0.to_owned(), it.1.to_owned()))
                .collect(),
        )
    }

    fn all(&self, key: &str) -> Vec<&str> {
        let given = self.0.iter().filter(|it| it.0 == key);
        given.map(|it| it.1.as_str()).collect()
    }

    pub(super) fn alias(&self, name: &str) -> Option<&str> {
        self.all(&format!("alias.{}", name.to_lowercase())).pop()
    }

    pub(super) fn corrects_names(&self) -> bool {
        !self.all("help.autocorrect").is_empty()
    }

    /// Every address that a push to this remote may reach.
    pub(super) fn push_addresses(&self, remote: Option<&str>) -> Vec<String> {
        let remotes = remote.map_or_else(|| self.default_remotes(), |it| vec![it]);
        let addresses = remotes.into_iter().flat_map(|remote| {
            let keys = ["pushurl", "url"].map(|it| self.all(&format!("remote.{remote}.{it}")));
            let given = keys.into_iter().find(|it| !it.is_empty());
            given.unwrap_or_else(|| vec![remote])
        });
        addresses.flat_map(|it| self.rewritten(it)).collect()
    }

    /// Those of any branch, which spares finding the current one.
    fn default_remotes(&self) -> Vec<&str> {
        let names_remote = |key: &str| match key.rsplit_once('.') {
            Some((section, "remote" | "pushremote")) => section.starts_with("branch."),
            _ => key == "remote.pushdefault",
        };
        let named = self.0.iter().filter(|it| names_remote(&it.0));
        let mut remotes: Vec<&str> = named.map(|it| it.1.as_str()).collect();
        if remotes.is_empty() || !self.all("remote.origin.url").is_empty() {
            remotes.push("origin");
        }
        remotes
    }

    /// What `insteadOf` makes of an address, and what `pushInsteadOf` may.
    fn rewritten(&self, address: &str) -> Vec<String> {
        let by = |ending: &str| {
            let rules = self.0.iter().filter_map(|(key, start)| {
                let base = key.strip_prefix("url.")?.strip_suffix(ending)?;
                Some((address.strip_prefix(start)?, base))
            });
            let longest = rules.min_by_key(|(rest, _)| rest.len());
            longest.map(|(rest, base)| [base, rest].concat())
        };
        let usual = by(".insteadof").unwrap_or_else(|| address.to_owned());
        by(".pushinsteadof").into_iter().chain([usual]).collect()
    }
}
