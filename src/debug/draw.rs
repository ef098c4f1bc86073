//! Draws slots and the cells of the two grids.

use glam::{DVec2, Vec2, Vec3};
use hecs::Entity;

use super::Inspector;
use super::canvas::{Canvas, Drawing, Layer};
use super::painter::Painter;
use super::ruled_out::Check;
use crate::rules::{Curve, Gate, Measure};
use crate::scoring::Seeker;
use crate::search::Crowd;
use crate::select::{Selector, Slot};
use crate::space::{HeightLimit, SightGrid, set_bits, sin_cos_degrees};

/// A cross on every friend would bury those that say something.
const MOST_WRONG_TEAMS: usize = 8;
const SLOT_LAYERS: [Layer; 7] = {
    use Layer::{Cones, Locks, Ranges, Rejections, Scores, ScreenBoxes, Targets};
    [Ranges, Cones, ScreenBoxes, Targets, Locks, Scores, Rejections]
};

impl Inspector<'_> {
    pub fn draw(&self, drawing: Drawing<'_>, canvas: &mut dyn Canvas) {
        let painter = &mut Painter { canvas, drawing, up: self.finder.setup.up };
        let slots = self.slots_to_draw(painter);
        let mut cells = Painter { canvas: painter.canvas, drawing, up: painter.up };
        if drawing.selector.is_some() {
            cells.drawing.region = self.reach_of(&slots, &drawing);
        }
        self.draw_index(&mut cells);
        self.finder.setup.grid.iter().for_each(|grid| draw_sight_grid(grid, &mut cells));
        if !SLOT_LAYERS.into_iter().any(|layer| drawing.shows(layer)) {
            return;
        }
        for (entity, index) in slots {
            _ = self.resume(entity, index, |slot, seeker| {
                draw_limits(seeker, painter);
                self.draw_target(slot, seeker, painter);
                if drawing.shows(Layer::Scores) || drawing.shows(Layer::Rejections) {
                    self.draw_verdicts(entity, index, mark_size(seeker), painter);
                }
            });
        }
    }

    /// In order of key.
    fn slots_to_draw(&self, painter: &Painter<'_>) -> Vec<(Entity, usize)> {
        let snapshot = self.finder.snapshot;
        let is_drawn = |(row, entity): &(u32, Entity)| {
            painter.drawing.selector.is_none_or(|only| only == *entity)
                && painter.reaches(snapshot.crowd.table.rows[*row as usize].position)
        };
        let mut rows: Vec<_> = snapshot.members().filter(is_drawn).collect();
        rows.sort_unstable_by_key(|(row, _)| snapshot.crowd.table.tiebreak(*row));
        let count = |entity| {
            self.finder.world.get::<&Selector>(entity).map_or(0, |selector| selector.slots().count())
        };
        rows.into_iter()
            .flat_map(|(_, entity)| (0..count(entity)).map(move |index| (entity, index)))
            .collect()
    }

    fn reach_of(&self, slots: &[(Entity, usize)], drawing: &Drawing<'_>) -> (Vec2, Vec2) {
        let reach = |_: &Slot, seeker: &Seeker<'_>| {
            let centre = seeker.scene.up.ground(seeker.origin);
            let [radius, _] = seeker.farthest_ranges(seeker.keep_radius());
            (centre - radius, centre + radius)
        };
        let reaches = slots.iter().filter_map(|&(entity, index)| self.resume(entity, index, reach).ok());
        let (min, max) =
            reaches.fold((Vec2::MAX, Vec2::MIN), |all, one| (all.0.min(one.0), all.1.max(one.1)));
        (min.max(drawing.region.0), max.min(drawing.region.1))
    }

    fn draw_target(&self, slot: &Slot, seeker: &Seeker<'_>, painter: &mut Painter<'_>) {
        let Some(row) = slot.target.and_then(|target| self.finder.snapshot.row_of(target)) else { return };
        let target = seeker.scene.table.unit(row);
        let (aim_point, centre, body) = (target.aim_point(slot.aim), target.row.position, target.body());
        painter.line(seeker.origin, aim_point, Layer::Targets);
        if let Some(up) = body.turned_about() {
            let place = |corner: DVec2| up.point(corner.as_vec2(), up.height(centre));
            painter.outline(body.rectangle(up, centre).corners().map(place), Layer::Targets);
        }
        if slot.class.is_forced() {
            painter.diamond(aim_point, body.extent() + 4.0 * mark_size(seeker), Layer::Locks);
        }
    }

    fn draw_verdicts(&self, entity: Entity, index: usize, size: f32, painter: &mut Painter<'_>) {
        let mut wrong_teams = 0;
        for line in self.explain_slot(entity, index).candidates {
            let Some(at) = line.position.filter(|at| painter.reaches(*at)) else { continue };
            line.score.inspect(|score| painter.text(at, &format!("{score:.2}"), Layer::Scores));
            if let Some(ruled_out) = line.rejected_by {
                wrong_teams += usize::from(ruled_out.check == Check::Team);
                if wrong_teams <= MOST_WRONG_TEAMS {
                    painter.cross(at, size, Layer::Rejections);
                    painter.text(at, &ruled_out.rule, Layer::Rejections);
                }
            }
        }
    }

    fn draw_index(&self, painter: &mut Painter<'_>) {
        if !painter.drawing.shows(Layer::IndexCells) {
            return;
        }
        let Crowd { table, index, .. } = &self.finder.snapshot.crowd;
        for node in index.layers().flat_map(|layer| &index.build(layer, table).nodes) {
            for [min, max] in set_bits(node.children).map(|child| node.corners(child)) {
                if painter.touches(min, max) {
                    painter.cuboid(min, max, Layer::IndexCells);
                }
            }
        }
    }
}

/// A small share of the radius, but not of one that spans the map.
fn mark_size(seeker: &Seeker<'_>) -> f32 {
    seeker.band.max.min(1000.0) / 80.0
}

fn draw_limits(seeker: &Seeker<'_>, painter: &mut Painter<'_>) {
    draw_ranges(seeker, painter);
    let draw_cone = |half_degrees, painter: &mut Painter<'_>| {
        painter.sector(seeker.origin, seeker.facing(), seeker.band.max, half_degrees, Layer::Cones);
    };
    if let Some(half_arc) = seeker.half_arc_degrees() {
        draw_cone(half_arc, painter);
    }
    for (_, gate) in seeker.plan.ability.iter().flat_map(|rules| &rules.gates) {
        match *gate {
            Gate::Cone { max_degrees, .. } => draw_cone(max_degrees, painter),
            Gate::Height(limit, _) => draw_height_limit(limit, seeker, painter),
            _ => {}
        }
    }
    draw_turret(seeker, painter);
    seeker.plan.height_limits.iter().for_each(|limit| draw_height_limit(*limit, seeker, painter));
    seeker.plan.terms.iter().for_each(|term| draw_measure(&term.measure, seeker, painter));
}

fn draw_ranges(seeker: &Seeker<'_>, painter: &mut Painter<'_>) {
    let own_edge = if seeker.plan.metric.edge_to_edge { seeker.body.radius() } else { 0.0 };
    let mut ranges = vec![seeker.band.min, seeker.weapon_range, seeker.band.max, seeker.keep_radius()];
    ranges.retain(|range| *range > 0.0 && range.is_finite());
    ranges.dedup();
    ranges.into_iter().for_each(|range| painter.circle(seeker.origin, range + own_edge, Layer::Ranges));
    if seeker.plan.range_per_height != 0.0 {
        // Its reach at the height of the lowest target.
        let [radius, weapon_range] = seeker.farthest_ranges(seeker.band.max);
        let below = painter.up.point(painter.up.ground(seeker.origin), seeker.scene.table.lowest);
        painter.circle(below, radius.min(weapon_range) + own_edge, Layer::Ranges);
    }
    if let Some(leash) = seeker.overrides.and_then(|overrides| overrides.leash) {
        painter.circle(leash.post, leash.length, Layer::Ranges);
    }
}

fn draw_turret(seeker: &Seeker<'_>, painter: &mut Painter<'_>) {
    let (heading, length) = (painter.up.flatten(seeker.heading()), seeker.band.max.min(seeker.weapon_range));
    if seeker.overrides.is_some_and(|overrides| overrides.heading().is_some()) {
        painter.line(seeker.origin, seeker.origin + heading.normalize() * length, Layer::Cones);
    }
    if let Some(tolerance) = seeker.plan.aim_tolerance {
        painter.sector(seeker.origin, heading, length, tolerance, Layer::Cones);
    }
}

/// A pitch is drawn as its two ends over the heading, and a difference as a circle above and one below.
fn draw_height_limit(limit: HeightLimit, seeker: &Seeker<'_>, painter: &mut Painter<'_>) {
    let (up, radius) = (painter.up.unit(), seeker.band.max);
    match limit {
        HeightLimit::Pitch(ends) => {
            let ahead = painter.up.flatten(seeker.heading()).normalize_or(Vec3::X);
            for (sin, cos) in ends.map(sin_cos_degrees) {
                painter.line(seeker.origin, seeker.origin + (ahead * cos + up * sin) * radius, Layer::Cones);
            }
        }
        HeightLimit::Difference(most) => {
            for rise in [-most, most] {
                painter.circle(seeker.origin + up * rise, radius, Layer::Cones);
            }
        }
    }
}

fn draw_measure(measure: &Measure, seeker: &Seeker<'_>, painter: &mut Painter<'_>) {
    match measure {
        Measure::Distance { max: Some(max), .. } => painter.circle(seeker.origin, *max, Layer::Ranges),
        Measure::Angle { pointer, curve: Curve::Linear { max_degrees } } => {
            if let Some((apex, axis)) = seeker.pointer(*pointer) {
                painter.sector(apex, axis.direction.into(), seeker.band.max, *max_degrees, Layer::Cones);
            }
        }
        Measure::ScreenBox { center, half_size } => {
            let camera = seeker.camera();
            let corners = [Vec2::new(-1.0, -1.0), Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];
            let depth = seeker.band.max + (seeker.origin - camera.position).length();
            let corners = corners.map(|corner| camera.to_world(*center + corner * *half_size, depth));
            painter.outline(corners, Layer::ScreenBoxes);
            for corner in corners {
                painter.line(camera.ray_origin(corner), corner, Layer::ScreenBoxes);
            }
        }
        _ => {
            for part in measure.parts().unwrap_or_default() {
                draw_measure(&part.measure, seeker, painter);
            }
        }
    }
}

fn draw_sight_grid(grid: &SightGrid, painter: &mut Painter<'_>) {
    if !painter.drawing.shows(Layer::SightCells) {
        return;
    }
    let (min, max) = painter.drawing.region;
    let [first, last] = [min, max].map(|corner| ((corner - grid.origin()) / grid.cell_size()).floor());
    let end = (last + 1.0).as_uvec2().min([grid.columns(), grid.rows()].into());
    for row in first.y as u32..end.y {
        for column in first.x as u32..end.x {
            let heights =
                if grid.is_blocked(column, row) { Some((0.0, 0.0)) } else { grid.heights(column, row) };
            if let Some((ground, obstacle)) = heights {
                let low = grid.origin() + Vec2::new(column as f32, row as f32) * grid.cell_size();
                let (up, high) = (painter.up, low + grid.cell_size());
                painter.cuboid(up.point(low, ground), up.point(high, ground + obstacle), Layer::SightCells);
            }
        }
    }
}
