//! What a command does to variables, files and names, regardless of when.

use std::collections::BTreeMap;

/// After this many walks, new values lose their detail. `x=$x:y` would otherwise grow for ever.
pub(super) const EXACT_WALKS: usize = 2;

/// A name with this many values takes further ones without their detail.
const EXACT_VALUES: usize = 32;

/// Sets of facts by key, which notice when one grows after it was read.
pub(super) struct Facts<K, V> {
    entries: BTreeMap<K, Entry<V>>,
    was_read_whole: bool,
    pub(super) is_stale: bool,
    walks: usize,
}

struct Entry<V> {
    values: Vec<V>,
    was_read: bool,
}

impl<K, V> Default for Facts<K, V> {
    fn default() -> Self {
        Self {
            entries: BTreeMap::new(),
            was_read_whole: false,
            is_stale: false,
            walks: 0,
        }
    }
}

impl<K: Ord + Clone, V: PartialEq> Facts<K, V> {
    pub(super) fn read(&mut self, key: &K) -> &[V] {
        let entry = self.entry(key.clone());
        entry.was_read = true;
        &entry.values
    }

    pub(super) fn read_where(&mut self, accepts: impl Fn(&K) -> bool) -> impl Iterator<Item = &V> {
        let entries = self.read_all().filter(move |(key, _)| accepts(key));
        entries.flat_map(|(_, values)| values)
    }

    /// Every key that has a value, with its values.
    pub(super) fn read_all(&mut self) -> impl Iterator<Item = (&K, &[V])> {
        self.was_read_whole = true;
        let entries = self
            .entries
            .iter()
            .filter(|(_, entry)| !entry.values.is_empty());
        entries.map(|(key, entry)| (key, entry.values.as_slice()))
    }

    /// Whether no key has been read or given a value. Asking is no reading.
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn keys(&self) -> usize {
        self.entries.len()
    }

    /// Whether a key takes another value in full detail.
    pub(super) fn keeps_detail(&self, key: &K) -> bool {
        self.walks < EXACT_WALKS && self.count(key) < EXACT_VALUES
    }

    pub(super) fn count(&self, key: &K) -> usize {
        self.entries.get(key).map_or(0, |entry| entry.values.len())
    }

    pub(super) fn has(&self, key: &K, value: &V) -> bool {
        self.entries
            .get(key)
            .is_some_and(|entry| entry.values.contains(value))
    }

    pub(super) fn add(&mut self, key: K, value: V) {
        if self.has(&key, &value) {
            return;
        }
        let entry = self.entry(key);
        entry.values.push(value);
        let was_read = entry.was_read;
        self.is_stale |= was_read || self.was_read_whole;
    }

    /// Drops a key's values, but for the last `count` and those that `keeps` accepts.
    pub(super) fn forget_all_but(&mut self, key: &K, count: usize, keeps: impl Fn(&V) -> bool) {
        if let Some(Entry { values, .. }) = self.entries.get_mut(key) {
            let old = ..values.len().saturating_sub(count);
            values.extract_if(old, |it| !keeps(it)).for_each(drop);
        }
    }

    fn entry(&mut self, key: K) -> &mut Entry<V> {
        self.entries.entry(key).or_insert(Entry {
            values: Vec::new(),
            was_read: false,
        })
    }

    /// Ends a walk. Returns whether all that it read is still true.
    pub(super) fn settle(&mut self) -> bool {
        self.walks += 1;
        self.was_read_whole = false;
        for entry in self.entries.values_mut() {
            entry.was_read = false;
        }
        !std::mem::take(&mut self.is_stale)
    }
}
