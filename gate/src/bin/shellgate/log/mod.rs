//! The log of denials and questions: the hook and the backstop append to it, and `shellgate log` shows it.

mod entry;
mod read;
mod remedy;
mod retrial;
mod show;
mod store;
mod summary;

pub(crate) use entry::Entry;
pub(crate) use read::entries;
pub(crate) use retrial::Retrial;
pub(crate) use show::run;
pub(crate) use store::{STATE_VARIABLE, append, append_in, create_folder, folder};
