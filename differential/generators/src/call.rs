//! The call that a case is built around.

/// A program and its arguments, as the program would get them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Call {
    pub(crate) program: String,
    pub(crate) words: Vec<String>,
}
