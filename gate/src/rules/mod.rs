//! What the user forbids and permits: the guarded programs, the allowed shapes and the policy.

pub(crate) mod advice;
pub(crate) mod calls;
pub(crate) mod front_ends;
pub(crate) mod guard;
pub(crate) mod hosts;
pub(crate) mod packs;
pub(crate) mod patterns;
pub(crate) mod policy;
pub(crate) mod shapes;

/// How the names of the variables begin that the backstop reads.
pub(crate) const BACKSTOP_PREFIX: &str = "SHELLGATE_BACKSTOP";
