//! Finds the sites of new targets.
//!
//! Areas are drawn at random and tested one by one, so a beat costs in proportion to the targets until free
//! areas are scarce. The smallest targets go first: an area that fails for one would fail for the rest, and is
//! dropped. So `no_room` is reported only when no area is left, after at most two tests of each.

use glam::Vec3;
use hecs::Entity;

use super::choice::{AreaChooser, Candidates};
use super::table::TargetTable;
use crate::director::areas::cell_box::CellBox;
use crate::director::areas::layout::Layout;
use crate::director::areas::overlap::{Occupancy, Sphere};
use crate::director::areas::ring::RingBand;
use crate::director::areas::sampler::{AreaSet, CellSampler};
use crate::director::areas::screen::is_just_off_screen;
use crate::director::beat::{Beat, SpawnSite};
use crate::director::data::DirectorData;
use crate::director::random::Random;
use crate::director::settings::root::DirectorSettings;
use crate::space::{Body, SightEnd, length};
use crate::world::{Between, Eyes, View, is_blocked};

/// Up to `count` sites that overlap no target and no other site.
pub(crate) fn find_sites(
    data: &mut DirectorData,
    view: &View<'_>,
    count: u32,
    beat: &Beat<'_>,
) -> Vec<SpawnSite> {
    if count == 0 {
        return Vec::new();
    }
    let (layout, difficulty) = (data.layout(), data.difficulty());
    let present = data.present();
    let DirectorData { settings, targets, random, table, last_spawned, .. } = data;
    let filter = SiteFilter::new(settings, view, beat);
    let players = filter.players.iter().map(|(_, eyes)| eyes.centre);
    let band = settings.extras.ring.map(|ring| RingBand { ring, layout, players: players.collect() });
    let mut boxes = layout.spread_over(present);
    // The capacity is no fewer than the areas in `boxes`.
    let (bounds, capacity, tested) = match &band {
        None => (present, present.count(), AreaSet::dense(layout.all().count())),
        Some(band) => {
            boxes = band.cover(&boxes);
            let hull = boxes.iter().copied().reduce(CellBox::hull).unwrap_or(present);
            (hull, boxes.iter().map(|areas| areas.count()).sum(), AreaSet::Sparse(Default::default()))
        }
    };
    let radius = |_| settings.difficulty.scaled(settings.target.radius.draw(difficulty, random), difficulty);
    let mut radii: Vec<f32> = (0..count.min(capacity)).map(radius).collect();
    radii.sort_unstable_by(f32::total_cmp);
    let Some(&largest) = radii.last() else { return Vec::new() };

    let chooser = AreaChooser::new(settings, &layout, table.as_ref());
    let regions =
        chooser.regions().into_iter().flat_map(|all| (0..all.count()).map(move |one| all.areas_in(one)));
    let sampler_in = |region| CellSampler::new(boxes.iter().map(|cells| cells.intersection(region)));
    let mut free = FreeAreas {
        layout,
        targets,
        occupied: Occupancy::new(layout.corners(bounds), targets.spheres(), radii.len(), largest),
        band,
        filter,
        by_region: regions.map(sampler_in).collect(),
        anywhere: sampler_in(present),
        tested,
        radius: 0.0,
    };
    let mut follows = data.last_activated;
    let next_site = |radius| {
        free.radius = radius;
        let site = chooser.choose(&mut free, *last_spawned, follows, random)?;
        free.occupied.add(Sphere { centre: site.position, radius });
        (*last_spawned, follows) = (Some(site.area), Some(site.area));
        Some(site)
    };
    radii.into_iter().map_while(next_site).collect()
}

/// The areas that would take a target of `radius`.
struct FreeAreas<'a, Old> {
    layout: Layout,
    targets: &'a TargetTable,
    occupied: Occupancy<Old>,
    band: Option<RingBand>,
    filter: SiteFilter<'a>,
    anywhere: CellSampler,
    by_region: Vec<CellSampler>,
    /// The areas that have been tested in this beat, and so were either taken or refused.
    tested: AreaSet,
    radius: f32,
}

impl<Old: Iterator<Item = Sphere> + Clone> FreeAreas<'_, Old> {
    fn site(&mut self, area: u32, position: Vec3) -> Option<SpawnSite> {
        let site = SpawnSite { area, position, radius: self.radius };
        (self.band.as_ref().is_none_or(|band| band.contains(position))
            && self.occupied.test(Sphere { centre: position, radius: self.radius })
            && self.filter.allows(&site))
        .then_some(site)
    }

    fn take(&mut self, area: u32) -> Option<SpawnSite> {
        let is_open = self.tested.insert(area) && self.targets.is_free(area);
        is_open.then(|| self.site(area, self.layout.anchor(area)))?
    }
}

impl<Old: Iterator<Item = Sphere> + Clone> Candidates for FreeAreas<'_, Old> {
    type Item = SpawnSite;

    fn take_centre(&mut self) -> Option<SpawnSite> {
        self.take(self.layout.central_area())
    }

    fn may_have(&self, region: u32) -> bool {
        !self.by_region[region as usize].is_empty()
    }

    fn take_any(&mut self, region: Option<u32>, random: &mut Random) -> Option<SpawnSite> {
        loop {
            let sampler = region.map_or(&mut self.anywhere, |region| &mut self.by_region[region as usize]);
            let area = self.layout.all().index(sampler.draw(random)?);
            if let Some(site) = self.take(area) {
                let scattered = self.layout.scatter(area, random).and_then(|point| self.site(area, point));
                return scattered.or(Some(site));
            }
        }
    }
}

struct SiteFilter<'a> {
    settings: &'a DirectorSettings,
    view: &'a View<'a>,
    beat: &'a Beat<'a>,
    players: Vec<(Entity, SightEnd)>,
}

impl<'a> SiteFilter<'a> {
    fn new(settings: &'a DirectorSettings, view: &'a View<'a>, beat: &'a Beat<'a>) -> Self {
        let eyes_of = |&player: &Entity| {
            let centre = view.pose(player)?.position;
            let point = centre + view.get::<Eyes>(player).map_or(Vec3::ZERO, |eyes| eyes.0);
            centre.is_finite().then_some((player, SightEnd { point, centre, body: view.solid(player) }))
        };
        Self { settings, view, beat, players: beat.players.iter().filter_map(eyes_of).collect() }
    }

    fn allows(&self, site: &SpawnSite) -> bool {
        let Self { settings, view, beat, ref players } = *self;
        let (rules, margin, centre) = (&settings.spawning, settings.extras.off_screen_margin, site.position);
        let sphere = Sphere { centre, radius: site.radius };
        let grid = view.setup.grid.as_ref().filter(|_| rules.avoid_blocked_ground);
        let is_near = |(_, eyes): &(Entity, SightEnd)| {
            length((centre - eyes.centre).to_array()) < rules.min_player_distance
        };
        let sees = |(player, eyes): &(Entity, SightEnd)| {
            let spot = SightEnd { point: centre, centre, body: Body::round(site.radius).into() };
            !is_blocked(view, [eyes, &spot], 0, || Between { view, source: Some(*player), target: None })
        };
        let is_ruled_out = grid.is_some_and(|grid| grid.obstructs(view.setup.up, centre, site.radius))
            || players.iter().any(is_near)
            || margin.is_some_and(|margin| !is_just_off_screen(beat.cameras, margin, sphere))
            || (rules.hidden_from_players && players.iter().any(sees));
        !is_ruled_out && beat.area_test.as_ref().is_none_or(|test| test(site, view))
    }
}
