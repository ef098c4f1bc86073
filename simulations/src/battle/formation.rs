//! Where each unit of an army starts.
//!
//! A formation is an endless list of sites, the nearest to its anchor first. The army takes the first that lie
//! on open ground, so it wraps round obstacles and keeps its front at any size.

use std::f32::consts::TAU;

use swarmlock::glam::Vec2;

use crate::random::{Random, Stream};
use crate::scenario::{Army, Formation, Scenario};
use crate::terrain::Regions;

/// A formation looks at this many sites for each unit before it packs its ranks instead.
const SITES_PER_UNIT: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Station {
    pub place: Vec2,
    pub facing: Vec2,
}

/// The stations of each army but the director's.
pub(crate) fn deploy(scenario: &Scenario) -> Vec<Vec<Station>> {
    let armies = scenario.mustered();
    if armies.is_empty() {
        return Vec::new();
    }
    let up = scenario.up;
    let authored = |army: &Army| {
        let [place, facing] = [army.traits.position, army.traits.facing]
            .map(|point| point.map(|point| up.ground(point.in_world(up))).unwrap_or_default());
        Station { place, facing: facing.normalize_or(Vec2::X) }
    };
    let middle = middle_of(armies.iter().map(|army| authored(army).place));
    let regions = scenario.map.as_ref().and_then(|map| Regions::of(&map.terrain));
    let arena = regions.as_ref().filter(|_| scenario.overrides.map.is_some()).map(Regions::arena);
    let turn = if scenario.overrides.swap_sides { -1.0 } else { 1.0 };
    let mut random = Random::new(scenario.seed, Stream::Formations);
    let stations = armies.iter().map(|army| {
        let Station { place, facing } = authored(army);
        let anchor =
            Station { place: arena.unwrap_or(middle) + (place - middle) * turn, facing: facing * turn };
        let home =
            regions.as_ref().filter(|_| arena.is_none()).and_then(|regions| regions.region_at(anchor.place));
        let is_open = |point: Vec2| {
            regions.as_ref().is_none_or(|regions| {
                regions
                    .region_at(point)
                    .is_some_and(|region| region == regions.largest() || Some(region) == home)
            })
        };
        let mut sites = open_sites(army, anchor, is_open);
        if let Some(regions) = regions.as_ref().filter(|_| sites.is_empty()) {
            sites = nearest_mainland(regions, anchor, army.count);
        }
        // Those who share a site spread over all of its room.
        let spread = army.spacing() * if sites.len() < army.count { 1.0 } else { 0.5 };
        let shaken = |site: &Station| {
            let place = site.place + (random.point() - 0.5) * spread;
            Station { place: if is_open(place) { place } else { site.place }, ..*site }
        };
        sites.iter().cycle().take(army.count).map(shaken).collect()
    });
    stations.collect()
}

pub(crate) fn bounds_of(points: impl Iterator<Item = Vec2>) -> (Vec2, Vec2) {
    points.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)))
}

fn middle_of(points: impl Iterator<Item = Vec2>) -> Vec2 {
    let (low, high) = bounds_of(points);
    low.midpoint(high)
}

fn open_sites(army: &Army, anchor: Station, is_open: impl Fn(Vec2) -> bool) -> Vec<Station> {
    let sites: Box<dyn Iterator<Item = Station>> = match army.formation {
        Formation::Block => Box::new(block(army, anchor)),
        Formation::Ring => Box::new(ring(army, anchor)),
    };
    sites
        .take(army.count * SITES_PER_UNIT + 1000)
        .filter(|site| is_open(site.place))
        .take(army.count)
        .collect()
}

/// Grows by a file or by a rank, whichever keeps the block's shape.
fn block(army: &Army, anchor: Station) -> impl Iterator<Item = Station> {
    let (aspect, spacing) = (army.aspect.unwrap_or(4.0), army.spacing());
    let sizes = std::iter::successors(Some((0, 1)), move |&(files, ranks): &(i32, i32)| {
        Some(if (files as f32) < aspect * ranks as f32 { (files + 1, ranks) } else { (files, ranks + 1) })
    });
    let additions = sizes.clone().zip(sizes.skip(1)).flat_map(|((files, ranks), (next_files, _))| {
        let is_file = next_files > files;
        (0..if is_file { ranks } else { files })
            .map(move |at| if is_file { (files, at) } else { (at, ranks) })
    });
    additions.map(move |(file, rank)| {
        let across = if file % 2 == 0 { file / 2 } else { -(file + 1) / 2 };
        let offset = anchor.facing.perp() * across as f32 - anchor.facing * rank as f32;
        Station { place: anchor.place + offset * spacing, ..anchor }
    })
}

/// A hollow ring faces inward, and a full one outward.
fn ring(army: &Army, anchor: Station) -> impl Iterator<Item = Station> {
    let (inner, spacing, count) = (army.inner_radius.unwrap_or(0.0), army.spacing(), army.count);
    (0..).flat_map(move |circle: u32| {
        let radius = inner + circle as f32 * spacing;
        let sites = ((TAU * radius / spacing) as usize).clamp(1, count);
        (0..sites).map(move |site| {
            let (sin, cos) = libm::sincosf(TAU * site as f32 / sites as f32);
            let outward = anchor.facing * cos + anchor.facing.perp() * sin;
            Station {
                place: anchor.place + outward * radius,
                facing: if inner > 0.0 { -outward } else { outward },
            }
        })
    })
}

fn nearest_mainland(regions: &Regions<'_>, anchor: Station, count: usize) -> Vec<Station> {
    let mut places: Vec<_> = regions.mainland().collect();
    places.sort_by(|a, b| a.distance_squared(anchor.place).total_cmp(&b.distance_squared(anchor.place)));
    places.into_iter().take(count).map(|place| Station { place, ..anchor }).collect()
}
