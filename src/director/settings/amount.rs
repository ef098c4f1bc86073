use std::hash::{Hash, Hasher};

use glam::Vec2;

use super::limits::MAX_AMOUNT;
use crate::base::{Checker, HashFloats};
use crate::director::random::Random;

/// A size, speed or health that the director gives to a target. A plain `f32` converts into a fixed one.
///
/// [The manual](crate::topics::director#keys) has its forms in a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Amount(Kind);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Kind {
    Fixed(f32),
    Random(f32, f32),
    Curve(Vec<Vec2>),
}

impl From<f32> for Amount {
    fn from(value: f32) -> Self {
        Self(Kind::Fixed(value))
    }
}

impl Amount {
    /// Drawn evenly from `min` to `max`, each time it is needed.
    pub fn random(min: f32, max: f32) -> Self {
        Self(Kind::Random(min, max))
    }

    /// Read from straight lines between `[difficulty, value]` points, and level beyond the first and last.
    ///
    /// The difficulties rise, within 0 to 1.
    pub fn curve(points: impl IntoIterator<Item = [f32; 2]>) -> Self {
        Self(Kind::Curve(points.into_iter().map(Vec2::from).collect()))
    }

    pub(crate) fn draw(&self, difficulty: f32, random: &mut Random) -> f32 {
        match &self.0 {
            Kind::Fixed(value) => *value,
            Kind::Random(min, max) => blend(*min, *max, random.fraction()),
            Kind::Curve(points) => {
                let next = points.partition_point(|point| point.x <= difficulty);
                let (a, b) = (points[next.saturating_sub(1)], points[next.min(points.len() - 1)]);
                if a == b { a.y } else { blend(a.y, b.y, (difficulty - a.x) / (b.x - a.x)) }
            }
        }
    }

    pub(crate) fn check(&self, checker: &mut Checker, key: &str, least: f32) {
        match &self.0 {
            Kind::Fixed(value) => checker.between(key, *value, least, MAX_AMOUNT),
            Kind::Random(min, max) => checker.inside(key, |checker| {
                checker.between("min", *min, least, MAX_AMOUNT);
                checker.between("max", *max, min.max(least).min(MAX_AMOUNT), MAX_AMOUNT);
            }),
            Kind::Curve(points) => checker.inside(key, |checker| {
                if points.is_empty() || !points.is_sorted_by(|a, b| a.x < b.x) {
                    checker
                        .report("curve", "give one or more [difficulty, value] points, by rising difficulty");
                }
                for (index, point) in points.iter().enumerate() {
                    checker.inside("curve", |checker| {
                        checker.inside(index, |checker| {
                            checker.between("0", point.x, 0.0, 1.0);
                            checker.between("1", point.y, least, MAX_AMOUNT);
                        });
                    });
                }
            }),
        }
    }
}

/// The value `share` of the way from `from` to `to`, and never beyond either.
pub(crate) fn blend(from: f32, to: f32, share: f32) -> f32 {
    (from * (1.0 - share) + to * share).clamp(from.min(to), from.max(to))
}

impl HashFloats for Amount {
    fn hash_floats<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(&self.0).hash(state);
        match &self.0 {
            Kind::Fixed(value) => value.hash_floats(state),
            Kind::Random(min, max) => [*min, *max].hash_floats(state),
            Kind::Curve(points) => points.hash_floats(state),
        }
    }
}

/// Text formats get the short forms. Binary ones cannot tell those apart, and get a tag.
#[cfg(feature = "serde")]
mod text {
    use serde::de::value::MapAccessDeserializer;
    use serde::de::{Error, MapAccess, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Amount, Kind};
    use crate::base::list::List;

    const FORMS: &str = "a number, `{ min = 1, max = 2 }` or `{ curve = [[0, 2], [1, 1]] }`";

    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Table<Curve> {
        #[serde(skip_serializing_if = "Option::is_none")]
        min: Option<f32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        max: Option<f32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        curve: Option<Curve>,
    }

    impl Serialize for Amount {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            match &self.0 {
                kind if !serializer.is_human_readable() => kind.serialize(serializer),
                Kind::Fixed(value) => value.serialize(serializer),
                Kind::Random(min, max) => {
                    Table::<()> { min: Some(*min), max: Some(*max), curve: None }.serialize(serializer)
                }
                Kind::Curve(points) => {
                    Table { min: None, max: None, curve: Some(points) }.serialize(serializer)
                }
            }
        }
    }

    impl<'de> Deserialize<'de> for Amount {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            if deserializer.is_human_readable() {
                deserializer.deserialize_any(ShortForms)
            } else {
                Kind::deserialize(deserializer).map(Self)
            }
        }
    }

    struct ShortForms;

    impl<'de> Visitor<'de> for ShortForms {
        type Value = Amount;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str(FORMS)
        }

        fn visit_f64<E: Error>(self, value: f64) -> Result<Amount, E> {
            Ok((value as f32).into())
        }

        fn visit_i64<E: Error>(self, value: i64) -> Result<Amount, E> {
            self.visit_f64(value as f64)
        }

        fn visit_u64<E: Error>(self, value: u64) -> Result<Amount, E> {
            self.visit_f64(value as f64)
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Amount, A::Error> {
            match Table::<Vec<List<f32, 2>>>::deserialize(MapAccessDeserializer::new(map))? {
                Table { min: Some(min), max: Some(max), curve: None } => Ok(Amount::random(min, max)),
                Table { min: None, max: None, curve: Some(points) } => {
                    Ok(Amount::curve(points.into_iter().map(|point| point.0)))
                }
                _ => Err(Error::custom(format_args!("these keys do not make an amount; use {FORMS}"))),
            }
        }
    }
}
