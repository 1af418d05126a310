//! The texts that the benchmarks decide on.

mod long_texts;

use shellgate::Shell::{self, Bash, PowerShell};

pub use long_texts::{LONG_TEXTS, Long};

/// A name, a shell and a command of everyday length.
#[rustfmt::skip]
pub const COMMANDS: &[(&str, Shell, &str)] = &[
    ("short", Bash, "ls -la"),
    ("typical", Bash, "cd app && grep -rn 'git push' docs | head -20; cargo test --lib 2>&1 | tail -5"),
    ("denied", Bash, r#"env LANG=C sh -c "git commit -am 'Fix it'""#),
    ("short", PowerShell, "Get-ChildItem -Force"),
    ("typical", PowerShell, "Set-Location app; Select-String 'git push' docs/*.md | Select-Object -First 20"),
    ("denied", PowerShell, r#"& { Invoke-Expression "git commit -am 'Fix it'" }"#),
];
