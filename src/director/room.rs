//! Whether a new target would overlap another.
//!
//! The volume is cut into buckets, about as many as there are targets. A sphere no larger than the newcomers
//! is listed in the bucket of its centre alone, and a test reads the few buckets that such a sphere could
//! reach it from. A larger one is also listed wherever its excess reaches, so it slows no test far from it.

use glam::Vec3;
use smallvec::SmallVec;

use super::layout::Block;
use crate::base::checksum::impl_hash;
use crate::space::real::length;

/// Spheres overlap when their centres are nearer than this share of their radii's sum. It is just under 1
/// so that rounding does not part targets that were meant to touch on a grid.
const TOUCHING: f32 = 0.9999;
const BUCKETS_PER_SPHERE: f64 = 2.0;
const LISTINGS_PER_SPHERE: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

impl_hash!(Sphere { floats: centre, radius });

impl Sphere {
    fn overlaps(self, other: Self) -> bool {
        length((self.centre - other.centre).to_array()) < (self.radius + other.radius) * TOUCHING
    }
}

pub(super) struct Room {
    buckets: Buckets,
    /// For each bucket. The spheres lie in it, since waiting for memory is most of what a test costs.
    listings: Vec<SmallVec<[Sphere; 3]>>,
}

impl Room {
    /// For adding up to `newcomers` spheres, of up to `largest` radius, between two corners.
    pub fn new(corners: [Vec3; 2], spheres: Vec<Sphere>, newcomers: usize, largest: f32) -> Self {
        let count = (spheres.len() + newcomers).max(1);
        let finest = (corners[1] - corners[0]).max_element() / count as f32;
        let mut buckets = Buckets::new(corners, finest.max(4.0 * largest).max(f32::MIN_POSITIVE), largest);
        let is_too_fine = |buckets: &Buckets| {
            let listings = spheres.iter().map(|&sphere| u64::from(buckets.listing(sphere).count()));
            buckets.all.high.into_iter().map(f64::from).product::<f64>() > BUCKETS_PER_SPHERE * count as f64
                || listings.sum::<u64>() > LISTINGS_PER_SPHERE * count as u64
        };
        while is_too_fine(&buckets) {
            buckets = Buckets::new(corners, buckets.side * 1.25, largest);
        }
        let listings = vec![SmallVec::new(); buckets.all.count() as usize];
        let mut room = Self { buckets, listings };
        spheres.into_iter().for_each(|sphere| room.add(sphere));
        room
    }

    pub fn add(&mut self, sphere: Sphere) {
        for cell in self.buckets.listing(sphere).cells() {
            self.listings[self.buckets.all.index(cell) as usize].push(sphere);
        }
    }

    pub fn fits(&self, sphere: Sphere) -> bool {
        let mut near = self.buckets.around(sphere.centre, sphere.radius + self.buckets.margin).cells();
        near.all(|cell| {
            self.listings[self.buckets.all.index(cell) as usize].iter().all(|&other| !sphere.overlaps(other))
        })
    }
}

struct Buckets {
    corners: [Vec3; 2],
    side: f32,
    all: Block,
    /// The largest radius of a newcomer.
    margin: f32,
}

impl Buckets {
    fn new(corners: [Vec3; 2], side: f32, margin: f32) -> Self {
        let size = ((corners[1] - corners[0]) / side).to_array().map(|sides| (sides as u32).max(1));
        Self { corners, side, all: Block::of_size(size), margin }
    }

    /// The nearest bucket, for a point outside.
    fn cell(&self, point: Vec3) -> [u32; 3] {
        let sides = (point - self.corners[0]) / self.side;
        std::array::from_fn(|axis| (sides[axis] as u32).min(self.all.high[axis] - 1))
    }

    fn around(&self, centre: Vec3, reach: f32) -> Block {
        Block { low: self.cell(centre - reach), high: self.cell(centre + reach).map(|last| last + 1) }
    }

    /// Where a sphere is listed: nowhere, if no newcomer could touch it.
    fn listing(&self, Sphere { centre, radius }: Sphere) -> Block {
        let reach = radius + self.margin;
        if (centre - reach).cmpgt(self.corners[1]).any() || (centre + reach).cmplt(self.corners[0]).any() {
            return Block::of_size([0; 3]);
        }
        self.around(centre, (radius - self.margin).max(0.0))
    }
}
