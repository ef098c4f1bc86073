//! What a renderer implements, and what it asks to have drawn.

use glam::{Vec2, Vec3};
use hecs::Entity;

use crate::base::keywords;
use crate::world::Frame;

/// Receives debug drawing, in world coordinates. Every coordinate is finite.
pub trait Canvas {
    /// Draws a straight line.
    fn line(&mut self, from: Vec3, to: Vec3, layer: Layer);

    /// Draws a short label. By default, nothing is drawn.
    fn text(&mut self, at: Vec3, text: &str, layer: Layer) {
        let _ = (at, text, layer);
    }
}

keywords! {
    /// The kinds of thing that are drawn.
    #[non_exhaustive]
    pub enum Layer as "layer" {
        /// Circles on the ground: minimum range, weapon range, radius, keep radius and leash.
        Ranges = "ranges",
        /// The limits of angle policies, of a mount's arc, of pitch and of height, and a turret's heading and tolerance.
        Cones = "cones",
        /// Screen boxes, as the part of the camera's view that they cover.
        ScreenBoxes = "screen_boxes",
        /// A line from each slot to its target, and the target's box if that is turned.
        Targets = "targets",
        /// A diamond round each target that is locked, ordered or reported by a client.
        Locks = "locks",
        /// Each candidate's score. It costs one explanation a slot.
        Scores = "scores",
        /// A cross on each entity that was ruled out, with the rule. It costs one explanation a slot.
        Rejections = "rejections",
        /// The boxes of the search's index: round eight targets, round eight such boxes, and so on.
        IndexCells = "index_cells",
        /// The cells of the sight grid that block sight.
        SightCells = "sight_cells",
        /// A director's spawn areas.
        SpawnAreas = "spawn_areas",
    }
}

impl Layer {
    /// A colour that reads well on a dark ground, as red, green and blue in sRGB. Rejections are red.
    pub fn color(self) -> [u8; 3] {
        match self {
            Self::Ranges => [120, 190, 255],
            Self::Cones => [255, 214, 102],
            Self::ScreenBoxes => [205, 150, 255],
            Self::Targets => [110, 235, 140],
            Self::Locks => [255, 120, 235],
            Self::Scores => [240, 240, 240],
            Self::Rejections => [255, 70, 70],
            Self::IndexCells => [80, 120, 130],
            Self::SightCells => [150, 150, 160],
            Self::SpawnAreas => [80, 220, 220],
        }
    }

    fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// What to draw: for whom, where, and which layers.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Drawing<'a> {
    pub(super) selector: Option<Entity>,
    /// The low and the high corner, on the ground plane.
    pub(super) region: (Vec2, Vec2),
    layers: u32,
    pub(crate) frame: Frame<'a>,
}

impl<'a> Drawing<'a> {
    /// Every selector, on all layers but the two that cost an explanation: scores and rejections.
    pub fn everything() -> Self {
        let all =
            Self { selector: None, region: (Vec2::MIN, Vec2::MAX), layers: u32::MAX, frame: Frame::new() };
        all.layer(Layer::Scores, false).layer(Layer::Rejections, false)
    }

    /// Each slot of one selector, and the cells within its reach, on all layers.
    pub fn selector(entity: Entity) -> Self {
        Self { selector: Some(entity), layers: u32::MAX, ..Self::everything() }
    }

    /// Keeps to the selectors, candidates, cells and areas in a rectangle of the ground plane, given by two
    /// opposite corners. Shapes that start inside it are not clipped.
    pub fn region(self, corner: impl Into<[f32; 2]>, opposite: impl Into<[f32; 2]>) -> Self {
        let (a, b) = (Vec2::from(corner.into()), Vec2::from(opposite.into()));
        Self { region: (a.min(b), a.max(b)), ..self }
    }

    /// Switches one layer on or off.
    pub fn layer(self, layer: Layer, shown: bool) -> Self {
        Self { layers: self.layers & !layer.bit() | if shown { layer.bit() } else { 0 }, ..self }
    }

    /// Switches these layers on, and all others off.
    pub fn only(self, layers: impl IntoIterator<Item = Layer>) -> Self {
        Self { layers: layers.into_iter().fold(0, |bits, layer| bits | layer.bit()), ..self }
    }

    /// Lends this frame's data to the game's own policies and occluder.
    pub fn frame(self, frame: Frame<'a>) -> Self {
        Self { frame, ..self }
    }

    pub(super) fn shows(&self, layer: Layer) -> bool {
        self.layers & layer.bit() != 0
    }
}
