//! Ends a hook that hangs, since a host runs the command when its hook times out.

use std::time::Duration;
use std::{io, thread};

use crate::reply;

/// With the wait for the reply this is under 8 seconds. The timeout in `hooks/hooks.json` is 10.
pub(crate) const DEADLINE: Duration = Duration::from_secs(7);

pub(crate) fn start() -> io::Result<()> {
    let watch = || {
        thread::sleep(DEADLINE);
        reply::deny_and_exit("the gate ran out of time");
    };
    let builder = thread::Builder::new().stack_size(reply::STACK_BYTES);
    builder.spawn(watch).map(drop)
}
