//! Whether a new target would overlap another.
//!
//! The first few tests of a beat read every sphere, which costs far less than sorting them. For more tests,
//! the volume is cut into buckets, about as many as there are targets. A sphere no larger than the largest new
//! target is listed only in the bucket of its centre, and a test reads the buckets within that radius of its own
//! sphere. A larger sphere is listed in every bucket within its excess radius, so it slows no distant test.

use glam::{UVec3, Vec3};
use smallvec::SmallVec;

use super::cell_box::CellBox;
use crate::base::impl_hash;
use crate::space::length;

/// Spheres overlap when their centres are nearer than this share of their radii's sum. It is just under 1
/// so that rounding does not part targets that were meant to touch on a grid.
const TOUCHING: f32 = 0.9999;
const BUCKETS_PER_SPHERE: f64 = 2.0;
const LISTINGS_PER_SPHERE: u64 = 8;
/// Making the grid costs about as much as reading every sphere this many times.
const MOST_SCANS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

impl_hash!(Sphere { floats: centre, radius });

impl Sphere {
    fn overlaps(self, other: Self) -> bool {
        length((self.centre - other.centre).to_array()) < (self.radius + other.radius) * TOUCHING
    }
}

/// The `old` spheres, and those that a beat adds.
pub(crate) struct Occupancy<Old> {
    old: Old,
    /// Until there is a grid.
    added: Vec<Sphere>,
    scans: usize,
    grid: Option<OverlapGrid>,
    corners: [Vec3; 2],
    additions: usize,
    largest: f32,
}

impl<Old: Iterator<Item = Sphere> + Clone> Occupancy<Old> {
    pub fn new(corners: [Vec3; 2], old: Old, additions: usize, largest: f32) -> Self {
        let scans = if additions > MOST_SCANS { MOST_SCANS } else { 0 };
        Self { old, added: Vec::new(), scans, grid: None, corners, additions, largest }
    }

    pub fn add(&mut self, sphere: Sphere) {
        match &mut self.grid {
            Some(grid) => grid.add(sphere),
            None => self.added.push(sphere),
        }
    }

    /// Whether a sphere overlaps no other. It makes the grid once that is worth its cost.
    pub fn test(&mut self, sphere: Sphere) -> bool {
        let all = || self.old.clone().chain(self.added.iter().copied());
        if self.scans < MOST_SCANS {
            self.scans += 1;
            return all().all(|other| !sphere.overlaps(other));
        }
        let new_grid = || OverlapGrid::new(self.corners, all().collect(), self.additions, self.largest);
        self.grid.get_or_insert_with(new_grid).fits(sphere)
    }
}

struct OverlapGrid {
    buckets: Buckets,
    /// For each bucket. Inline, since a test is bound by cache misses.
    listings: Vec<SmallVec<[Sphere; 3]>>,
}

impl OverlapGrid {
    fn new(corners: [Vec3; 2], spheres: Vec<Sphere>, additions: usize, largest: f32) -> Self {
        let count = (spheres.len() + additions).max(1);
        let finest = (corners[1] - corners[0]).max_element() / count as f32;
        let mut buckets = Buckets::new(corners, finest.max(4.0 * largest).max(f32::MIN_POSITIVE), largest);
        let is_too_fine = |buckets: &Buckets| {
            let listings = spheres.iter().map(|&sphere| u64::from(buckets.listing(sphere).count()));
            buckets.all.high.as_dvec3().element_product() > BUCKETS_PER_SPHERE * count as f64
                || listings.sum::<u64>() > LISTINGS_PER_SPHERE * count as u64
        };
        while is_too_fine(&buckets) {
            buckets = Buckets::new(corners, buckets.side * 1.25, largest);
        }
        let listings = vec![SmallVec::new(); buckets.all.count() as usize];
        let mut grid = Self { buckets, listings };
        spheres.into_iter().for_each(|sphere| grid.add(sphere));
        grid
    }

    fn add(&mut self, sphere: Sphere) {
        for cell in self.buckets.listing(sphere).cells() {
            self.listings[self.buckets.all.index(cell) as usize].push(sphere);
        }
    }

    fn fits(&self, sphere: Sphere) -> bool {
        let mut near = self.buckets.around(sphere.centre, sphere.radius + self.buckets.margin).cells();
        near.all(|cell| {
            self.listings[self.buckets.all.index(cell) as usize].iter().all(|&other| !sphere.overlaps(other))
        })
    }
}

struct Buckets {
    corners: [Vec3; 2],
    side: f32,
    all: CellBox,
    /// The largest radius of a new sphere.
    margin: f32,
}

impl Buckets {
    fn new(corners: [Vec3; 2], side: f32, margin: f32) -> Self {
        let size = ((corners[1] - corners[0]) / side).as_uvec3().max(UVec3::ONE);
        Self { corners, side, all: CellBox::of_size(size), margin }
    }

    fn around(&self, centre: Vec3, reach: f32) -> CellBox {
        self.all.around(self.corners[0], Vec3::splat(self.side), centre, reach)
    }

    /// Where a sphere is listed: nowhere, if no new sphere could touch it.
    fn listing(&self, Sphere { centre, radius }: Sphere) -> CellBox {
        let reach = radius + self.margin;
        if (centre - reach).cmpgt(self.corners[1]).any() || (centre + reach).cmplt(self.corners[0]).any() {
            return CellBox::of_size(UVec3::ZERO);
        }
        self.around(centre, (radius - self.margin).max(0.0))
    }
}

#[cfg(test)]
#[path = "overlap_tests.rs"]
mod tests;
