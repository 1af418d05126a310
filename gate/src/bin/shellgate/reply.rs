//! Writes the hook's one reply and its log entry. A full pipe or a disk that does not answer blocks
//! a write for good, so each write has a thread of its own, and the wait for them is short.

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::low_level;

use crate::hosts;
use crate::log::{self, Entry};
use crate::{FAILURE, message};

/// How long the writes may take.
pub(crate) const PATIENCE: Duration = Duration::from_millis(750);

/// For a thread that only waits or writes. The default could be set by `RUST_MIN_STACK`.
pub(crate) const STACK_BYTES: usize = 256 << 10;

/// Returns the exit status, which blocks the command even if nothing can be written.
pub(crate) fn deny(reason: &str, entry: Entry) -> u8 {
    take_turn();
    finish([
        Stream::Output.send(&hosts::current().denial(reason)),
        Stream::Errors.send(reason),
        record(entry),
    ]);
    FAILURE
}

/// Denies a call on which there is no verdict.
pub(crate) fn deny_unchecked(cause: &str) -> u8 {
    deny(
        &message::for_bad_input(cause),
        Entry::bad_input(cause, None),
    )
}

/// The same from any thread. An ordinary exit would flush streams, and might wait for them.
pub(crate) fn deny_and_exit(cause: &str) -> ! {
    low_level::exit(deny_unchecked(cause).into())
}

/// Returns the exit status. A host runs the command after half a question and status 0.
pub(crate) fn ask(question: &str, entry: Entry) -> u8 {
    take_turn();
    let written = Stream::Output.send(&hosts::current().question(question));
    let cause = match written.recv_timeout(PATIENCE) {
        Ok(Ok(())) => {
            finish([record(entry)]);
            return 0;
        }
        Ok(Err(error)) => format!("the user cannot be asked: {error}"),
        Err(_) => "the user cannot be asked: the question could not be written in time".to_owned(),
    };
    finish([
        Stream::Errors.send(&message::for_bad_input(&cause)),
        record(Entry::bad_input(&cause, None)),
    ]);
    FAILURE
}

/// Two replies together are bad JSON, so a second caller only waits for the first, and then exits.
fn take_turn() {
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    if IS_TAKEN.swap(true, Ordering::SeqCst) {
        thread::sleep(PATIENCE);
        low_level::exit(FAILURE.into());
    }
    system::survive_file_limit();
}

/// Tells how a write has ended.
type Pending = Receiver<io::Result<()>>;

fn finish<const N: usize>(writes: [Pending; N]) {
    let start = Instant::now();
    for write in writes {
        _ = write.recv_timeout(PATIENCE.saturating_sub(start.elapsed()));
    }
}

fn start(write: impl FnOnce() -> io::Result<()> + Send + 'static) -> io::Result<Pending> {
    let (sender, pending) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || _ = sender.send(write()))?;
    Ok(pending)
}

fn ended(outcome: io::Result<()>) -> Pending {
    let (sender, pending) = mpsc::channel();
    _ = sender.send(outcome);
    pending
}

fn record(entry: Entry) -> Pending {
    start(move || log::append(&entry)).unwrap_or_else(|error| ended(Err(error)))
}

#[derive(Clone, Copy)]
enum Stream {
    Output,
    Errors,
}

impl Stream {
    fn send(self, text: &str) -> Pending {
        let line = format!("{text}\n");
        let copy = line.clone();
        start(move || self.open()?.write_all(copy.as_bytes())).unwrap_or_else(|_| {
            let file = self.open();
            ended(file.and_then(|it| system::write_without_waiting(it, line.as_bytes())))
        })
    }

    /// The standard library's streams take a lock, and count a bad descriptor as a success.
    fn open(self) -> io::Result<File> {
        match self {
            Self::Output => system::duplicate(io::stdout()),
            Self::Errors => system::duplicate(io::stderr()),
        }
    }
}

#[cfg(unix)]
mod system {
    use std::fs::File;
    use std::io::{self, Write};
    use std::os::fd::AsFd;
    use std::sync::atomic::AtomicBool;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use signal_hook::consts::SIGXFSZ;

    pub(super) fn duplicate(stream: impl AsFd) -> io::Result<File> {
        stream.as_fd().try_clone_to_owned().map(File::from)
    }

    /// For when no thread can be started.
    pub(super) fn write_without_waiting(mut file: File, bytes: &[u8]) -> io::Result<()> {
        /// A pipe that is ready takes this much at once, by POSIX.
        const PIPE_BUF: usize = 512;
        bytes.chunks(PIPE_BUF).try_for_each(|chunk| {
            let mut ready = [PollFd::new(&file, PollFlags::OUT)];
            match poll(&mut ready, Some(&Timespec::default()))? {
                0 => Err(io::ErrorKind::WouldBlock.into()),
                _ => file.write_all(chunk),
            }
        })
    }

    /// With a handler, a write past `ulimit -f` fails instead of killing the process.
    pub(super) fn survive_file_limit() {
        static UNREAD: AtomicBool = AtomicBool::new(false);
        _ = signal_hook::flag::register(SIGXFSZ, &UNREAD);
    }
}

#[cfg(windows)]
mod system {
    use std::fs::File;
    use std::io;
    use std::os::windows::io::AsHandle;

    pub(super) fn duplicate(stream: impl AsHandle) -> io::Result<File> {
        stream.as_handle().try_clone_to_owned().map(File::from)
    }

    pub(super) fn write_without_waiting(_file: File, _bytes: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn survive_file_limit() {}
}
