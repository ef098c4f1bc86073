//! Boxes that hold every target that could win. They only prefilter, and round outward.

use bytemuck::Zeroable;
use glam::Vec3;
use wide::{f32x4, f32x8};

use super::block::Boxes;
use super::hope::merit;
use super::lanes::{higher, highest_of_each};
use super::pack::Pack;
use crate::rules::plan::Plan;
use crate::space::range::outward;
use crate::space::real::{Real, dot};
use crate::space::simd::{Simd, splat_axes};
use crate::space::up::Up;

/// The axes along which a prefilter measures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Space {
    /// If not, heights do not count, or do not differ.
    pub is_solid: bool,
    pub up: Up,
}

impl Space {
    #[inline(always)]
    pub fn of(plan: &Plan, is_level: bool, up: Up) -> Self {
        Self { is_solid: !is_level && plan.metric.flat.is_none(), up }
    }

    #[inline(always)]
    pub fn flat(self) -> Self {
        Self { is_solid: false, ..self }
    }

    /// Those of the ground, and then the height's.
    #[inline(always)]
    pub fn axes(self) -> [usize; 3] {
        [0, 3 - self.up.axis(), self.up.axis()]
    }

    #[inline(always)]
    pub fn pick<T: Copy>(self, point: &[T; 3]) -> [T; 3] {
        let [u, v, height] = self.axes();
        [point[u], point[v], point[height]]
    }

    /// Of vectors that are [picked](Self::pick).
    #[inline(always)]
    pub fn dot<R: Real>(self, a: [R; 3], b: [R; 3]) -> R {
        if self.is_solid { dot(a, b) } else { a[0] * b[0] + a[1] * b[1] }
    }
}

/// Where one seeker or eight look for a target that scores `floor`.
#[derive(Clone, Copy)]
pub(super) struct Lookout<'a, R> {
    pub plan: &'a Plan,
    pub space: Space,
    /// Both are [picked](Space::pick).
    pub origin: [R; 3],
    pub heading: [R; 3],
    pub extent: R,
    pub radius: R,
    pub floor: R,
    /// No farther than this.
    pub reach: R,
    /// The lowest and the highest fraction in the crowd.
    pub health: [f32; 2],
}

impl<R: Real> Lookout<'_, R> {
    /// For each axis, the lowest coordinate negated, and the highest.
    #[inline(always)]
    fn spans(&self) -> [[R; 2]; 3] {
        let (sketch, by_edges) = (&self.plan.sketch, self.plan.metric.edge_to_edge);
        let most = outward(if by_edges { self.reach + self.extent } else { self.reach });
        let mut gaps = [[most; 2]; 3];
        if sketch.angle_share > 0.0 && !by_edges {
            let reach = sketch.reach(self.floor, self.radius, self.health).at_least(R::of(0.0));
            let lead = sketch.lead(reach, self.radius);
            // At the scales where squares vanish or overflow, an exact angle may be anything.
            let ball = outward(reach - lead) + R::of(1e-12) + R::of(1e-13) * reach * reach;
            for (gaps, heading) in gaps.iter_mut().zip(self.heading) {
                // A heading of NaN leaves the whole reach.
                let ahead = heading * (lead * R::of(0.5));
                *gaps = [(ball - ahead).at_most(most), (ball + ahead).at_most(most)];
            }
        }
        for (axis, [behind, beyond]) in gaps.iter_mut().enumerate() {
            // Rounding never carries a side past a position, but it may past a position less its body's extent.
            let slack = R::of(2.0 * f32::EPSILON) * self.origin[axis].magnitude();
            if by_edges {
                (*behind, *beyond) = (*behind + slack, *beyond + slack);
            }
            (*behind, *beyond) = (*behind - self.origin[axis], *beyond + self.origin[axis]);
        }
        gaps
    }
}

impl Lookout<'_, f32> {
    #[inline(always)]
    pub fn vicinity(&self) -> Vicinity {
        let [[left, right], [back, front], [bottom, top]] = self.spans();
        let (ground, rest) = ([left, back, right, front], [bottom, top, -self.floor, 0.0]);
        Vicinity { ground: ground.into(), rest: rest.into() }.measured(self.plan, self.space)
    }
}

impl<S: Simd> Lookout<'_, S> {
    #[inline(always)]
    pub fn vicinity_of(&self, lanes: u8) -> Vicinity {
        let ([[left, right], [back, front], [bottom, top]], lanes) = (self.spans(), S::mask(lanes));
        let ground = highest_in(lanes, [left, back, right, front]);
        let rest = if self.space.is_solid || self.plan.sketch.health_slope != 0.0 {
            highest_in(lanes, [bottom, top, -self.floor, S::of(0.0)])
        } else {
            f32x4::ZERO
        };
        Vicinity { ground, rest }.measured(self.plan, self.space)
    }

    /// The sides of the box for another `floor`, if nothing else limited the reach.
    #[inline(always)]
    fn unlimited_ground(&self, floor: S, lanes: u8) -> f32x4 {
        let reach = self.plan.sketch.reach(floor, self.radius, self.health).at_least(S::of(0.0));
        let [[left, right], [back, front], _] = Self { floor, reach, ..*self }.spans();
        highest_in(S::mask(lanes), [left, back, right, front])
    }
}

/// A box on the ground that shrinks as a target's health rates worse.
///
/// Each side of a lane's ball is convex in its reach, and so is the outermost of them. It therefore lies within the
/// straight line between its places for the best health and for the worst that could still win.
#[derive(Clone, Copy)]
pub(super) struct Taper<S> {
    best_health: S,
    /// Makes that of the worst health 1.
    scale: S,
    /// In the order of a [`Vicinity`]'s.
    sides: [S; 4],
    shrinkage: [S; 4],
}

impl<S: Simd> Taper<S> {
    /// `None` where health hardly counts, or distance does not.
    #[inline(always)]
    pub fn of(lookout: &Lookout<'_, S>, lanes: u8, vicinity: &Vicinity) -> Option<Self> {
        let (Lookout { plan, radius, floor, reach, health, .. }, sketch) = (*lookout, &lookout.plan.sketch);
        let best_health = health[usize::from(sketch.health_slope > 0.0)];
        let most_cost = (sketch.health_slope.abs() * (health[1] - health[0]))
            .at_most(merit(plan, best_health) - vicinity.floor());
        if most_cost < 1e-3 || plan.metric.edge_to_edge {
            return None;
        }
        let is_limited = !sketch.reach(floor, radius, health).simd_le(reach).bits() & lanes != 0;
        let wide = if is_limited { lookout.unlimited_ground(floor, lanes) } else { vicinity.ground };
        let narrow = lookout.unlimited_ground(floor + S::of(most_cost), lanes);
        // The slack covers the rounding of both boxes and of the line.
        let sides = (wide + (wide.abs() + narrow.abs()) * f32x4::splat(4.0 * f32::EPSILON)).to_array();
        let shrinkage = (wide - narrow).to_array();
        if !(wide - narrow).is_finite().all() {
            return None;
        }
        Some(Self {
            best_health: S::of(best_health),
            scale: S::of(-sketch.health_slope / most_cost),
            sides: [S::of(-sides[0]), S::of(-sides[1]), S::of(sides[2]), S::of(sides[3])],
            shrinkage: [S::of(shrinkage[0]), S::of(shrinkage[1]), S::of(shrinkage[2]), S::of(shrinkage[3])],
        })
    }

    /// An unused lane is never among them.
    #[inline(always)]
    pub fn holds(&self, pack: &Pack, space: Space) -> u8 {
        let ([u, v, _], Self { sides, shrinkage, .. }) = (space.axes(), self);
        let (u, v) = (S::load(&pack.position[u]), S::load(&pack.position[v]));
        let cost = (S::load(&pack.health) - self.best_health) * self.scale;
        let is_above = u.simd_ge(sides[0] + shrinkage[0] * cost) & v.simd_ge(sides[1] + shrinkage[1] * cost);
        let is_below = u.simd_le(sides[2] - shrinkage[2] * cost) & v.simd_le(sides[3] - shrinkage[3] * cost);
        (is_above & is_below & cost.simd_le(S::of(1.001))).bits()
    }
}

#[inline(always)]
fn highest_in<S: Simd>(lanes: S, [a, b, c, d]: [S; 4]) -> f32x4 {
    let none = S::of(f32::MIN);
    highest_of_each([
        lanes.select(a, none),
        lanes.select(b, none),
        lanes.select(c, none),
        lanes.select(d, none),
    ])
}

/// A box. The highest of each number makes a union.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Vicinity {
    /// Its lowest corner negated, and its highest.
    ground: f32x4,
    /// Its bottom negated, its top, the lowest floor negated, and 1 if targets count by their edges.
    rest: f32x4,
}

impl Vicinity {
    pub const NOWHERE: Self =
        Self { ground: f32x4::from_array([f32::MIN; 4]), rest: f32x4::from_array([f32::MIN; 4]) };

    #[inline(always)]
    fn measured(self, plan: &Plan, space: Space) -> Self {
        let height = if space.is_solid { f32::MIN } else { f32::INFINITY };
        let by_edges = if plan.metric.edge_to_edge { 1.0 } else { 0.0 };
        Self { rest: higher(self.rest, [height, height, f32::MIN, by_edges].into()), ..self }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { ground: higher(self.ground, other.ground), rest: higher(self.rest, other.rest) }
    }

    /// No target is of use that scores less.
    #[inline(always)]
    pub fn floor(&self) -> f32 {
        -self.rest.as_array()[2]
    }

    #[inline(always)]
    pub fn ruler<S: Real>(&self, up: Up) -> Ruler<S> {
        let ([left, back, right, front], [bottom, top, _, by_edges]) =
            (self.ground.as_array(), self.rest.as_array());
        Ruler {
            space: Space { is_solid: *top < f32::INFINITY, up },
            min: [S::of(-left), S::of(-back), S::of(-bottom)],
            max: [S::of(*right), S::of(*front), S::of(*top)],
            by_edges: *by_edges > 0.0,
        }
    }
}

/// A box, ready to test eight others at a time.
#[derive(Clone, Copy)]
pub(super) struct Ruler<S> {
    pub space: Space,
    min: [S; 3],
    max: [S; 3],
    pub by_edges: bool,
}

impl Ruler<f32> {
    #[inline(always)]
    pub fn splat<S: Simd>(&self) -> Ruler<S> {
        Ruler {
            space: self.space,
            min: splat_axes(self.min),
            max: splat_axes(self.max),
            by_edges: self.by_edges,
        }
    }
}

impl Ruler<f32x8> {
    /// For bodies that touch the box.
    pub fn of_box(min: Vec3, max: Vec3) -> Self {
        let [min, max] = [min, max].map(|corner| corner.to_array().map(f32x8::splat));
        Self { space: Space { is_solid: true, up: Up::Z }, min, max, by_edges: true }
    }
}

impl<S: Simd> Ruler<S> {
    /// Whether only the centres' places on the ground count.
    #[inline(always)]
    pub fn is_simple(&self) -> bool {
        !self.space.is_solid && !self.by_edges
    }

    /// Lets the compiler know that it [is simple](Self::is_simple).
    #[inline(always)]
    pub fn simple_in(self, space: Space) -> Self {
        Self { space: space.flat(), by_edges: false, ..self }
    }

    /// The boxes that may hold a target inside this one.
    #[inline(always)]
    pub fn touches(&self, boxes: &Boxes) -> u8 {
        self.overlaps(&boxes.min, &boxes.max, &boxes.extent)
    }

    /// An unused lane is never among them.
    #[inline(always)]
    pub fn holds(&self, pack: &Pack) -> u8 {
        self.overlaps(&pack.position, &pack.position, &pack.extent)
    }

    #[inline(always)]
    fn overlaps(&self, min: &[f32x8; 3], max: &[f32x8; 3], extent: &f32x8) -> u8 {
        let ground = self.along(0, min, max, extent) & self.along(1, min, max, extent);
        if self.space.is_solid { ground & self.along(2, min, max, extent) } else { ground }.bits()
    }

    #[inline(always)]
    fn along(&self, picked: usize, min: &[f32x8; 3], max: &[f32x8; 3], extent: &f32x8) -> S {
        let axis = self.space.axes()[picked];
        let (min, max) = (S::load(&min[axis]), S::load(&max[axis]));
        if self.by_edges {
            (min - self.max[picked]).at_least(self.min[picked] - max).simd_le(outward(S::load(extent)))
        } else {
            min.simd_le(self.max[picked]) & self.min[picked].simd_le(max)
        }
    }
}
