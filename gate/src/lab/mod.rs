//! What shellgate-lab needs from the gate's insides. It is no part of the stable interface, and the
//! `shellgate` command calls none of it.

pub mod mutants;
pub mod outline;
