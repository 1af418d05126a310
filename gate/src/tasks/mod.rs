//! Finds the commands in a project's own files: a makefile's targets and a package's scripts.
//! Nothing here knows which programs are guarded.
//!
//! These readers are rough on purpose. They look for calls in files that people wrote for other
//! ends, and make no claim that there are no others.

pub(crate) mod make;
pub(crate) mod package;
mod package_call;
