//! A priority queue of a bounded size.

use std::collections::BTreeMap;

/// The lowest rank comes first, and of equal ones the oldest.
pub(super) struct Queue<R, T> {
    items: BTreeMap<(R, u64), T>,
    capacity: usize,
    arrivals: u64,
}

impl<R: Ord, T> Queue<R, T> {
    pub(super) const fn new(capacity: usize) -> Self {
        Self {
            items: BTreeMap::new(),
            capacity,
            arrivals: 0,
        }
    }

    /// If the queue is full, this returns the item that would have come last.
    pub(super) fn push(&mut self, rank: R, item: T) -> Option<T> {
        self.arrivals += 1;
        self.items.insert((rank, self.arrivals), item);
        let is_full = self.items.len() > self.capacity;
        is_full.then(|| self.items.pop_last())?.map(|(_, it)| it)
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        self.items.pop_first().map(|(_, item)| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_gives_up_its_worst_item() {
        let mut queue = Queue::new(2);
        let dropped =
            [(2, 'a'), (1, 'b'), (3, 'c'), (1, 'd')].map(|(rank, it)| queue.push(rank, it));
        assert_eq!(dropped, [None, None, Some('c'), Some('a')]);
        assert_eq!([(); 3].map(|()| queue.pop()), [Some('b'), Some('d'), None]);
    }
}
