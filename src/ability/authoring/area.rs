use glam::Vec3;

use crate::base::Checker;
use crate::base::setters::setters;
use crate::query::{Area, Placement};
use crate::rules::Teams;
use crate::space::{Metric, Up};

/// Whom an [`Ability`](crate::Ability::area) takes in: every living, targetable entity of its teams, seen or not, where
/// the last update or refresh found it.
///
/// Like that of a [`Profile`](crate::Profile), its serde form is for self-describing formats.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[must_use]
pub struct AbilityArea {
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    sphere: Option<f32>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    cone: Option<f32>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    width_degrees: Option<f32>,
    #[cfg_attr(feature = "serde", serde(rename = "box", default, skip_serializing_if = "Option::is_none"))]
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::optional_array"))]
    half_size: Option<[f32; 3]>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    beam: Option<f32>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    length: Option<f32>,
    #[cfg_attr(feature = "serde", serde(default))]
    teams: Teams,
    #[cfg_attr(feature = "serde", serde(default))]
    planar: bool,
    #[cfg_attr(feature = "serde", serde(default))]
    edge_to_edge: bool,
}

impl AbilityArea {
    const BLANK: Self = Self {
        sphere: None,
        cone: None,
        width_degrees: None,
        half_size: None,
        beam: None,
        length: None,
        teams: Teams::Enemies,
        planar: false,
        edge_to_edge: false,
    };

    /// Round the point or the target.
    pub fn sphere(radius: f32) -> Self {
        Self { sphere: Some(radius), ..Self::BLANK }
    }

    /// Round the point or the target, reaching `half_size` along each world axis.
    pub fn boxed(half_size: impl Into<[f32; 3]>) -> Self {
        Self { half_size: Some(half_size.into()), ..Self::BLANK }
    }

    /// From the source toward the point or the target, or along its facing if that is itself.
    pub fn cone(radius: f32, width_degrees: f32) -> Self {
        Self { cone: Some(radius), width_degrees: Some(width_degrees), ..Self::BLANK }
    }

    /// From the source to the point or the target. It always hits bodies by their edge.
    pub fn beam(radius: f32) -> Self {
        Self { beam: Some(radius), ..Self::BLANK }
    }

    setters! {
        /// For a beam: it is always this long, and is aimed as a cone is.
        length(length: f32);
        /// Whom it takes in; enemies by default. The source is among `Friends` and `Any` alone.
        teams(teams: Teams);
        /// Leaves height out.
        planar(planar: bool);
        /// Takes in each [`Body`](crate::Body) that it touches, and not only centres.
        edge_to_edge(edge_to_edge: bool);
    }

    /// `None` only after reporting a mistake.
    pub(crate) fn compile(&self, up: Up, checker: &mut Checker) -> Option<CompiledArea> {
        let lengths =
            [("sphere", self.sphere), ("cone", self.cone), ("beam", self.beam), ("length", self.length)];
        for (key, length) in
            lengths.into_iter().chain(self.half_size.into_iter().flatten().map(|half| ("box", Some(half))))
        {
            length.into_iter().for_each(|length| checker.inside("area", |at| at.non_negative(key, length)));
        }
        let shape = match (self.sphere, self.half_size, self.cone, self.width_degrees, self.beam, self.length)
        {
            (Some(radius), None, None, None, None, None) => Shape::Centred(Area::sphere(radius)),
            (None, Some(half_size), None, None, None, None) => Shape::Centred(Area::boxed(half_size)),
            (None, None, Some(radius), Some(width), None, None) => {
                checker.inside("area", |at| at.between("width_degrees", width, 0.0, 360.0));
                Shape::Cone(Area::cone(radius, width))
            }
            (None, None, None, None, Some(radius), length) => Shape::Beam { radius, length },
            _ => {
                let remedy = "give `sphere`, or `box`, or `cone` with `width_degrees`, or `beam` with or without `length`";
                checker.report("area", format_args!("an area must have exactly one shape; {remedy}"));
                return None;
            }
        };
        Some(CompiledArea {
            shape,
            teams: self.teams,
            metric: Metric::new(up, self.planar, self.edge_to_edge),
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CompiledArea {
    shape: Shape,
    pub teams: Teams,
    metric: Metric,
}

#[derive(Clone, Copy)]
enum Shape {
    Centred(Area),
    Cone(Area),
    Beam { radius: f32, length: Option<f32> },
}

impl CompiledArea {
    /// For a cast at `aim`. `source` gives its source's position and facing. `None` if the shape needs those in vain.
    pub fn place(&self, aim: Vec3, source: impl FnOnce() -> Option<[Vec3; 2]>) -> Option<(Area, Placement)> {
        let placement = |origin, facing| Placement { origin, facing, metric: self.metric, extent: 0.0 };
        let aimed = || {
            let [origin, facing] = source()?;
            let toward = self.metric.flatten(aim - origin);
            Some(placement(origin, if toward == Vec3::ZERO { self.metric.flatten(facing) } else { toward }))
        };
        match self.shape {
            Shape::Centred(area) => Some((area, placement(aim, Vec3::X))),
            Shape::Cone(area) => Some((area, aimed()?)),
            Shape::Beam { radius, length } => {
                let from = aimed()?;
                let end = length.map_or(aim, |length| from.origin + from.facing.normalize_or_zero() * length);
                Some((Area::segment(end, radius), from))
            }
        }
    }
}
