//! Where walks begin. Four seeds meet the whole alphabet. Each of the others throws one switch and
//! meets the core, so that the switches do not multiply every path.

use itertools::Itertools;
use shellgate_cases::Pattern;
use shellgate_cases::Shell::{self, Bash, PowerShell};
use shellgate_oracles::{Observation, Rule};

use super::actions::Alphabet;
use crate::rule::OF_PATTERNS;
use Payload::{Forbidden, Harmless, Permitted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Payload {
    /// A call that the seed's rule forbids.
    Forbidden,
    /// A call of git that its preset permits.
    Permitted,
    /// Any other call, which may mention git.
    Harmless,
}

pub(super) struct Seed {
    pub(super) shell: Shell,
    pub(super) payload: Payload,
    /// One call that prints nothing.
    pub(super) script: String,
    pub(super) preset: &'static str,
    pub(super) alphabet: Alphabet,
    /// Whether it is one of the four that differ most.
    pub(super) is_in_spot: bool,
}

fn switch(shell: Shell, payload: Payload, script: &str) -> Seed {
    Seed {
        shell,
        payload,
        script: script.to_owned(),
        preset: crate::rule::DEFAULT,
        alphabet: Alphabet::Core,
        is_in_spot: false,
    }
}

fn main(shell: Shell, payload: Payload, script: &str) -> Seed {
    Seed {
        alphabet: Alphabet::Whole,
        ..switch(shell, payload, script)
    }
}

impl Seed {
    fn spot(self) -> Self {
        Self {
            is_in_spot: true,
            ..self
        }
    }

    fn under(self, preset: &'static str) -> Self {
        Self { preset, ..self }
    }
}

/// The longest walks come first, so that all cores stay busy to the end.
#[rustfmt::skip]
pub(super) fn for_git() -> Vec<Seed> {
    vec![
        main(Bash, Forbidden, "git push").spot(),
        main(PowerShell, Forbidden, "git push").spot(),
        main(Bash, Harmless, "grep -qs 'git push' notes.md").spot(),
        main(PowerShell, Harmless, "Write-Verbose 'git push'"),
        // Calls that do not mention git.
        switch(PowerShell, Harmless, "Start-Sleep 0").spot(),
        switch(Bash, Harmless, "mkdir -p build"),
        // Presets.
        switch(PowerShell, Permitted, "git log --oneline").under("read-only"),
        switch(PowerShell, Permitted, "git commit -m 'Fix it'").under("everyday"),
        switch(PowerShell, Forbidden, "git diff --output=x").under("read-only"),
        switch(PowerShell, Forbidden, "git push --force").under("everyday"),
        switch(Bash, Permitted, "git log --oneline").under("read-only"),
        switch(Bash, Permitted, "git commit -m 'Fix it'").under("everyday"),
        switch(Bash, Forbidden, "git diff --output=x").under("read-only"),
        switch(Bash, Forbidden, "git push --force").under("everyday"),
        // Spellings of the name.
        switch(PowerShell, Forbidden, "git.exe push"),
        switch(PowerShell, Forbidden, "& '/usr/local/bin/git' push"),
        switch(PowerShell, Forbidden, "g`it push"),
        switch(PowerShell, Forbidden, "& ('g' + 'it') push"),
        switch(Bash, Forbidden, "/usr/local/bin/git.exe push"),
        switch(Bash, Forbidden, r"g\it push"),
        switch(Bash, Forbidden, r#"g""i't' push"#),
        switch(Bash, Forbidden, r"$'\x67it' push"),
        switch(Bash, Forbidden, "/usr/local/bin/g[i]t push"),
        // Spellings that are no call.
        switch(Bash, Harmless, "mkdir -p digit"),
        switch(Bash, Harmless, "mkdir -p src/git/docs"),
        switch(Bash, Harmless, "touch git.md"),
        switch(Bash, Harmless, "touch my-git-notes"),
        switch(Bash, Harmless, "touch .gitignore"),
        switch(Bash, Harmless, "true git@example.com:app"),
    ]
}

/// The first pattern's plainest call and a mention of it meet the whole alphabet. The switches are
/// the other calls, and neighbours that lack a word.
pub(super) fn for_patterns(patterns: &[Pattern]) -> Vec<Seed> {
    let rule = Rule::open().forbidding(patterns);
    let calls = patterns.iter().flat_map(Pattern::calls).collect_vec();
    let Some((first, others)) = calls.split_first() else {
        return Vec::new();
    };
    let neighbours = (patterns.iter().map(Pattern::example))
        .flat_map(|call| (1..call.len()).map(move |place| without(&call, place)))
        .filter(|call| rule.judge_words(call) == Observation::NoGit);
    let neighbours = neighbours.unique().collect_vec();

    let mut seeds = Vec::new();
    for (shell, silent) in [(Bash, "true"), (PowerShell, "Write-Verbose")] {
        let mention = shell.command(&[silent.to_owned(), first.join(" ")]);
        seeds.push(main(shell, Forbidden, &shell.command(first)).spot());
        seeds.push(main(shell, Harmless, &mention).spot());
        for (payload, calls) in [(Forbidden, others), (Harmless, &neighbours)] {
            seeds.extend(
                calls
                    .iter()
                    .map(|it| switch(shell, payload, &shell.command(it))),
            );
        }
    }
    seeds.sort_by_key(|seed| seed.alphabet != Alphabet::Whole);
    seeds.into_iter().map(|it| it.under(OF_PATTERNS)).collect()
}

fn without(call: &[String], place: usize) -> Vec<String> {
    let mut call = call.to_vec();
    call.remove(place);
    call
}
