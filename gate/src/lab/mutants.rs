//! Damaged copies of the tables.
