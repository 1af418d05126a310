//! `shellgate-lab mutants`.

mod code;
mod tables;
