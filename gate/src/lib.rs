//! Decides whether a shell command may run.

mod budget;
mod cursor;
mod languages;
mod syntax;
mod text;
