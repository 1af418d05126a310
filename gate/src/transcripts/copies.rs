//! A session that is resumed or forked may begin with a copy of another's calls.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use super::Call;
use super::json_lines::{Item, Record};

/// An id with this many letters and digits in a row is random, or holds a time.
const UNIQUE_RUN: usize = 12;

/// Leaves out each call that an earlier log has yielded.
pub fn without_copies(items: impl Iterator<Item = Item<Call>>) -> impl Iterator<Item = Item<Call>> {
    let mut first_logs = HashMap::new();
    items.filter(move |item| {
        let Item::Value(
            line,
            Call {
                mark: Some(mark), ..
            },
        ) = item
        else {
            return true;
        };
        // Within one log, only its reader can tell a repeated record from a repeated call.
        let first = first_logs
            .entry(*mark)
            .or_insert_with(|| Arc::clone(&line.path));
        Arc::ptr_eq(first, &line.path)
    })
}

/// Some model providers number the calls of every session alike, and then the time must agree too.
/// Otherwise it is left out, as a copy may be stamped anew.
pub(super) fn mark(id: &str, command: &str, record: &Record<'_>) -> Option<u64> {
    let mut runs = id.split(|it: char| !it.is_ascii_alphanumeric());
    let time = if runs.any(|it| it.len() >= UNIQUE_RUN) {
        None
    } else {
        let start = || record.object("time")?.get::<u64>("start");
        record
            .text("timestamp")
            .or_else(|| Some(start()?.to_string()))
    };
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    (!id.is_empty()).then(|| hasher.hash_one((id, command, time)))
}
