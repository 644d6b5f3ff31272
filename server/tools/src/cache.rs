//! Results of child processes, kept within a bound on memory.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use siphasher::sip128::{Hasher128, SipHasher13};

/// Bytes in each of the two generations.
const GENERATION_BYTES: usize = 16 << 20;
const ENTRY_BYTES: usize = 256;

/// When the young generation is full the old one is dropped. What is used again moves to the young one.
pub(crate) struct Cache<T>(Mutex<Generations<T>>);

struct Generations<T> {
    young: HashMap<u128, (Arc<T>, usize)>,
    old: HashMap<u128, (Arc<T>, usize)>,
    young_bytes: usize,
}

pub(crate) fn key(of: impl Hash) -> u128 {
    let mut hasher = SipHasher13::new();
    of.hash(&mut hasher);
    hasher.finish128().as_u128()
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Cache(Mutex::new(Generations {
            young: HashMap::new(),
            old: HashMap::new(),
            young_bytes: 0,
        }))
    }
}

impl<T> Cache<T> {
    pub fn get(&self, key: u128) -> Option<Arc<T>> {
        let mut generations = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((value, bytes)) = generations.old.remove(&key) {
            generations.insert(key, value, bytes);
        }
        generations.young.get(&key).map(|(value, _)| value.clone())
    }

    pub fn insert(&self, key: u128, value: Arc<T>, bytes: usize) {
        if bytes <= GENERATION_BYTES {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(key, value, bytes);
        }
    }
}

impl<T> Generations<T> {
    fn insert(&mut self, key: u128, value: Arc<T>, bytes: usize) {
        if self.young_bytes + bytes > GENERATION_BYTES {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += bytes + ENTRY_BYTES;
        self.young.insert(key, (value, bytes));
    }
}
