//! Builds a program so that it counts the lines that it executes, and reads the counts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use shellgate_process::output;
use tempfile::TempDir;

use crate::coverage::{Coverage, Environment, FORMAT, Lines};
use crate::tree::Tree;

/// A binary of a clean tree, built for coverage.
pub struct Instrumented<'a> {
    tree: &'a Tree,
    binary: PathBuf,
    profiles: TempDir,
}

/// All outside the tree that decides what a build of it does.
///
/// # Errors
///
/// If a compiler is missing.
pub fn toolchain(tree: &Tree) -> Result<Environment> {
    let mut toolchain = Environment::new();
    for (name, variable) in [("rustc", "RUSTC"), ("cc", "CC")] {
        let mut compiler = Command::new(env::var_os(variable).unwrap_or(name.into()));
        let version = output(compiler.arg("--version").current_dir(tree.root()))?;
        toolchain.insert(
            name.to_owned(),
            version.lines().next().unwrap_or_default().to_owned(),
        );
    }
    toolchain.insert("host".to_owned(), host(tree)?);
    toolchain.insert("CFLAGS".to_owned(), env::var("CFLAGS").unwrap_or_default());
    Ok(toolchain)
}

fn host(tree: &Tree) -> Result<String> {
    let mut rustc = Command::new("rustc");
    let host = output(
        rustc
            .args(["--print", "host-tuple"])
            .current_dir(tree.root()),
    )?;
    Ok(host.trim().to_owned())
}

/// A profile can be read only by the LLVM that wrote it, and a run is too long to find that out
/// at its end.
fn ensure_llvm_matches(tree: &Tree) -> Result<()> {
    let major = |command: &mut Command| {
        let text = output(command.current_dir(tree.root()))?;
        let (_, version) = text
            .split_once("LLVM version")
            .context("no version of LLVM")?;
        let major = version.trim_start_matches([':', ' ']).split('.').next();
        anyhow::Ok(major.unwrap_or_default().to_owned())
    };
    let needed = major(Command::new("rustc").arg("-vV"))?;
    for tool in ["llvm-cov", "llvm-profdata"] {
        let advice = || format!("coverage needs {tool} {needed} first on PATH");
        let found = major(Command::new(tool).arg("--version")).with_context(advice)?;
        ensure!(found == needed, "{}, not {found}", advice());
    }
    Ok(())
}

impl<'a> Instrumented<'a> {
    /// Builds the binary of that name under `target/coverage`.
    ///
    /// # Errors
    ///
    /// If LLVM's tools do not match the compiler, or the build fails.
    pub fn build(tree: &'a Tree, name: &str) -> Result<Self> {
        ensure_llvm_matches(tree)?;
        let (folder, host) = (tree.root().join("target/coverage"), host(tree)?);
        let mut cargo = Command::new("cargo");
        cargo
            .current_dir(tree.root())
            // Naming the target keeps the flags away from build scripts and macros.
            .args([
                "build",
                "--release",
                "--locked",
                "--bin",
                name,
                "--target",
                &host,
            ])
            .arg("--target-dir")
            .arg(&folder)
            .env("CARGO_ENCODED_RUSTFLAGS", "-Cinstrument-coverage")
            .env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16")
            .env("CARGO_PROFILE_RELEASE_LTO", "off")
            .env("CARGO_PROFILE_RELEASE_STRIP", "false");
        let status = cargo.status().context("cannot run cargo")?;
        ensure!(status.success(), "cannot build {name} for coverage");
        Ok(Self {
            tree,
            binary: folder.join(host).join("release").join(name),
            profiles: tempfile::tempdir()?,
        })
    }

    /// A command that runs it.
    #[must_use]
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        command.env("LLVM_PROFILE_FILE", self.profiles.path().join("%p.profraw"));
        command
    }

    /// What all its runs have executed.
    ///
    /// # Errors
    ///
    /// If it has not run, or the tree has changed meanwhile.
    pub fn coverage(self, environment: Environment) -> Result<Coverage> {
        self.tree.ensure_unchanged()?;
        Ok(Coverage {
            format: FORMAT,
            commit: self.tree.commit().to_owned(),
            environment,
            inputs: self.inputs()?,
            lines: self.lines()?,
        })
    }

    /// Cargo lists them in make's syntax: sources, included files, and what build scripts watch.
    fn inputs(&self) -> Result<BTreeSet<PathBuf>> {
        let rule = fs::read_to_string(self.binary.with_extension("d"))?;
        let (_, paths) = rule.split_once(": ").context("cargo listed no inputs")?;
        let paths = paths.trim_end().replace("\\ ", "\0");
        let paths = paths
            .split(' ')
            .map(|path| self.within_tree(&path.replace('\0', " ")));
        paths.filter_map(Result::transpose).collect()
    }

    fn lines(&self) -> Result<BTreeMap<PathBuf, Lines>> {
        let raw = fs::read_dir(&self.profiles)?.map(|entry| Ok(entry?.path()));
        let raw: Vec<PathBuf> = raw.collect::<Result<_>>()?;
        let merged = self.profiles.path().join("merged");
        output(
            Command::new("llvm-profdata")
                .arg("merge")
                .args(raw)
                .arg("-o")
                .arg(&merged),
        )?;
        let mut export = Command::new("llvm-cov");
        export.args([
            "export",
            "--format=lcov",
            "--skip-functions",
            "--instr-profile",
        ]);
        let report = output(export.arg(merged).arg(&self.binary).arg(self.tree.root()))?;

        let mut files = BTreeMap::new();
        for record in report.split("end_of_record") {
            let path = record.lines().find_map(|line| line.strip_prefix("SF:"));
            if let Some(path) = path.map(|it| self.within_tree(it)).transpose()?.flatten() {
                let lines: &mut Lines = files.entry(path).or_default();
                for count in record.lines().filter_map(|line| line.strip_prefix("DA:")) {
                    let (number, count) = count.split_once(',').context("a line has no count")?;
                    let set = if count == "0" {
                        &mut lines.idle
                    } else {
                        &mut lines.ran
                    };
                    set.insert(number.parse()?);
                }
            }
        }
        Ok(files)
    }

    fn within_tree(&self, path: &str) -> Result<Option<PathBuf>> {
        let real = self.tree.root().join(path).canonicalize();
        let real = real.with_context(|| format!("cannot find {path}, an input of the build"))?;
        Ok(real.strip_prefix(self.tree.root()).ok().map(Path::to_owned))
    }
}
