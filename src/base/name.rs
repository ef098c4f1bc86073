//! Ids made from names, so that they depend on no order of registration and survive saves.

use smallvec::SmallVec;

use super::checksum::Checksum;

/// The hash of a name. At 64 bits, a game's few thousand names do not collide by chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Name(u64);

impl Name {
    pub const fn of(text: &str) -> Self {
        Self(Checksum::new().with_bytes(text.as_bytes()).value())
    }
}

/// Declares a public id that wraps a [`Name`].
macro_rules! named_id {
    ($(#[$doc:meta])* $id:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $id(pub(crate) $crate::base::name::Name);

        impl $id {
            /// The id that `name` has in every game and release, whether or not it has been added yet.
            pub const fn of(name: &str) -> Self {
                Self($crate::base::name::Name::of(name))
            }
        }
    };
}
pub(crate) use named_id;

/// A small sorted set of names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct NameSet(SmallVec<[Name; 2]>);

impl NameSet {
    pub fn of(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut set = Self::default();
        names.into_iter().for_each(|name| set.insert(Name::of(name.as_ref())));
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

    #[inline]
    pub fn as_slice(&self) -> &[Name] {
        &self.0
    }
}

/// A hash table from names to numbers. It is kept sparse, so that a lookup seldom takes a second step.
#[derive(Clone, Debug)]
pub(crate) struct NameMap {
    /// Its length is a power of two.
    buckets: Vec<(Name, u32)>,
    len: usize,
    /// The number of every name that is not in it.
    absent: u32,
}

impl NameMap {
    const BUCKETS_PER_NAME: usize = 16;

    pub fn new(absent: u32) -> Self {
        Self { buckets: vec![(Name(0), absent)], len: 0, absent }
    }

    /// The name's bucket, or the empty one that it would take.
    #[inline(always)]
    fn bucket(&self, name: Name) -> usize {
        let mut at = (name.0 ^ name.0 >> 32) as usize;
        loop {
            at &= self.buckets.len() - 1;
            let (held, number) = self.buckets[at];
            // One branch, which does not depend on whether the name is there.
            if (held.0 ^ name.0).min((number ^ self.absent).into()) == 0 {
                return at;
            }
            at += 1;
        }
    }

    #[inline(always)]
    pub fn get(&self, name: Name) -> u32 {
        self.buckets[self.bucket(name)].1
    }

    /// For a name that is not in it yet.
    pub fn insert(&mut self, name: Name, number: u32) {
        self.len += 1;
        let mut entries = vec![(name, number)];
        if self.len * Self::BUCKETS_PER_NAME > self.buckets.len() {
            let empty = vec![(Name(0), self.absent); (self.len * Self::BUCKETS_PER_NAME).next_power_of_two()];
            let old = std::mem::replace(&mut self.buckets, empty);
            entries.extend(old.into_iter().filter(|(_, number)| *number != self.absent));
        }
        for entry in entries {
            let at = self.bucket(entry.0);
            self.buckets[at] = entry;
        }
    }
}

/// Values registered by name. An entry keeps its index when it is replaced.
#[derive(Clone, Debug)]
pub(crate) struct Registry<T> {
    entries: Vec<(String, T)>,
    indices: NameMap,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), indices: NameMap::new(u32::MAX) }
    }
}

impl<T> Registry<T> {
    /// Adds or replaces the entry, and returns its index.
    pub fn insert(&mut self, text: &str, value: T) -> usize {
        let name = Name::of(text);
        if let Some(index) = self.index_of(name) {
            self.entries[index] = (text.to_owned(), value);
            return index;
        }
        self.indices.insert(name, self.entries.len() as u32);
        self.entries.push((text.to_owned(), value));
        self.entries.len() - 1
    }

    #[inline(always)]
    pub fn index_of(&self, name: Name) -> Option<usize> {
        Some(self.indices.get(name) as usize).filter(|index| *index < self.entries.len())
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
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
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
