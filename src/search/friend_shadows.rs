//! Learns from a blocked [line of fire](crate::scoring::line_of_fire) what else friends hide, so that a rear rank traces few.
//!
//! Each friend near the shooter gives a *screen*: an upright rectangle well inside its body. Screens that overlap, as
//! seen from the eye, are merged into one *shadow*, which is a range of bearings and of slopes. So a crowd hides whole
//! nodes that no one of its members does. Coordinates start at the eye.

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use super::{Crowd, Volume};
use crate::index::{NONE, Unit};
use crate::scoring::{Boxes, Group, Seeker};
use crate::space::{Metric, Real, Simd, Up, length};

/// The share of a body that its screens span, which leaves room for all rounding.
const INSIDE: f32 = 0.98;
const BEARING_SLACK: f32 = 1e-4;
/// A body that is smaller than this for its distance casts no shadow.
const LEAST_SIZE: f32 = 1e-3;
/// After so many blocked lines, friends are gathered in a square before the eye whose side is so many extents of the
/// one that blocks. The small square settles most searches, and the large one closes the gaps that it leaves.
const GATHERINGS: [(usize, f32); 2] = [(1, 16.0), (6, 32.0)];
const MOST_GATHERED: usize = 160;

#[derive(Default)]
pub(super) struct FriendShadows {
    shadows: SmallVec<[Shadow; 16]>,
    /// How often it has learnt.
    pub found: usize,
    gatherings: usize,
    /// The distance of the first blocked target. Shadows that start before it are as good as each other.
    first_distance: f32,
    eye: Vec3,
    /// 1 or -1. Bearings jump straight behind this direction along x, which is away from the first blocked target.
    forward: f32,
    /// Whether the plan's ability refuses whatever is behind a friend from that eye.
    pub is_gated: bool,
}

#[derive(Clone, Copy)]
struct Shadow {
    bearings: [f32; 2],
    slopes: [f32; 2],
    start: Start,
}

/// Where a shadow starts.
#[derive(Clone, Copy)]
enum Start {
    Distance(f32),
    /// For a long screen, such as a wall's: where a point's dot product with this is 1.
    Plane(Vec2),
}

/// Its ends on the ground, and its lowest and highest point.
struct Screen {
    ends: [Vec2; 2],
    heights: [f32; 2],
}

/// It rises with the angle from +x, from -2 to 2, and takes no arc tangent.
#[inline(always)]
fn bearing<R: Real>(x: R, y: R) -> R {
    let turned = R::of(1.0) - x / (x.magnitude() + y.magnitude());
    y.if_less(R::of(0.0), R::of(0.0) - turned, turned)
}

impl FriendShadows {
    /// The lanes of which every aim point is behind a friend.
    #[inline(always)]
    pub fn hide<S: Simd>(&self, seeker: &Seeker<'_>, group: Group<'_>) -> u8 {
        if self.found == 0 {
            return 0;
        }
        S::outlined(
            #[inline(always)]
            || self.hide_boxes(group.aim_boxes::<S>(seeker.scene.table, seeker.scene.up), seeker),
        )
    }

    #[inline(always)]
    fn hide_boxes<S: Simd>(&self, aims: Boxes<S>, seeker: &Seeker<'_>) -> u8 {
        let (aims, up, forward) = (aims.offset_from(self.eye), seeker.scene.up, S::of(self.forward));
        let ([x, y, height], ground) = (up.axes(), aims.projected(Metric::new(up, true, false)));
        let (near, far) = (length(ground.gaps()), length(ground.reaches()));
        let (mut first, mut last) = (S::of(2.0), S::of(-2.0));
        for [x, y] in [
            [aims.min[x], aims.min[y]],
            [aims.min[x], aims.max[y]],
            [aims.max[x], aims.min[y]],
            [aims.max[x], aims.max[y]],
        ] {
            let corner = bearing(x * forward, y * forward);
            (first, last) = (first.at_most(corner), last.at_least(corner));
        }
        let mut hidden = S::of(0.0);
        for Shadow { bearings, slopes, start } in &self.shadows {
            let mut is_inside = first.simd_ge(S::of(bearings[0])) & last.simd_le(S::of(bearings[1]));
            if is_inside.bits() == 0 {
                continue;
            }
            if !seeker.plan.shortcuts.flat_line_of_fire {
                let [low, high] = [S::of(slopes[0]), S::of(slopes[1])];
                is_inside = is_inside
                    & aims.min[height].simd_ge((low * near).at_least(low * far))
                    & aims.max[height].simd_le((high * near).at_most(high * far));
            }
            let is_beyond = match *start {
                Start::Distance(distance) => near.simd_gt(S::of(distance)),
                Start::Plane(normal) => {
                    let [along_x, along_y] = [S::of(normal.x), S::of(normal.y)];
                    let least = (aims.min[x] * along_x).at_most(aims.max[x] * along_x)
                        + (aims.min[y] * along_y).at_most(aims.max[y] * along_y);
                    least.simd_gt(S::of(1.0) + far * S::of(normal.length() * 1e-3))
                }
            };
            hidden = hidden | is_inside & is_beyond;
        }
        // A box that is wider than this holds the eye, or the jump in bearings.
        (hidden & (last - first).simd_lt(S::of(1.9)) & far.simd_lt(S::of(1e18))).bits()
    }

    /// After the line to a `target` has met a `blocker`. At times it also takes in the friends near the eye.
    #[inline(never)]
    pub fn note_blocked(&mut self, crowd: &Crowd, seeker: &Seeker<'_>, target: u32, blocker: u32) {
        let (table, up, eye) = (seeker.scene.table, seeker.scene.up, seeker.eyes());
        // The target may hide others.
        let line = seeker.line_of_fire(NONE, [eye, table.unit(target).aim_point(0)], None);
        let path = line.to - eye;
        let slope = up.height(path) / up.ground(path).length();
        self.found += 1;
        if self.found == 1 {
            self.is_gated = seeker.plan.shortcuts.line_of_fire_gate
                && seeker.armed_party().centre_with_eye(eye).is_some();
            (self.eye, self.forward) = (eye, 1f32.copysign(path.x));
            self.first_distance = up.ground(path).length();
        }
        let blocker = table.unit(blocker);
        // One wall is often all that hides anything.
        if let Some((_, extents)) = GATHERINGS.get(self.gatherings).filter(|(lines, _)| self.found >= *lines)
            && (self.found > 1 || !blocker.body().is_box())
        {
            self.gatherings += 1;
            let half_side = 0.5 * extents * blocker.row.extent;
            let centre = eye + up.flatten(path).normalize_or_zero() * half_side;
            let corners = Metric::new(up, true, false).box_around(centre, half_side);
            let (mut gathered, mut near_count) = (SmallVec::<[u32; MOST_GATHERED]>::new(), 0);
            crowd.any_in(
                &Volume { corners, outline: None, sides: line.friends, viewer: line.viewer },
                |row| {
                    // Near friends go first, since their wide shadows leave the others little to add.
                    let (last, offset) = (gathered.len(), up.ground(table.rows[row as usize].position - eye));
                    gathered.push(row);
                    gathered.swap(near_count, last);
                    near_count += usize::from(offset.length_squared() < half_side * half_side);
                    gathered.len() == MOST_GATHERED
                },
            );
            for friend in gathered.iter().filter_map(|row| line.bystander(table, *row)) {
                if !self.has_bearings_of(friend, up) {
                    self.add_friend(seeker, friend, slope);
                }
            }
        }
        self.add_friend(seeker, blocker, slope);
    }

    /// Whether one shadow spans 70% or more of the bearings of a friend, which then adds little.
    #[inline(always)]
    fn has_bearings_of(&self, friend: Unit<'_>, up: Up) -> bool {
        let centre = up.ground(friend.row.position - self.eye) * self.forward;
        let (middle, half) =
            (bearing(centre.x, centre.y), 0.7 * friend.row.extent / centre.abs().element_sum());
        let spans =
            |shadow: &Shadow| (shadow.bearings[0] <= middle - half) & (middle + half <= shadow.bearings[1]);
        self.shadows.iter().fold(half == 0.0, |any, shadow| any | spans(shadow))
    }

    /// A round body's screen is placed for shots at about this `slope`.
    fn add_friend(&mut self, seeker: &Seeker<'_>, friend: Unit<'_>, slope: f32) {
        let (up, body, offset) = (seeker.scene.up, friend.body(), friend.row.position - self.eye);
        let (centre, height) = (up.ground(offset), up.height(offset));
        let distance = centre.length();
        // A friend that may be picked does not block the shot at itself, wherever that is aimed.
        let is_aimed_elsewhere = || friend.aims().len() > 1 || friend.aim_point(0) != friend.row.position;
        if !(1e-9..1e9).contains(&distance)
            || seeker.wanted.contains(friend.row.side()) && is_aimed_elsewhere()
        {
            return;
        }
        let is_flat = seeker.plan.shortcuts.flat_line_of_fire;
        if body.is_box() {
            for screen in box_screens(friend, up, offset).into_iter().flatten() {
                self.add_screen(screen, is_flat);
            }
        } else if body.radius < INSIDE * distance && body.radius > LEAST_SIZE * offset.length() {
            let (radius, off_centre) =
                (INSIDE * body.radius, if is_flat { 0.0 } else { slope * distance - height });
            let half_height = if is_flat { 0.0 } else { 0.3 * (radius - off_centre.abs()) };
            let highest = off_centre.abs() + half_height;
            if highest < radius {
                let aside = centre.perp() * ((radius * radius - highest * highest).sqrt() / distance);
                let heights = [-half_height, half_height].map(|edge| height + off_centre + edge);
                self.add_screen(Screen { ends: [centre - aside, centre + aside], heights }, is_flat);
            }
        }
    }

    fn add_screen(&mut self, Screen { ends: [a, b], heights: [bottom, top] }: Screen, is_flat: bool) {
        let normal = (b - a).perp() / (b - a).perp_dot(a);
        let far = a.length_squared().at_least(b.length_squared()).sqrt() * 1.001;
        let near = if a.dot(b - a) * b.dot(b - a) < 0.0 {
            normal.length_recip()
        } else {
            a.length().at_most(b.length())
        };
        let near = near * 0.999;
        let slopes = [(bottom / near).at_least(bottom / far), (top / near).at_most(top / far)];
        let slopes = if is_flat { [0.0; 2] } else { slopes };
        // Seen nearly edge on, its plane is too roughly known.
        if !(slopes[0] <= slopes[1] && normal.length() * far < 1e3) {
            return;
        }
        let start = if far > 2.0 * near { Start::Plane(normal) } else { Start::Distance(far) };
        let [a, b] = [a, b].map(|end| bearing(end.x * self.forward, end.y * self.forward));
        let (first, last) = (a.at_most(b), a.at_least(b));
        if last - first < 2.0 {
            self.add(Shadow { bearings: [first + BEARING_SLACK, last - BEARING_SLACK], slopes, start });
        } else {
            self.add(Shadow { bearings: [-2.0, first - BEARING_SLACK], slopes, start });
            self.add(Shadow { bearings: [last + BEARING_SLACK, 2.0], slopes, start });
        }
    }

    /// A shadow never gives way to one that starts farther off, which might not hide the same targets.
    fn add(&mut self, mut new: Shadow) {
        let first_distance = self.first_distance;
        let start_of = |shadow: &Shadow| match shadow.start {
            Start::Distance(distance) => distance.at_least(first_distance),
            Start::Plane(_) => first_distance,
        };
        let mut at = 0;
        while let Some(old) = self.shadows.get(at) {
            match old.merged(&new).filter(|_| start_of(old) <= start_of(&new)) {
                None => at += 1,
                Some(merged) if merged.bearings == old.bearings => return,
                Some(merged) => {
                    new = if merged.bearings == new.bearings { new } else { merged };
                    if start_of(old) < start_of(&new) { at += 1 } else { _ = self.shadows.swap_remove(at) }
                }
            }
        }
        let most = self.shadows.inline_size();
        match self.shadows.len() {
            len if len < most => self.shadows.push(new),
            _ => self.shadows[self.found % most] = new,
        }
    }
}

impl Shadow {
    /// What the two hide together, if they overlap.
    #[inline(always)]
    fn merged(&self, other: &Self) -> Option<Self> {
        let (Start::Distance(own), Start::Distance(theirs)) = (self.start, other.start) else { return None };
        let shared = |[a, b]: [f32; 2], [c, d]: [f32; 2]| {
            Some([a.at_least(c), b.at_most(d)]).filter(|[low, high]| low <= high)
        };
        shared(self.bearings, other.bearings)?;
        Some(Self {
            bearings: [
                self.bearings[0].at_most(other.bearings[0]),
                self.bearings[1].at_least(other.bearings[1]),
            ],
            slopes: shared(self.slopes, other.slopes)?,
            start: Start::Distance(own.at_least(theirs)),
        })
    }
}

/// Its two diagonals, which between them cover all of it from any side. `None` if the eye is over it.
fn box_screens(friend: Unit<'_>, up: Up, offset: Vec3) -> Option<[Screen; 2]> {
    let mut rectangle = friend.body().rectangle(up, offset);
    let least = f64::from(LEAST_SIZE * (offset.length() + friend.row.extent));
    if !(rectangle.half_size.min_element() > least && rectangle.distance_to_point(Default::default()) > least)
    {
        return None;
    }
    rectangle.half_size *= f64::from(INSIDE);
    let [a, b, c, d] = rectangle.corners().map(|corner| corner.as_vec2());
    let half_height = INSIDE * up.height(friend.body().half_size);
    let heights = [up.height(offset) - half_height, up.height(offset) + half_height];
    Some([[a, c], [b, d]].map(|ends| Screen { ends, heights }))
}
