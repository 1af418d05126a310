//! The lab: what its drivers, the fuzz targets and the benchmarks share, and the drivers themselves.
//!
//! The drivers and all that only they need come with the feature `drivers`.

pub mod corpus;
pub mod gates;
pub mod host;
pub mod reading;

cfg_if::cfg_if! {
    if #[cfg(feature = "drivers")] {
        mod arguments;
        mod cache;
        mod certify;
        mod command;
        mod compare;
        mod environment;
        mod forbidden;
        mod history;
        mod merge;
        mod mutants;
        mod needs;
        mod outcome;
        mod pool;
        mod progress;
        mod report;
        mod rule;
        mod save;
        mod shrink;
        mod sketch;
        mod sources;
        mod supervisor;
        mod template;
        mod walk;

        pub use command::run;
        use command::{FINDINGS, Failure, INCOMPLETE};
    }
}
