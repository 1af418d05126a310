//! What a command does to variables, files and names, regardless of when.

use std::collections::BTreeMap;

use super::functions::{Definition, Library};
use super::repositories::Repository;
use super::values::Fields;
use crate::text::Text;

/// After this many walks, new values lose their detail. `x=$x:y` would otherwise grow for ever.
const EXACT_WALKS: usize = 2;

/// A name with this many values takes further ones without their detail.
const EXACT_VALUES: usize = 32;

/// Routes by which text gets around without the walk seeing it arrive. Each holds one text at
/// most: that something is on it matters, and what is only evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Channel {
    /// A live mention that `$1`, `$_` and their like may hold.
    Ambient,
    /// A live mention in the environment, or in a file that a program may take for code.
    Stored,
    /// A live mention that may have been written to any file.
    Edited,
    /// A live mention in the name of a file that the command makes.
    FileName,
    /// Some file is written or copied.
    MadeFile,
    /// What `exec <…` made the shell's input.
    ReplacedInput,
    /// Variables were assigned by names that the gate cannot read.
    Clobbered,
    /// A function may have been removed.
    RemovedFunction,
    /// `IFS` was set, so words are cut at any character.
    Separators,
    /// `declare -i` was used, so assignments may be evaluated as arithmetic.
    Integers,
    /// The shell may be in a folder that the gate cannot name.
    Lost,
    /// A sourced file sets a variable that steers a guarded program.
    Steered,
    /// Files are removed whose names are computed, or come through a pipe.
    RemovedUnknown,
    /// PowerShell may add any argument to any call of a cmdlet.
    DefaultArguments,
}

#[derive(Default)]
pub(super) struct Facts {
    /// Whether these are facts about a file on disk in which only certain calls count. The channels
    /// then stay empty, as they only ever turn knowledge into doubt.
    pub(super) is_lenient: bool,
    /// Whether a variable in a file holds a guarded program's name or a temporary folder.
    pub(super) has_evident_value: bool,
    pub(super) variables: Table<String, Fields>,
    /// What was written, by file name. The empty name stands for files with unknown names.
    pub(super) files: Table<String, Text>,
    /// The files whose contents may be pieces of one text.
    pub(super) appended: Table<String, ()>,
    /// The live mention in each written file that nothing runs unless it is told the name.
    pub(super) prose: Table<String, Text>,
    /// The files that an inline program may write.
    pub(super) named_inline: Table<String, ()>,
    /// The programs that a name was made to stand for.
    pub(super) renames: Table<String, Text>,
    pub(super) functions: Table<String, ()>,
    /// The functions that are walked only where they are called.
    pub(super) definitions: Table<String, Definition>,
    /// The files on disk that are sourced, whose functions may be called.
    pub(super) libraries: Table<(), Library>,
    /// The variables that are handed on to programs.
    pub(super) exported: Table<String, ()>,
    /// Every folder that is entered.
    pub(super) folders: Table<(), String>,
    /// The files on disk from which a file of this name may have been made. Under the empty name
    /// are those whose content may have been written anywhere.
    pub(super) originals: Table<String, Text>,
    /// The paths that a listing may print.
    pub(super) listed: Table<(), Text>,
    /// The repositories that a file sets up for itself.
    pub(super) repositories: Table<(), Repository>,
    channels: Table<Channel, Text>,
    walks: usize,
}

impl Facts {
    pub(super) fn about_file(is_lenient: bool) -> Self {
        Self {
            is_lenient,
            ..Self::default()
        }
    }

    pub(super) fn on(&mut self, channel: Channel) -> Vec<Text> {
        self.channels.read(&channel).to_vec()
    }

    pub(super) fn is_on(&mut self, channel: Channel) -> bool {
        !self.channels.read(&channel).is_empty()
    }

    pub(super) fn put(&mut self, channel: Channel, text: Text) {
        if !self.is_lenient && self.channels.count(&channel) == 0 {
            self.channels.add(channel, text);
        }
    }

    /// Whether a name that has `count` values takes another in full detail.
    pub(super) fn keeps_detail(&self, count: usize) -> bool {
        self.walks < EXACT_WALKS && count < EXACT_VALUES
    }

    /// Ends a walk. Returns whether all that it read is still true.
    pub(super) fn settle(&mut self) -> bool {
        self.walks += 1;
        // In a file, a variable's later values are worth another walk only if they are evidence.
        self.variables.is_stale &= !self.is_lenient || self.has_evident_value;
        let tables = [
            self.variables.settle(),
            self.files.settle(),
            self.appended.settle(),
            self.prose.settle(),
            self.named_inline.settle(),
            self.renames.settle(),
            self.functions.settle(),
            self.definitions.settle(),
            self.libraries.settle(),
            self.exported.settle(),
            self.folders.settle(),
            self.originals.settle(),
            self.listed.settle(),
            self.repositories.settle(),
            self.channels.settle(),
        ];
        // Further walks would only add doubt.
        tables.into_iter().all(|is_settled| is_settled)
            || (self.is_lenient && self.walks >= EXACT_WALKS)
    }
}

/// Sets of values by key, which notice when one grows after it was read.
pub(super) struct Table<K, V> {
    entries: BTreeMap<K, Entry<V>>,
    was_read_whole: bool,
    is_stale: bool,
}

struct Entry<V> {
    values: Vec<V>,
    was_read: bool,
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self {
            entries: BTreeMap::new(),
            was_read_whole: false,
            is_stale: false,
        }
    }
}

impl<K: Ord + Clone, V: PartialEq> Table<K, V> {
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

    fn settle(&mut self) -> bool {
        self.was_read_whole = false;
        for entry in self.entries.values_mut() {
            entry.was_read = false;
        }
        !std::mem::take(&mut self.is_stale)
    }
}
