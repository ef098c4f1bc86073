//! Paints terrain, units and debug drawing.

use eframe::egui::{
    Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Stroke, TextureHandle, TextureOptions, pos2, vec2,
};
use swarmlock::glam::Vec2;
use swarmlock::hecs::Entity;
use swarmlock::{Drawing, Layer, SightGrid};

use super::lens::Lens;
use super::pilot::pose_of;
use super::session::Session;
use super::shading;
use crate::explain::picture::{BACKGROUND, Color, Figure, LabelSpace, Sketch, for_each_figure};
use crate::{Cell, Simulation, Terrain};

/// In points. Below this radius a unit is a square in one mesh, which is what keeps a crowd cheap.
const SMALLEST_DISC: f32 = 2.5;
const CLICK_REACH: f32 = 14.0;
const TEXT_HEIGHT: f32 = 11.0;

pub(super) struct Field {
    /// `None` until the next frame fits it to the scene.
    pub lens: Option<Lens>,
    /// Which layers are drawn for the selected unit, and which for all that is in view.
    pub unit_layers: [(Layer, bool); 7],
    pub view_layers: [(Layer, bool); 4],
    /// The terrain as a picture, and the cells and heights that it shows.
    ground: Option<(TextureHandle, Vec<Cell>, Option<SightGrid>)>,
}

pub(super) fn color32([red, green, blue]: Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

impl Field {
    pub fn new() -> Self {
        use Layer::{
            Cones, IndexCells, Locks, Ranges, Rejections, Scores, ScreenBoxes, SightCells, SpawnAreas,
            Targets,
        };
        Self {
            lens: None,
            unit_layers: [Ranges, Cones, ScreenBoxes, Targets, Locks, Scores, Rejections]
                .map(|layer| (layer, true)),
            view_layers: [Targets, IndexCells, SightCells, SpawnAreas].map(|layer| (layer, false)),
            ground: None,
        }
    }

    /// Readies the lens for a frame that comes `seconds` after the last. It follows a unit that is being played.
    pub fn frame(&mut self, screen: Rect, session: &Session, seconds: f32) {
        let lens = self.lens.get_or_insert_with(|| {
            let (low, high) = bounds(session);
            Lens::fitted(screen, low, high)
        });
        lens.screen = screen;
        if let Some(pose) = session.pilot.as_ref().and_then(|pilot| pose_of(&session.simulation, pilot.unit))
        {
            let place = session.simulation.targeting().up().ground(pose.position);
            lens.centre = lens.centre.lerp(place, (6.0 * seconds).min(1.0));
        }
    }

    /// The unit nearest to a point of the window, if any is near.
    pub fn unit_at(&self, simulation: &Simulation, point: Pos2) -> Option<Entity> {
        let (lens, mut nearest) = (self.lens?, (f32::INFINITY, None));
        for_each_figure(simulation, |figure| {
            let away = lens.to_screen(figure.place).distance(point);
            if away < nearest.0 && away < CLICK_REACH.max(extent(&figure) * lens.scale) {
                nearest = (away, Some(figure.entity));
            }
        });
        nearest.1
    }

    pub fn paint(&mut self, painter: &Painter, session: &Session) {
        let (Some(lens), simulation) = (self.lens, &session.simulation) else { return };
        painter.rect_filled(lens.screen, 0.0, color32(BACKGROUND));
        if let Some(terrain) = simulation.terrain() {
            self.paint_terrain(painter, lens, terrain, simulation.targeting().sight_grid());
        }
        let corners = [lens.screen.min, lens.screen.max].map(|corner| lens.to_ground(corner));
        if shown(&self.view_layers).next().is_some() {
            let drawing = Drawing::everything().region(corners[0], corners[1]).only(shown(&self.view_layers));
            paint_faintly(painter, lens, &Sketch::of(simulation, drawing));
        }
        let selected = session.selected().map(|(unit, _)| unit);
        let ring = paint_figures(painter, lens, simulation, selected);
        if let Some(unit) = selected {
            paint_sketch(
                painter,
                lens,
                ring,
                &Sketch::of(simulation, Drawing::selector(unit).only(shown(&self.unit_layers))),
            );
        }
    }

    fn paint_terrain(&mut self, painter: &Painter, lens: Lens, terrain: &Terrain, sight: Option<&SightGrid>) {
        self.ground.take_if(|(_, cells, grid)| cells != terrain.cells() || grid.as_ref() != sight);
        let (texture, ..) = self.ground.get_or_insert_with(|| {
            let image = shading::picture(terrain, sight);
            let texture = painter.ctx().load_texture("terrain", image, TextureOptions::NEAREST);
            (texture, terrain.cells().to_vec(), sight.cloned())
        });
        let place = Rect::from_min_max(
            lens.to_screen(terrain.origin()),
            lens.to_screen(terrain.origin() + terrain.extent()),
        );
        painter.image(texture.id(), place, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }
}

fn shown(layers: &[(Layer, bool)]) -> impl Iterator<Item = Layer> {
    layers.iter().filter(|(_, is_shown)| *is_shown).map(|(layer, _)| *layer)
}

fn extent(figure: &Figure) -> f32 {
    figure.radius.max(figure.half_size.max_element())
}

/// Round the selected unit's ranges, or else round all units and the director's volume.
fn bounds(session: &Session) -> (Vec2, Vec2) {
    /// Strays beyond this would shrink the rest to a dot.
    const FARTHEST: f32 = 1e6;
    const MARGIN: f32 = 4.0;
    let ranges =
        |(unit, _)| Sketch::of(&session.simulation, Drawing::selector(unit).only([Layer::Ranges])).lines;
    let mut places: Vec<_> = session.selected().into_iter().flat_map(ranges).map(|line| line.0).collect();
    let is_near = |place: &Vec2| place.abs().max_element() < FARTHEST;
    places.retain(is_near);
    if places.is_empty() {
        let up = session.simulation.targeting().up();
        let volume = session.simulation.director().map(|director| <[_; 2]>::from(director.volume()));
        places.extend(volume.into_iter().flatten().map(|corner| up.ground(corner)));
        for_each_figure(&session.simulation, |figure| places.extend(Some(figure.place).filter(is_near)));
    }
    let corner = |pick: fn(Vec2, Vec2) -> Vec2| places.iter().copied().reduce(pick).unwrap_or_default();
    (corner(Vec2::min) - MARGIN, corner(Vec2::max) + MARGIN)
}

/// Returns where the selected unit is, if it is in view.
fn paint_figures(
    painter: &Painter,
    lens: Lens,
    simulation: &Simulation,
    selected: Option<Entity>,
) -> Option<Pos2> {
    let (mut squares, mut discs, mut ring) = (Mesh::default(), Vec::new(), None);
    for_each_figure(simulation, |figure| {
        let (at, radius) = (lens.to_screen(figure.place), (extent(&figure) * lens.scale).max(0.8));
        if !lens.screen.expand(radius).contains(at) {
            return;
        }
        if selected == Some(figure.entity) {
            ring = Some((at, radius + 3.0));
        }
        if figure.turn.is_some() && figure.half_size != Vec2::ZERO {
            let first = squares.vertices.len() as u32;
            for corner in figure.corners() {
                squares.colored_vertex(lens.to_screen(corner), color32(figure.color));
            }
            squares.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        } else if figure.half_size != Vec2::ZERO {
            let size = (figure.half_size * 2.0 * lens.scale).max(Vec2::ONE);
            squares.add_colored_rect(Rect::from_center_size(at, vec2(size.x, size.y)), color32(figure.color));
        } else if radius < SMALLEST_DISC {
            squares
                .add_colored_rect(Rect::from_center_size(at, vec2(1.8, 1.8) * radius), color32(figure.color));
        } else {
            discs.push((at, radius, figure));
        }
    });
    painter.add(squares);
    for (at, radius, figure) in discs {
        painter.circle_filled(at, radius, color32(figure.color));
        if radius > 2.0 * SMALLEST_DISC {
            let nose = at + vec2(figure.facing.x, figure.facing.y) * radius;
            painter.line_segment([at, nose], Stroke::new(1.5, color32(BACKGROUND)));
        }
    }
    let (at, radius) = ring?;
    painter.circle_stroke(at, radius, Stroke::new(2.0, Color32::WHITE));
    Some(at)
}

/// Very many lines, as one mesh.
fn paint_faintly(painter: &Painter, lens: Lens, sketch: &Sketch) {
    let mut mesh = Mesh::default();
    for (from, to, layer) in &sketch.lines {
        let (from, to, first) = (lens.to_screen(*from), lens.to_screen(*to), mesh.vertices.len() as u32);
        let (side, color) = ((to - from).normalized().rot90() / 2.0, color32(layer.color()));
        let color = if *layer == Layer::Targets { color.gamma_multiply(0.25) } else { color };
        [from - side, from + side, to - side, to + side]
            .into_iter()
            .for_each(|at| mesh.colored_vertex(at, color));
        mesh.add_triangle(first, first + 1, first + 2);
        mesh.add_triangle(first + 1, first + 2, first + 3);
    }
    painter.add(mesh);
}

/// No label covers `own`, the place of the selected unit.
fn paint_sketch(painter: &Painter, lens: Lens, own: Option<Pos2>, sketch: &Sketch) {
    let mut space = LabelSpace::default();
    own.map(|at| space.take(Vec2::new(at.x, at.y), "", TEXT_HEIGHT));
    for (place, text, layer) in &sketch.labels {
        let at = lens.to_screen(*place) - vec2(0.0, 1.3 * TEXT_HEIGHT);
        if lens.scale > 2.0 * SMALLEST_DISC
            && lens.screen.contains(at)
            && space.take(Vec2::new(at.x, at.y), text, TEXT_HEIGHT)
        {
            // No lesser label may then cover the unit itself.
            space.take(Vec2::new(at.x, at.y + 1.3 * TEXT_HEIGHT), "", TEXT_HEIGHT);
            let color = color32(layer.color());
            let words = painter.layout_no_wrap(text.clone(), FontId::monospace(TEXT_HEIGHT), color);
            let place = Align2::CENTER_CENTER.anchor_size(at, words.size());
            painter.rect_filled(place, 2.0, Color32::from_black_alpha(150));
            painter.galley(place.min, words, color);
        }
    }
    for (from, to, layer) in &sketch.lines {
        let width = if matches!(layer, Layer::Targets | Layer::Locks) { 2.5 } else { 1.2 };
        painter.line_segment(
            [lens.to_screen(*from), lens.to_screen(*to)],
            Stroke::new(width, color32(layer.color())),
        );
    }
}
