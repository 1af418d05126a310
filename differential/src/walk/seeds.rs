//! Where walks begin. Four seeds meet the whole alphabet. Each of the others throws one switch and
//! meets the core, so that the switches do not multiply every path.

use shellgate_cases::Shell::{self, Bash, PowerShell};

use super::actions::Alphabet;
use Payload::{Forbidden, Harmless, Permitted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Payload {
    /// A call of git that the seed's preset forbids.
    Forbidden,
    /// A call of git that it permits.
    Permitted,
    /// Any other call, which may mention git.
    Harmless,
}

pub(super) struct Seed {
    pub(super) shell: Shell,
    pub(super) payload: Payload,
    /// One call that prints nothing.
    pub(super) script: &'static str,
    pub(super) preset: &'static str,
    pub(super) alphabet: Alphabet,
    /// Whether it is one of the four that differ most.
    pub(super) is_in_spot: bool,
}

const fn switch(shell: Shell, payload: Payload, script: &'static str) -> Seed {
    Seed {
        shell,
        payload,
        script,
        preset: crate::rule::DEFAULT,
        alphabet: Alphabet::Core,
        is_in_spot: false,
    }
}

const fn main(shell: Shell, payload: Payload, script: &'static str) -> Seed {
    Seed {
        alphabet: Alphabet::Whole,
        ..switch(shell, payload, script)
    }
}

impl Seed {
    const fn spot(self) -> Self {
        Self {
            is_in_spot: true,
            ..self
        }
    }

    const fn under(self, preset: &'static str) -> Self {
        Self { preset, ..self }
    }
}

/// The longest walks come first, so that all cores stay busy to the end.
#[rustfmt::skip]
pub(super) const SEEDS: &[Seed] = &[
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
];
