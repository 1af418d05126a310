//! `shellgate-lab mutants`.

mod tables;
