//! The log of denials and questions: the hook and the backstop append to it, and `shellgate log` shows it.

mod entry;
mod show;
mod store;

pub(crate) use entry::Entry;
pub(crate) use show::run;
pub(crate) use store::{STATE_VARIABLE, append, append_in, create_folder, folder};
