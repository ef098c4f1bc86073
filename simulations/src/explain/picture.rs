//! What the SVG and the window both draw. Both show the ground from above, with a map's first row at the top.

use swarmlock::glam::{Vec2, Vec3};
use swarmlock::hecs::Entity;
use swarmlock::{Body, Canvas, Drawing, Health, Layer, Pose, Team, Turns, Up};

use crate::{Cell, Simulation};

/// Red, green and blue.
pub(crate) type Color = [u8; 3];

pub(crate) const BACKGROUND: Color = [18, 20, 23];

pub(crate) fn cell_color(cell: Cell) -> Color {
    match cell {
        Cell::Ground => [30, 35, 33],
        Cell::Swamp => [43, 46, 32],
        Cell::Water => [28, 50, 80],
        Cell::Trees => [40, 78, 50],
        Cell::Wall => [92, 94, 102],
    }
}

/// A unit, as seen from above.
#[derive(Clone, Copy)]
pub(crate) struct Figure {
    pub entity: Entity,
    pub place: Vec2,
    /// Of length 1, or zero.
    #[cfg(feature = "viewer")]
    pub facing: Vec2,
    pub radius: f32,
    /// Half the sides of a box body; zero for a round one.
    pub half_size: Vec2,
    /// The x axis of a box that turns, of length 1.
    pub turn: Option<Vec2>,
    /// Its team's, and the darker the more it is hurt.
    pub color: Color,
}

impl Figure {
    /// Of its box, in order round it.
    pub fn corners(&self) -> [Vec2; 4] {
        let ahead = self.turn.unwrap_or(Vec2::X);
        let (x, y) = (ahead * self.half_size.x, ahead.perp() * self.half_size.y);
        [x + y, y - x, -x - y, x - y].map(|corner| self.place + corner)
    }
}

/// Visits every unit that has a finite position.
pub(crate) fn for_each_figure(simulation: &Simulation, mut visit: impl FnMut(Figure)) {
    /// For a unit with no body.
    const RADIUS: f32 = 0.4;
    const TEAMS: [Color; 6] =
        [[90, 210, 190], [240, 125, 85], [85, 160, 250], [230, 200, 80], [195, 130, 240], [150, 210, 90]];
    const TEAMLESS: Color = [190, 190, 190];
    let up = simulation.targeting().up();
    let mut units =
        simulation
            .world()
            .query::<(Entity, &Pose, Option<&Team>, Option<&Health>, Option<&Body>, Option<&Turns>)>();
    for (entity, pose, team, health, body, turns) in units.iter().filter(|unit| unit.1.position.is_finite()) {
        let color = team.map_or(TEAMLESS, |team| TEAMS[usize::from(team.0) % TEAMS.len()]);
        let vigour = health.map_or(1.0, |health| (health.current / health.max).clamp(0.0, 1.0));
        visit(Figure {
            entity,
            place: up.ground(pose.position),
            #[cfg(feature = "viewer")]
            facing: up.ground(pose.facing).normalize_or_zero(),
            radius: body.map(Body::radius).filter(|radius| *radius > 0.0).unwrap_or(RADIUS),
            half_size: body.map_or(Vec2::ZERO, |body| up.ground(body.half_size())),
            turn: turns.and_then(|_| up.ground(pose.facing).try_normalize()),
            color: color.map(|part| (f32::from(part) * (0.4 + 0.6 * vigour)) as u8),
        });
    }
}

/// The library's debug drawing, flattened onto the ground.
pub(crate) struct Sketch {
    up: Up,
    pub lines: Vec<(Vec2, Vec2, Layer)>,
    pub labels: Vec<(Vec2, String, Layer)>,
}

impl Sketch {
    pub fn of(simulation: &Simulation, drawing: Drawing<'_>) -> Self {
        let mut sketch = Self { up: simulation.targeting().up(), lines: Vec::new(), labels: Vec::new() };
        simulation.targeting().draw(simulation.world(), drawing, &mut sketch);
        simulation.director().inspect(|director| director.draw(sketch.up, drawing, &mut sketch));
        sketch
    }
}

impl Canvas for Sketch {
    fn line(&mut self, from: Vec3, to: Vec3, layer: Layer) {
        self.lines.push((self.up.ground(from), self.up.ground(to), layer));
    }

    fn text(&mut self, at: Vec3, text: &str, layer: Layer) {
        self.labels.push((self.up.ground(at), text.to_owned(), layer));
    }
}

/// Keeps labels from covering each other: the first to ask for a place gets it.
#[derive(Default)]
pub(crate) struct LabelSpace(Vec<(Vec2, Vec2)>);

impl LabelSpace {
    /// The room that a line of monospaced text takes, with a margin.
    pub fn size_of(text: &str, height: f32) -> Vec2 {
        Vec2::new(0.62 * text.chars().count() as f32 + 0.6, 1.2) * height
    }

    /// Whether there is room for a line of text about `centre`.
    pub fn take(&mut self, centre: Vec2, text: &str, height: f32) -> bool {
        let half = Self::size_of(text, height) / 2.0;
        let is_free =
            self.0.iter().all(|(other, its_half)| (centre - *other).abs().cmpge(half + *its_half).any());
        self.0.extend(is_free.then_some((centre, half)));
        is_free
    }
}
