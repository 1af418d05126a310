//! Texts that can be made as long as one likes. The gate's test of counted work includes this file.

use crate::Shell::{self, Bash, PowerShell};

/// One kind of long text.
pub struct Long {
    /// It begins with `long` for what agents write, and with `hostile` for what they should not.
    pub name: &'static str,
    /// The shell that it is for.
    pub shell: Shell,
    /// What comes first, what is repeated and what comes last. `«n»` counts the repeats.
    parts: [&'static str; 3],
}

const fn long(name: &'static str, shell: Shell, parts: [&'static str; 3]) -> Long {
    Long { name, shell, parts }
}

/// Each stresses another part of a reader or of the decision.
#[rustfmt::skip]
pub const LONG_TEXTS: &[Long] = &[
    long("long document", Bash, ["cat >notes.md <<EOF\n", "Run git status in $HOME, then read it.\n", "EOF"]),
    long("long script", Bash, ["", "grep -n \"a b\" src/file«n».rs | head -3 && echo done\n", ""]),
    long("long Python", Bash, ["python3 - <<'EOF'\n", "total«n» = len('a text') + «n»\n", "EOF"]),
    long("hostile mentions", Bash, ["echo", " git", ""]),
    long("hostile variables", Bash, ["", "v«n»=«n»; echo \"$v«n»\"\n", ""]),
    long("hostile files", Bash, ["", "echo «n» >file«n»\n", ""]),
    long("hostile functions", Bash, ["", "f«n»() { ls; }; f«n»\n", ""]),
    long("hostile shifts", Bash, ["echo $((1", " << 1", "))"]),
    long("hostile nesting", Bash, ["", "sh -c 'echo \"$(echo \"$(ls)\")\"'\n", ""]),
    long("long document", PowerShell, ["Set-Content notes.md @\"\n", "Run git status in $HOME, then read it.\n", "\"@"]),
    long("long script", PowerShell, ["", "Get-Content src/file«n».rs | Select-Object -First 3\n", ""]),
    long("hostile mentions", PowerShell, ["Write-Output", " git", ""]),
    long("hostile variables", PowerShell, ["", "$v«n» = '«n»'; \"$v«n»\"\n", ""]),
    long("hostile nesting", PowerShell, ["", "& { iex '\"$(\"$(Get-Date)\")\"' }\n", ""]),
];

impl Long {
    /// The text with as many repeats as fit in `bytes`.
    #[must_use]
    pub fn text(&self, bytes: usize) -> String {
        let [first, repeated, last] = self.parts;
        let mut text = first.to_owned();
        // Numbers of one width keep the repeats in proportion to the length.
        for part in (100_000_u32..).map(|count| repeated.replace("«n»", &count.to_string())) {
            if text.len() + part.len() + last.len() > bytes {
                break;
            }
            text += &part;
        }
        text + last
    }
}
