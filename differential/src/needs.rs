//! The programs that the lab starts, and how to get each.

use std::io::{self, Write};
use std::path::Path;

use shellgate_oracles::Sandbox;
use shellgate_process::find_program;

use crate::command::INCOMPLETE;
use crate::report::printable;

struct Need {
    /// A name on `PATH`, or the whole path under which the sandbox starts it.
    program: &'static str,
    purpose: &'static str,
    remedy: &'static str,
}

const fn need(program: &'static str, purpose: &'static str, remedy: &'static str) -> Need {
    Need {
        program,
        purpose,
        remedy,
    }
}

/// Without these a comparison is incomplete, or executes nothing.
#[rustfmt::skip]
const ORACLES: [Need; 4] = [
    need("bwrap", "the sandbox, on Linux only", "sudo apt-get install bubblewrap"),
    need("/bin/bash", "running bash", "sudo apt-get install bash"),
    need("/bin/zsh", "running zsh", "sudo apt-get install zsh"),
    need("pwsh", "parsing and running PowerShell", r#"micromamba create -y -p ~/pwsh -c conda-forge powershell && export PATH="$PATH:$HOME/pwsh/bin""#),
];

#[rustfmt::skip]
const OTHERS: [Need; 4] = [
    need("git", "presets, projects, `rev:`, `history`, `walk`, `mutants` and `certify`", "sudo apt-get install git"),
    need("cargo", "building a gate from its source", "install Rust with rustup"),
    need("llvm-cov", "`walk --coverage`", "micromamba create -y -p ~/llvm -c conda-forge llvm-tools=N, with the major LLVM version in `rustc -vV`, and put ~/llvm/bin first on PATH"),
    need("cargo-mutants", "mutating code", "cargo install --locked cargo-mutants"),
];

const NAMESPACES: &str = "allow user namespaces; on Ubuntu, sudo sysctl -w \
    kernel.apparmor_restrict_unprivileged_userns=0";

impl Need {
    fn is_met(&self) -> bool {
        let path = Path::new(self.program);
        (path.is_absolute() && path.is_file()) || find_program(self.program).is_some()
    }

    /// `label` is for one that is not met.
    fn line(&self, label: &str) -> String {
        let (program, purpose, remedy) = (self.program, self.purpose, self.remedy);
        if self.is_met() {
            format!("ok       {program}\n")
        } else {
            format!("{label:<7}  {program}, for {purpose}\n         {remedy}\n")
        }
    }
}

/// `shellgate-lab doctor`. Returns the exit code.
pub(crate) fn examine() -> u8 {
    let mut lines: Vec<_> = ORACLES.iter().map(|it| it.line("MISSING")).collect();
    let sandbox = ORACLES.iter().all(Need::is_met).then(Sandbox::probe);
    lines.extend(sandbox.as_ref().map(|sandbox| match sandbox {
        Ok(_) => "ok       the sandbox starts\n".to_owned(),
        Err(error) => {
            let error = printable(&format!("{error:#}"));
            format!("FAILED   {error}\n         {NAMESPACES}\n")
        }
    }));
    lines.extend(OTHERS.iter().map(|it| it.line("absent")));
    let (summary, code) = match sandbox {
        Some(Ok(_)) => ("This machine can compare gates.", 0),
        _ => ("This machine lacks an oracle.", INCOMPLETE),
    };
    _ = writeln!(io::stdout(), "{}\n{summary}", lines.concat());
    code
}

/// For a run that ended incomplete.
pub(crate) fn tell_missing() {
    for need in ORACLES.iter().filter(|it| !it.is_met()) {
        _ = write!(io::stderr(), "{}", need.line("MISSING"));
    }
}
