//! What the fuzz targets check, and the harness that they share.
//!
//! A target implements [`Target`]. Its file in `fuzz_targets/` hands that to [`start`], and each
//! input to [`run`].

mod agreement;
mod corpus;
mod escapes;
mod finding;
mod form;
mod harness;
mod hosts;
mod logs;
mod mutator;
mod options;
mod payload;
mod policy;
mod totals;

pub use agreement::Agreement;
pub use escapes::EscapeHunt;
pub use finding::{Finding, Witness};
pub use form::Form;
pub use harness::{Target, run, start};
pub use logs::SessionLogs;
pub use mutator::mutate;
pub use options::Setup;
pub use payload::HookPayload;
pub use policy::PolicyFile;
