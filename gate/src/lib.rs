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

mod budget;
mod cursor;
mod decision;
mod files;
mod guard;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod lab;
mod languages;
mod launchers;
mod names;
mod policy;
mod program;
mod projects;
mod shapes;
mod source;
mod syntax;
mod text;
mod verdict;

#[cfg(test)]
mod table_tests;

pub use decision::decide;
pub use files::{Entry, Files};
pub use policy::{Policy, PolicyError};
pub use shapes::ShapeEntry;
pub use verdict::{Denial, Grant, Ground, Pass, Request, Shell, Step, Unread, Verdict};
