//! Whether a new target would overlap another.
//!
//! The volume is cut into buckets, about as many as there are targets. A sphere is listed in every bucket in
//! which a new target's centre could be too near it, so a test reads one short list.

use glam::Vec3;

use super::layout::Block;
use crate::base::checksum::impl_hash;
use crate::space::real::length;

/// Spheres overlap when their centres are nearer than this share of their radii's sum. It is just under 1
/// so that rounding does not part targets that were meant to touch on a grid.
const TOUCHING: f32 = 0.9999;
const BUCKETS_PER_SPHERE: f64 = 2.0;
const LISTINGS_PER_SPHERE: u64 = 27;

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
    spheres: Vec<Sphere>,
    /// For each bucket, its latest listing.
    heads: Vec<u32>,
    /// A sphere, and the listing before it in the same bucket.
    listings: Vec<(u32, u32)>,
}

impl Room {
    const NO_LISTING: u32 = u32::MAX;

    /// For adding up to `newcomers` spheres, of up to `largest` radius, between two corners.
    pub fn new(corners: [Vec3; 2], spheres: Vec<Sphere>, newcomers: usize, largest: f32) -> Self {
        let count = (spheres.len() + newcomers).max(1);
        let finest = (corners[1] - corners[0]).max_element() / count as f32;
        let mut buckets = Buckets::new(corners, finest.max(4.0 * largest).max(f32::MIN_POSITIVE), largest);
        let is_too_fine = |buckets: &Buckets| {
            let listings = spheres.iter().map(|&sphere| u64::from(buckets.near(sphere).count()));
            buckets.all.high.into_iter().map(f64::from).product::<f64>() > BUCKETS_PER_SPHERE * count as f64
                || listings.sum::<u64>() > LISTINGS_PER_SPHERE * count as u64
        };
        while is_too_fine(&buckets) {
            buckets = Buckets::new(corners, buckets.side * 1.25, largest);
        }
        let heads = vec![Self::NO_LISTING; buckets.all.count() as usize];
        let mut room = Self { buckets, spheres: Vec::with_capacity(count), heads, listings: Vec::new() };
        spheres.into_iter().for_each(|sphere| room.add(sphere));
        room
    }

    pub fn add(&mut self, sphere: Sphere) {
        for cell in self.buckets.near(sphere).cells() {
            let head = &mut self.heads[self.buckets.all.index(cell) as usize];
            self.listings.push((self.spheres.len() as u32, *head));
            *head = self.listings.len() as u32 - 1;
        }
        self.spheres.push(sphere);
    }

    pub fn fits(&self, sphere: Sphere) -> bool {
        let head = self.heads[self.buckets.all.index(self.buckets.cell(sphere.centre)) as usize];
        let listing = |at: u32| self.listings.get(at as usize);
        std::iter::successors(listing(head), |&&(_, before)| listing(before))
            .all(|&(other, _)| !sphere.overlaps(self.spheres[other as usize]))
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

    fn near(&self, sphere: Sphere) -> Block {
        let reach = sphere.radius + self.margin;
        let (low, high) = (sphere.centre - reach, sphere.centre + reach);
        if low.cmpgt(self.corners[1]).any() || high.cmplt(self.corners[0]).any() {
            return Block::of_size([0; 3]);
        }
        Block { low: self.cell(low), high: self.cell(high).map(|last| last + 1) }
    }
}
