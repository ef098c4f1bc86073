//! Categories and tags as the bits of one word, so that SIMD lanes can test them.
//!
//! A name gets its bit when a profile first uses it. Those that come too late for one are *surplus*, and are looked
//! up in the entity's own set. Bits depend on the order of adding, so they never enter a save or decide a result.

use std::hint::select_unpredictable;

use super::{NameKind, Needs};
use crate::base::{Name, NameSet, spread};

/// Every entity has this bit, so a mask of it admits all.
pub(crate) const ANYONE: u32 = 1;
/// The entity has a name without a bit of its own.
const OTHER_NAME: u32 = 2;

#[derive(Clone, Debug)]
pub(crate) struct NameBits {
    by_kind: [BitTable; 2],
    /// 0 once all are taken.
    next: u32,
}

/// A hash table in which no two names share a bucket, so that a lookup has no branch.
#[derive(Clone, Debug)]
struct BitTable {
    seed: u64,
    buckets: Box<[(Name, u32); 256]>,
}

impl BitTable {
    /// Tries seeds until one fits. For 30 names about one in six does.
    fn of(names: &[(Name, u32)]) -> Self {
        let with_seed = |seed| {
            let mut table = Self { seed: spread(seed), buckets: Box::new([(Name::of(""), OTHER_NAME); _]) };
            names.iter().for_each(|entry| table.buckets[bucket_of(entry.0, table.seed)] = *entry);
            Some(table).filter(|table| names.iter().all(|(name, bit)| table.get(*name) == *bit))
        };
        (0..).find_map(with_seed).expect("the seeds never end")
    }

    fn get(&self, name: Name) -> u32 {
        bit_of(name, self.seed, &self.buckets)
    }
}

#[inline(always)]
fn bucket_of(name: Name, seed: u64) -> usize {
    (name.scrambled(seed) >> 24) as usize
}

#[inline(always)]
fn bit_of(name: Name, seed: u64, buckets: &[(Name, u32); 256]) -> u32 {
    let (held, bit) = buckets[bucket_of(name, seed)];
    select_unpredictable(held == name, bit, OTHER_NAME)
}

#[inline(never)]
fn bits_of_each(names: &NameSet, seed: u64, buckets: &[(Name, u32); 256]) -> u32 {
    names.as_slice().iter().fold(0, |bits, name| bits | bit_of(*name, seed, buckets))
}

impl Default for NameBits {
    fn default() -> Self {
        Self { by_kind: [BitTable::of(&[]), BitTable::of(&[])], next: OTHER_NAME << 1 }
    }
}

impl NameBits {
    #[inline(always)]
    pub fn lookup(&self, kind: NameKind) -> impl Fn(&NameSet) -> u32 {
        let BitTable { seed, ref buckets } = self.by_kind[kind as usize];
        let buckets = &**buckets;
        move |names| match names.only() {
            Some(only) => bit_of(only, seed, buckets),
            None => bits_of_each(names, seed, buckets),
        }
    }

    /// The name's bit, which it is given now if any is left.
    fn assign(&mut self, kind: NameKind, name: Name) -> Option<u32> {
        let table = &mut self.by_kind[kind as usize];
        if table.get(name) == OTHER_NAME && self.next != 0 {
            let known = table.buckets.iter().copied().filter(|(_, bit)| *bit != OTHER_NAME);
            *table = BitTable::of(&known.chain([(name, self.next)]).collect::<Vec<_>>());
            self.next <<= 1;
        }
        Some(table.get(name)).filter(|bit| *bit != OTHER_NAME)
    }
}

/// Names that a rule lists. All are surplus until it is [bound](Self::bind).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NameMask {
    pub kind: NameKind,
    /// Those of the names that have one.
    pub bits: u32,
    /// An entity with any of the names has one of these bits. 0 for no names.
    pub possible_bits: u32,
    pub surplus: NameSet,
}

impl NameMask {
    pub fn new(kind: NameKind, names: NameSet) -> Self {
        let possible_bits = if names.as_slice().is_empty() { 0 } else { OTHER_NAME };
        Self { kind, bits: 0, possible_bits, surplus: names }
    }

    pub fn categories(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(NameKind::Category, NameSet::of(names))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.possible_bits == 0
    }

    #[inline(always)]
    pub fn has_surplus(&self) -> bool {
        self.possible_bits != self.bits
    }

    /// Gives its names their bits, and returns what a snapshot must hold to test it.
    pub fn bind(&mut self, bits: &mut NameBits) -> Needs {
        if self.is_empty() {
            return Needs::NONE;
        }
        for &name in std::mem::take(&mut self.surplus).as_slice() {
            match bits.assign(self.kind, name) {
                Some(bit) => self.bits |= bit,
                None => self.surplus.insert(name),
            }
        }
        let has_surplus = !self.surplus.as_slice().is_empty();
        self.possible_bits = self.bits | if has_surplus { OTHER_NAME } else { 0 };
        let sets = if has_surplus { Needs::name_set(self.kind) } else { Needs::NONE };
        Needs::names(self.kind, self.possible_bits).union(sets)
    }
}
