//! Where each unit of an army starts.
//!
//! A formation is an endless list of sites, the nearest to its anchor first. The army takes the first that lie
//! on open ground, so it wraps round obstacles and keeps its front at any size. Where it finds too few, as among
//! corridors, the rest take the nearest open ground. Only an army that fills the map shares sites.

use std::collections::HashSet;
use std::f32::consts::TAU;

use swarmlock::glam::Vec2;

use super::layout::Layout;
use crate::random::{Random, Stream};
use crate::scenario::{Army, Formation, Scenario};
use crate::terrain::Terrain;

/// A formation looks at this many sites for each unit before it gives up its shape.
const SITES_PER_UNIT: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Station {
    pub place: Vec2,
    pub facing: Vec2,
}

/// The stations of each army but the director's.
pub(crate) fn deploy(scenario: &Scenario, layout: &Layout) -> Vec<Vec<Station>> {
    let (armies, up) = (scenario.mustered(), scenario.up);
    let authored = |army: &Army| {
        let [place, facing] = [army.traits.position, army.traits.facing]
            .map(|point| point.map(|point| up.ground(point.in_world(up))).unwrap_or_default());
        Station { place, facing: facing.normalize_or(Vec2::X) }
    };
    let Layout { regions, arena, turn, .. } = layout;
    let mut random = Random::new(scenario.seed, Stream::Formations);
    let stations = armies.iter().map(|army| {
        let Station { place, facing } = authored(army);
        let anchor = Station { place: layout.moved(place), facing: facing * turn };
        let home =
            regions.as_ref().filter(|_| arena.is_none()).and_then(|regions| regions.region_at(anchor.place));
        let is_open = |point: Vec2| {
            regions.as_ref().is_none_or(|regions| regions.admits(point, |region| Some(region) == home))
        };
        let mut sites = open_sites(army, anchor, is_open);
        let cramped = regions.as_ref().filter(|_| sites.len() < army.count);
        if let Some(regions) = cramped {
            let own = home.into_iter().flat_map(|home| regions.cells_of(home));
            add_nearest(&mut sites, army, anchor, regions.terrain(), own);
            add_nearest(&mut sites, army, anchor, regions.terrain(), regions.mainland());
        }
        // Those who share a site spread over all of its room.
        let spread = army.spacing() * if sites.len() < army.count { 1.0 } else { 0.5 };
        let shaken = |site: &Station| {
            let shake = random.point() - 0.5;
            let place = site.place + shake * spread;
            // Others may have this site too, so it is no place to fall back on.
            let in_cell = || cramped.and_then(|regions| within_cell(regions.terrain(), site.place, shake));
            Station { place: if is_open(place) { place } else { in_cell().unwrap_or(site.place) }, ..*site }
        };
        sites.iter().cycle().take(army.count).map(shaken).collect()
    });
    stations.collect()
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

/// Adds sites at about the army's spacing, on those of `cells` that have none yet, until there are enough or none is left.
fn add_nearest(
    sites: &mut Vec<Station>,
    army: &Army,
    anchor: Station,
    terrain: &Terrain,
    cells: impl Iterator<Item = Vec2>,
) {
    let (cell_size, origin) = (terrain.cell_size(), terrain.origin());
    let square_of = |place: Vec2| ((place - origin) / cell_size.max(army.spacing())).as_ivec2();
    let mut taken: HashSet<_> = sites.iter().map(|site| square_of(site.place)).collect();
    let mut cells: Vec<_> = cells.collect();
    cells.sort_by(|a, b| a.distance_squared(anchor.place).total_cmp(&b.distance_squared(anchor.place)));

    let per_side = ((cell_size / army.spacing()) as u32).max(1);
    let offsets = (0..per_side).map(|step| ((step as f32 + 0.5) / per_side as f32 - 0.5) * cell_size);
    let offsets = offsets.clone().flat_map(|y| offsets.clone().map(move |x| Vec2::new(x, y)));
    let free = cells.into_iter().filter(|centre| taken.insert(square_of(*centre)));
    let places = free.flat_map(|centre| offsets.clone().map(move |offset| centre + offset));
    let missing = army.count - sites.len();
    sites.extend(places.take(missing).map(|place| Station { place, ..anchor }));
}

/// A point of the cell under `place`, clear of its edges, for a `shake` from -0.5 to 0.5.
fn within_cell(terrain: &Terrain, place: Vec2, shake: Vec2) -> Option<Vec2> {
    Some(terrain.centre_of(terrain.index_at(place)?) + shake * 0.9 * terrain.cell_size())
}
