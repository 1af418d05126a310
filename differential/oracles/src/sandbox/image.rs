//! The file system that a case sees: the host's programs, read-only, with stubs for some of them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;

use crate::names::{GIT, is_git};
use crate::pwsh;

/// Our own files. `/usr/local` is replaced whole, since anything may be installed there.
pub(super) const OWN_FILES: &str = "/usr/local/lib/oracle";

const RECORDER: &str = include_str!("record.sh");

/// What the supervisor needs, whichever programs have stubs.
const TOOLS: [&str; 3] = ["chmod", "mkdir", "rm"];

/// Not all of `/usr`, because containers keep projects in `/usr/src`.
#[rustfmt::skip]
const SYSTEM: [&str; 11] = [
    "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share", "/usr/include",
    "/bin", "/sbin", "/lib", "/lib64",
];

#[rustfmt::skip]
const PROGRAM_FOLDERS: [&str; 4] = ["/usr/bin", "/usr/sbin", "/bin", "/sbin"];

#[rustfmt::skip]
const HELPER_FOLDERS: [&str; 5] = [
    "/usr/lib/git-core", "/usr/lib64/git-core", "/usr/libexec/git-core", "/usr/lib/git",
    "/usr/libexec/git",
];

pub(super) struct Image {
    /// The files that we supply, on the host.
    folder: TempDir,
    /// The options that have bubblewrap assemble the image.
    mounts: Vec<OsString>,
    /// Why there is no pwsh in it, if there is none.
    powershell: Result<()>,
    assembly: OnceLock<Result<()>>,
}

impl Image {
    pub(super) fn build(stubs: &BTreeSet<String>) -> Result<Self> {
        let mut image = Self {
            folder: tempfile::tempdir().context("cannot create a temporary folder")?,
            mounts: Vec::new(),
            powershell: Ok(()),
            assembly: OnceLock::new(),
        };
        image.add_system();
        image.add_own_files()?;
        for program in stubs {
            image.replace(program)?;
        }
        image.powershell = image.add_powershell();
        Ok(image)
    }

    pub(super) fn mounts(&self) -> &[OsString] {
        &self.mounts
    }

    pub(super) fn require_powershell(&self) -> Result<()> {
        repeat(&self.powershell)
    }

    /// Compiles the C# into the image on first use.
    pub(super) fn require_assembly(&self) -> Result<()> {
        let path = format!("local/lib/oracle/{}", pwsh::ASSEMBLY);
        repeat(
            self.assembly
                .get_or_init(|| self.write(&path, pwsh::assembly()?)),
        )
    }

    fn add_system(&mut self) {
        self.add_folder("/usr");
        for path in SYSTEM {
            match fs::read_link(path) {
                Ok(target) => self
                    .mounts
                    .extend(["--symlink".into(), target.into(), path.into()]),
                Err(_) => self.bind_if_present(path, path),
            }
        }
        self.add_folder("/etc");
        for path in ["/etc/alternatives", "/etc/ld.so.cache"] {
            self.bind_if_present(path, path);
        }
    }

    fn add_own_files(&mut self) -> Result<()> {
        self.write(
            "local/lib/oracle/supervisor.sh",
            include_str!("supervisor.sh"),
        )?;
        self.write("local/lib/oracle/record.sh", RECORDER)?;
        self.bind(self.folder.path().join("local"), "/usr/local");
        for tool in TOOLS {
            let real = installed(tool).next();
            let real = real.with_context(|| format!("{tool} is not installed"))?;
            self.write(&format!("local/lib/oracle/tools/{tool}"), "")?;
            self.bind(real, format!("{OWN_FILES}/tools/{tool}"));
        }
        // pwsh and ssh do not start for a user without a name.
        self.write("passwd", "user:x:1000:1000::/home/user:/bin/bash\n")?;
        self.bind(self.folder.path().join("passwd"), "/etc/passwd");
        Ok(())
    }

    fn replace(&mut self, program: &str) -> Result<()> {
        self.write(&format!("local/lib/oracle/as/{program}"), RECORDER)?;
        // The work is in the `#!` line so that, like a real binary, the stub does nothing when a
        // shell reads it as a script (`bash git`). A copy or a link still records.
        let stub = format!("#!/bin/sh {OWN_FILES}/as/{program}\n");
        for (folder, suffix) in [("first", ""), ("bin", ""), ("bin", ".exe")] {
            self.write(&format!("local/{folder}/{program}{suffix}"), &stub)?;
        }
        let real = if program == GIT {
            self.replace_git_helpers(&stub)?;
            git_programs()?
        } else {
            installed(program).collect()
        };
        for path in real {
            self.bind(self.folder.path().join("local/bin").join(program), path);
        }
        Ok(())
    }

    fn replace_git_helpers(&mut self, stub: &str) -> Result<()> {
        self.write("local/libexec/git-core/git", stub)?;
        let helpers = self.folder.path().join("local/libexec/git-core");
        for folder in HELPER_FOLDERS.into_iter().filter(|it| is_real_folder(it)) {
            for entry in fs::read_dir(folder)? {
                let name = entry?.file_name();
                self.write(&format!("local/libexec/git-core/{}", name.display()), stub)?;
            }
            self.bind(&helpers, folder);
        }
        Ok(())
    }

    fn add_powershell(&mut self) -> Result<()> {
        let installation = pwsh::installation()?;
        self.add_folder("/opt");
        self.add_folder("/opt/powershell");
        self.bind(&installation, "/opt/powershell/home");
        // conda's build keeps its libraries in a sibling folder.
        if installation.with_file_name("conda-meta").is_dir() {
            self.bind_if_present(installation.with_file_name("lib"), "/opt/powershell/lib");
        }

        // A wrapper, so that the settings hold even after `env -i`.
        let settings = pwsh::ENVIRONMENT.map(|(name, value)| format!("{name}={value}"));
        let wrapper = format!(
            "#!/bin/sh\n{} exec /opt/powershell/home/pwsh \"$@\"\n",
            settings.join(" ")
        );
        self.write("local/bin/pwsh", wrapper)
    }

    /// A folder that bubblewrap makes on the way to a mount point may be closed to the case's user.
    fn add_folder(&mut self, path: &str) {
        self.mounts.extend(["--dir".into(), path.into()]);
    }

    fn bind(&mut self, host: impl Into<OsString>, inside: impl Into<OsString>) {
        self.mounts
            .extend(["--ro-bind".into(), host.into(), inside.into()]);
    }

    fn bind_if_present(&mut self, host: impl AsRef<Path>, inside: &str) {
        if host.as_ref().exists() {
            self.bind(host.as_ref(), inside);
        }
    }

    /// Writes a file that any user can read and run, whatever our umask.
    fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let root = self.folder.path();
        let file = root.join(path);
        fs::create_dir_all(file.parent().unwrap_or(root))?;
        fs::write(&file, content).with_context(|| format!("cannot write {}", file.display()))?;
        for path in file.ancestors().take_while(|path| *path != root) {
            fs::set_permissions(path, Permissions::from_mode(0o755))?;
        }
        Ok(())
    }
}

/// The files that a program's name leads to in the system's folders.
fn installed(program: &str) -> impl Iterator<Item = PathBuf> {
    let folders = PROGRAM_FOLDERS.into_iter().filter(|it| is_real_folder(it));
    folders
        .filter_map(move |folder| fs::canonicalize(Path::new(folder).join(program)).ok())
        .filter(|path| SYSTEM.iter().any(|folder| path.starts_with(folder)))
}

/// git's programs on the system's `PATH`, with hard links of any name. Symbolic links follow suit.
/// `scalar` stays real: it starts git, and so the stub, only for a subcommand of its own.
fn git_programs() -> Result<Vec<PathBuf>> {
    let identity = |file: &fs::Metadata| (file.dev(), file.ino());
    let git = fs::metadata("/usr/bin/git").ok().map(|it| identity(&it));
    let mut programs = Vec::new();
    for folder in PROGRAM_FOLDERS.into_iter().filter(|it| is_real_folder(it)) {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let file = entry.metadata()?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_git = is_git(&name) || Some(identity(&file)) == git;
            if file.is_file() && is_git {
                programs.push(entry.path());
            }
        }
    }
    Ok(programs)
}

fn is_real_folder(path: &str) -> bool {
    fs::canonicalize(path).is_ok_and(|real| real == Path::new(path) && real.is_dir())
}

/// An error cannot be cloned, but its message can.
fn repeat(result: &Result<()>) -> Result<()> {
    result
        .as_ref()
        .copied()
        .map_err(|error| anyhow!("{error:#}"))
}
