//! Generates bash and PowerShell scripts that may or may not make a call that a rule forbids.
//!
//! The scripts come from the templates in `grammar/`. Those follow the shells' manuals and never
//! the gate's tables, or both would miss the same thing.

mod call;
mod constructs;
mod edit;
mod expand;
mod filter;
mod generator;
mod grammar;
mod planting;
mod random;
mod respell;
mod subject;

use arbitrary::Unstructured;
use shellgate_cases::Shell;

pub use constructs::{constructs, probes};
pub use generator::Generator;
pub use subject::Subject;

/// A well-formed script about git, which needs no files. It gets simpler as the entropy runs out, so any bytes will do.
///
/// # Errors
///
/// Only if the built-in grammar is malformed, which a test rules out.
pub fn script(shell: Shell, entropy: &mut Unstructured<'_>) -> arbitrary::Result<String> {
    let call = Subject::Git.call(entropy);
    expand::rule(shell, "start", &call, entropy).ok_or(arbitrary::Error::IncorrectFormat)
}

/// The text in one of the quotings or encodings that a template can name, if there is such a one.
#[must_use]
pub fn filtered(name: &str, text: &str) -> Option<String> {
    let mut output = String::new();
    filter::named(name)?(text, &mut output);
    Some(output)
}
