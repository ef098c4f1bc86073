//! Reads lists of a fixed length. Left to itself, toml drops the items beyond that length without a word.

use glam::Vec3;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

pub(super) struct List<T, const N: usize>(pub [T; N]);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for List<T, N>
where
    [T; N]: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Deserialize::deserialize(deserializer).map(Self);
        }
        let wrong = |items: Vec<T>| Error::invalid_length(items.len(), &format!("{N} numbers").as_str());
        Vec::deserialize(deserializer)?.try_into().map(Self).map_err(wrong)
    }
}

pub(super) fn point<'de, D: Deserializer<'de>, P: From<[f32; 3]>>(deserializer: D) -> Result<P, D::Error> {
    List::<f32, 3>::deserialize(deserializer).map(|list| list.0.into())
}

pub(super) fn optional_point<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec3>, D::Error> {
    optional_triple::<_, f32>(deserializer).map(|point| point.map(Vec3::from))
}

pub(super) fn optional_triple<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<[T; 3]>, D::Error> {
    Option::<List<T, 3>>::deserialize(deserializer).map(|list| list.map(|list| list.0))
}
