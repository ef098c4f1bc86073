//! Who stands where.

use std::f32::consts::PI;

use super::RADIUS;
use super::pen::Pen;

/// Enemies in range.
const SKIRMISH: f32 = 8.0;
const MELEE: f32 = 64.0;
const BLOB: f32 = 1000.0;

const DEFENDERS: usize = 200;

pub(super) const BAND_DEPTH: f32 = 56.0;
pub(super) const BAND_GAP: f32 = 4.0;

/// The layout of a crowd. But for a point and a siege, its ground grows with the number of units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Two teams mixed evenly, with about 8 enemies in range.
    Skirmish,
    /// The same with about 64.
    Melee,
    /// The same with about 1,000.
    Blob,
    /// Two bands, 56 deep and 4 apart. 100,000 units make them 1,790 long.
    Front,
    /// 99 to 1, mixed, with one unit to 2 square metres.
    Horde,
    /// A melee, and one unit at 1e9.
    Stray,
    /// Twenty blobs, 100,000 apart.
    Clusters,
    /// Everyone on one point.
    Point,
    /// Everyone on one line. 100,000 units make it 1,600 long.
    Line,
    /// A blob of allies, with the enemy's 10,000 away.
    Idle,
    /// A melee of 64 teams.
    ManyTeams,
    /// A melee without teams, all against all.
    NoTeams,
    /// A melee with radii of 2 and 200.
    MixedRadii,
    /// A melee with a radius that spans the map.
    MapWideRadius,
    /// A melee of 200 profiles, interleaved, with radii from 15 to 25.
    ManyProfiles,
    /// A melee over 30 archetypes, in which 1% are despawned and respawned at each tick.
    Churn,
    /// 200 defenders on a square of 60, and all the rest around and among them on one of 100.
    Siege,
}

impl Shape {
    /// The everyday shapes, on which peers are compared.
    pub const COMMON: [Self; 5] = [Self::Skirmish, Self::Melee, Self::Blob, Self::Front, Self::Horde];

    /// Shapes that defeat a simple index.
    pub const HARD: [Self; 11] = [
        Self::Stray,
        Self::Clusters,
        Self::Point,
        Self::Line,
        Self::Idle,
        Self::ManyTeams,
        Self::NoTeams,
        Self::MixedRadii,
        Self::MapWideRadius,
        Self::ManyProfiles,
        Self::Churn,
    ];

    /// As it is printed in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Skirmish => "skirmish",
            Self::Melee => "melee",
            Self::Blob => "blob",
            Self::Front => "front",
            Self::Horde => "horde",
            Self::Stray => "stray",
            Self::Clusters => "clusters",
            Self::Point => "point",
            Self::Line => "line",
            Self::Idle => "idle",
            Self::ManyTeams => "many_teams",
            Self::NoTeams => "no_teams",
            Self::MixedRadii => "mixed_radii",
            Self::MapWideRadius => "map_wide_radius",
            Self::ManyProfiles => "many_profiles",
            Self::Churn => "churn",
            Self::Siege => "siege",
        }
    }

    /// The team and the pen of one unit of a crowd.
    pub(super) fn place(self, number: usize, units: usize) -> (Option<u8>, Pen) {
        let count = units as f32;
        let team = match self {
            Self::Horde => Some(u8::from(number % 100 == 99)),
            Self::ManyTeams => Some((number % 64) as u8),
            Self::NoTeams => None,
            Self::Siege => Some(u8::from(number < DEFENDERS)),
            _ => Some((number % 2) as u8),
        };
        let half = (number % 2) as f32;
        let square = |low: [f32; 2], side: f32| Pen::new(low, [side; 2]);
        let pen = match self {
            Self::Skirmish => square([0.0; 2], side_for(SKIRMISH, count)),
            Self::Blob => square([0.0; 2], side_for(BLOB, count)),
            Self::Front => Pen::new([0.0, (BAND_DEPTH + BAND_GAP) * half], [band_length(units), BAND_DEPTH]),
            Self::Horde => square([0.0; 2], (2.0 * count).sqrt()),
            Self::Stray if number == 0 => square([1e9; 2], 0.0),
            Self::Clusters => {
                let cluster = number / 2 % 20;
                square([cluster % 5, cluster / 5].map(|step| step as f32 * 1e5), side_for(BLOB, count / 20.0))
            }
            Self::Point => square([100.0; 2], 0.0),
            Self::Line => Pen::new([0.0; 2], [0.016 * count, 0.0]),
            Self::Idle => square([1e4 * half, 0.0], side_for(BLOB, count / 2.0)),
            Self::Siege if number < DEFENDERS => square([20.0; 2], 60.0),
            Self::Siege => square([0.0; 2], 100.0),
            _ => square([0.0; 2], side_for(MELEE, count)),
        };
        (team, pen)
    }

    /// One for each profile.
    pub(super) fn radii(self, units: usize) -> Vec<f32> {
        match self {
            Self::MixedRadii => vec![2.0, 200.0],
            Self::MapWideRadius => vec![RADIUS.max(1.5 * side_for(MELEE, units as f32))],
            Self::ManyProfiles => (0..200).map(|step| 15.0 + step as f32 / 20.0).collect(),
            _ => vec![RADIUS],
        }
    }
}

pub(super) fn band_length(units: usize) -> f32 {
    0.0179 * units as f32
}

/// The side of the square in which two even teams have so many enemies in range.
fn side_for(enemies: f32, units: f32) -> f32 {
    (units / 2.0 * PI * RADIUS * RADIUS / enemies).sqrt()
}
