//! Plays the real `git.exe` in the tests. It adds its command line to the file `calls` beside it,
//! prints its PATH for `--exec-path`, and exits with `$STUB_STATUS`.

#[cfg(windows)]
fn main() -> std::io::Result<()> {
    use std::io::Write;
    use std::{env, fs, process};

    let calls = env::current_exe()?.with_file_name("calls");
    let mut calls = fs::File::options().append(true).create(true).open(calls)?;
    calls.write_all((winsafe::GetCommandLine() + "\n").as_bytes())?;
    if env::args().any(|it| it == "--exec-path") {
        println!("{}", env::var("PATH").unwrap_or_default());
    }
    let status = env::var("STUB_STATUS").ok().and_then(|it| it.parse().ok());
    process::exit(status.unwrap_or(0))
}

#[cfg(not(windows))]
fn main() {}
