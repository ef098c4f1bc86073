//! Reads lists of a fixed length. Left to itself, toml drops the items beyond that length without a word.

use std::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub(crate) struct List<T, const N: usize>(pub [T; N]);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for List<T, N>
where
    [T; N]: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Deserialize::deserialize(deserializer).map(Self);
        }
        // An array is written as a tuple, which RON tells from a list.
        deserializer.deserialize_any(ListOrTuple(PhantomData))
    }
}

impl<T, const N: usize> From<List<T, N>> for Option<[T; N]> {
    fn from(list: List<T, N>) -> Self {
        Some(list.0)
    }
}

struct ListOrTuple<T, const N: usize>(PhantomData<T>);

impl<'de, T: Deserialize<'de>, const N: usize> Visitor<'de> for ListOrTuple<T, N> {
    type Value = List<T, N>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a list of {N} numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        let items = Vec::deserialize(SeqAccessDeserializer::new(items))?;
        items.try_into().map(List).map_err(|items: Vec<T>| Error::invalid_length(items.len(), &self))
    }
}

/// An array, or a vector.
pub(crate) fn array<'de, D: Deserializer<'de>, T, const N: usize, Array: From<[T; N]>>(
    deserializer: D,
) -> Result<Array, D::Error>
where
    List<T, N>: Deserialize<'de>,
{
    List::deserialize(deserializer).map(|list| list.0.into())
}

pub(crate) fn optional_array<'de, D: Deserializer<'de>, T, const N: usize, Array: From<[T; N]>>(
    deserializer: D,
) -> Result<Option<Array>, D::Error>
where
    List<T, N>: Deserialize<'de>,
{
    Option::<List<T, N>>::deserialize(deserializer).map(|list| list.map(|list| list.0.into()))
}
