//! Generates bash and PowerShell scripts that may or may not run git.
//!
//! The scripts come from the templates in `grammar/`. Those follow the shells' manuals and never
//! the gate's tables, or both would miss the same thing.

mod edit;
mod expand;
mod filter;
mod generator;
mod grammar;
mod random;
mod respell;

use arbitrary::Unstructured;
use shellgate_cases::Shell;

pub use generator::Generator;

/// A well-formed script. It gets simpler as the entropy runs out, so any bytes will do.
///
/// # Errors
///
/// Only if the built-in grammar is malformed, which a test rules out.
pub fn script(shell: Shell, entropy: &mut Unstructured<'_>) -> arbitrary::Result<String> {
    expand::rule(shell, "start", entropy)
}

/// The text in one of the quotings or encodings that a template can name, if there is such a one.
#[must_use]
pub fn filtered(name: &str, text: &str) -> Option<String> {
    let mut output = String::new();
    filter::named(name)?(text, &mut output);
    Some(output)
}
