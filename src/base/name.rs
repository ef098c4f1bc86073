//! Ids made from names, so that they depend on no order of registration and survive saves.

use std::fmt;
use std::sync::OnceLock;

use smallvec::SmallVec;

use super::Checksum;

const MAX_TEXT_BYTES: usize = 64;
const MAX_PROBES: usize = 8;

/// The hash of a name. At 64 bits, a game's few thousand names do not collide by chance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Name(u64);

impl Name {
    pub const fn of(text: &str) -> Self {
        Self(Checksum::new().with_bytes(text.as_bytes()).value())
    }

    /// As [`of`](Self::of), and keeps the text for `Debug` if there is room. A known name takes no lock.
    pub fn remember(text: &str) -> Self {
        let name = Self::of(text);
        if text.len() <= MAX_TEXT_BYTES {
            for slot in name.text_slots() {
                if slot.get_or_init(|| (name, text.into())).0 == name {
                    break;
                }
            }
        }
        name
    }

    fn text_slots(self) -> impl Iterator<Item = &'static OnceLock<(Name, Box<str>)>> {
        // Fixed in size, since a game may make up names without end.
        static TEXTS: [OnceLock<(Name, Box<str>)>; 4096] = [const { OnceLock::new() }; _];
        (0..MAX_PROBES)
            .map(move |step| &TEXTS[(self.scrambled(0) as usize % TEXTS.len() + step) % TEXTS.len()])
    }

    /// A hash for tables. Each `seed` gives another.
    #[inline(always)]
    pub fn scrambled(self, seed: u64) -> u32 {
        (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15 ^ seed << 1) >> 32) as u32
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text_slots().filter_map(OnceLock::get).find(|(name, _)| name == self) {
            Some((_, text)) => text.fmt(f),
            None => write!(f, "Name({})", self.0),
        }
    }
}

/// Declares a public id that wraps a [`Name`].
macro_rules! named_id {
    ($(#[$doc:meta])* $id:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $id(pub(crate) $crate::base::Name);

        impl $id {
            /// The id that `name` has in every game and release, whether or not it has been added yet.
            pub const fn of(name: &str) -> Self {
                Self($crate::base::Name::of(name))
            }
        }
    };
}
pub(crate) use named_id;

/// A small sorted set of names.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct NameSet(SmallVec<[Name; 2]>);

impl fmt::Debug for NameSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl NameSet {
    pub fn of(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut set = Self::default();
        names.into_iter().for_each(|name| set.insert(Name::remember(name.as_ref())));
        set
    }

    #[inline]
    pub fn contains(&self, name: Name) -> bool {
        self.0.contains(&name)
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().any(|name| other.contains(*name))
    }

    /// Copies without giving up the buffer.
    pub fn copy_from(&mut self, other: Option<&Self>) {
        self.0.clear();
        self.0.extend_from_slice(other.map_or(&[], |other| &other.0));
    }

    pub fn insert(&mut self, name: Name) {
        if let Err(at) = self.0.binary_search(&name) {
            self.0.insert(at, name);
        }
    }

    pub fn remove(&mut self, name: Name) {
        self.0.retain(|other| *other != name);
    }

    /// Its name, if it has just one. It may miss that of a set which once had many.
    #[inline(always)]
    pub fn only(&self) -> Option<Name> {
        (!self.0.spilled() && self.0.len() == 1).then(|| self.0[0])
    }

    #[inline]
    pub fn as_slice(&self) -> &[Name] {
        &self.0
    }
}

/// So many that a lookup seldom takes a second step.
const BUCKETS_PER_NAME: usize = 32;
const EMPTY: u32 = u32::MAX;

/// The name's bucket, or the empty one that it would take.
#[inline(always)]
fn bucket_of(name: Name, buckets: &[(Name, u32)]) -> usize {
    let mask = buckets.len() - 1;
    let mut at = name.0 as usize & mask;
    while buckets[at].0 != name && buckets[at].1 != EMPTY {
        at = (at + 1) & mask;
    }
    at
}

/// Values registered by name. An entry keeps its index when it is replaced.
#[derive(Clone, Debug)]
pub(crate) struct Registry<T> {
    entries: Vec<(String, T)>,
    /// A hash table of their indices. Its length is a power of two.
    buckets: Vec<(Name, u32)>,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), buckets: vec![(Name(0), EMPTY)] }
    }
}

impl<T> Registry<T> {
    pub fn insert(&mut self, text: &str, value: T) {
        if let Some(index) = self.index_of(Name::of(text)) {
            self.entries[index] = (text.to_owned(), value);
            return;
        }
        let mut first_new = self.entries.len();
        self.entries.push((text.to_owned(), value));
        let buckets = (self.entries.len() * BUCKETS_PER_NAME).next_power_of_two();
        if buckets > self.buckets.len() {
            (self.buckets, first_new) = (vec![(Name(0), EMPTY); buckets], 0);
        }
        for index in first_new..self.entries.len() {
            let name = Name::of(&self.entries[index].0);
            let at = bucket_of(name, &self.buckets);
            self.buckets[at] = (name, index as u32);
        }
    }

    #[inline(always)]
    pub fn index_of(&self, name: Name) -> Option<usize> {
        Some(self.lookup()(name) as usize).filter(|index| *index < self.entries.len())
    }

    /// Gives the index of a name, or `u32::MAX`. A hot loop keeps it in registers.
    #[inline(always)]
    pub fn lookup(&self) -> impl Fn(Name) -> u32 {
        let buckets = &self.buckets[..];
        move |name| buckets[bucket_of(name, buckets)].1
    }

    #[inline]
    pub fn get(&self, name: Name) -> Option<&T> {
        self.index_of(name).map(|index| &self[index])
    }

    pub fn text_of(&self, name: Name) -> Option<&str> {
        self.index_of(name).map(|index| self.entries[index].0.as_str())
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// In order of registration, which must never decide a result.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> + Clone {
        self.entries.iter().map(|(text, value)| (text.as_str(), value))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(text, _)| text)
    }
}

impl<T> std::ops::Index<usize> for Registry<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.entries[index].1
    }
}
