//! What the readers of several languages are built from. Nothing here names a language's words.

pub(super) mod imports;
pub(super) mod lexer;
pub(super) mod literal;
pub(super) mod outline;
pub(super) mod tokens;
pub(super) mod words;
