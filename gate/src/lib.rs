//! Decides whether a bash or PowerShell command may run under a rule such as "never run git".
//!
//! ```
//! use shellgate::{Ground, Policy, Request, Shell, Verdict, decide};
//!
//! let verdict = |command| decide(&Policy::never(), &Request::new(Shell::Bash, command));
//! assert!(matches!(verdict("echo git push"), Verdict::Pass(_)));
//! let Verdict::Deny(denial) = verdict("echo git push | sh") else { panic!() };
//! assert_eq!(denial.ground, Ground::Runs);
//! ```

mod analysis;
#[doc(hidden)]
pub mod backstop;
mod budget;
mod cause;
mod cursor;
mod files;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod lab;
mod languages;
mod names;
mod options;
mod path;
mod program_name;
mod programs;
mod resolver;
mod rules;
mod source;
mod syntax;
mod tasks;
mod text;
#[doc(hidden)]
pub mod transcripts;
#[cfg(feature = "lab")]
mod variants;
mod verdict;

#[cfg(test)]
mod table_tests;

pub use analysis::decide;
pub use files::{Entry, Files};
pub use path::Platform;
pub use rules::policy::{Policy, PolicyError};
pub use rules::shapes::ShapeEntry;
pub use verdict::{Denial, Grant, Ground, Pass, Request, Shell, Step, Unread, Verdict};
