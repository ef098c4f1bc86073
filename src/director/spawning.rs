//! Placing new targets.
//!
//! Areas are drawn at random and tested one by one, so a beat costs in proportion to the targets until room
//! runs short. Its targets are placed smallest first: an area that refuses one would refuse all the rest, and
//! is dropped. Thus "no room" is said only when it is true, after at most two tests of each area.

use glam::Vec3;
use hecs::{Entity, EntityBuilder, World};

use super::beat::{Beat, SpawnSite};
use super::choice::{Offer, Rules};
use super::dice::Dice;
use super::layout::Layout;
use super::pool::{AreaSet, Pool};
use super::response::IMMUNE;
use super::room::{Room, Sphere};
use super::roster::{Roster, Target};
use super::settings::Spawning;
use super::state::Books;
use crate::rules::gate::GateHost;
use crate::space::range::Body;
use crate::space::real::length;
use crate::space::sight_end::SightEnd;
use crate::world::components::{Eyes, Tags, Targetable, Velocity};
use crate::world::setup::{Between, Setup};
use crate::world::view::View;

impl Books {
    /// Spawns as many of `count` targets as there is room for.
    pub fn spawn(
        &mut self,
        world: &mut World,
        setup: &Setup,
        count: u32,
        beat: &mut Beat<'_>,
    ) -> Vec<Entity> {
        let sites = self.find_sites(&View::new(world, setup, beat.frame), count, beat);
        let first = self.roster.targets.len();
        self.roster.targets.reserve(sites.len());
        let mut builder = EntityBuilder::new();
        let spawned = sites.iter().map(|site| self.build(world, setup, site, beat, &mut builder)).collect();
        self.roster.index_from(first);
        spawned
    }

    fn find_sites(&mut self, view: &View<'_>, count: u32, beat: &Beat<'_>) -> Vec<SpawnSite> {
        let (layout, difficulty) = (self.layout(), self.difficulty());
        let present = self.present();
        let Self { settings, roster, dice, table, last_spawned, .. } = self;
        let mut radius =
            |_| settings.difficulty.scaled(settings.target.radius.draw(difficulty, dice), difficulty);
        let mut radii: Vec<f32> = (0..count.min(present.count())).map(&mut radius).collect();
        radii.sort_unstable_by(f32::total_cmp);
        let Some(&largest) = radii.last() else { return Vec::new() };

        let rules = Rules::new(settings, &layout, table.as_ref());
        let blocks = layout.spread_over(present);
        let regions =
            rules.regions().into_iter().flat_map(|all| (0..all.count()).map(move |one| all.areas_in(one)));
        let pool_in = |region| Pool::new(blocks.iter().map(|block| block.within(region)).collect());
        let mut free = FreeAreas {
            layout,
            roster,
            room: Room::new(layout.corners(present), roster.spheres(), radii.len(), largest),
            ground: Ground::new(&settings.spawning, view, beat),
            by_region: regions.map(pool_in).collect(),
            anywhere: pool_in(present),
            closed: AreaSet::new(layout.all().count()),
            radius: 0.0,
        };
        let mut follows = self.last_activated;
        let place = |radius| {
            free.radius = radius;
            let site = rules.choose(&mut free, *last_spawned, follows, dice)?;
            free.room.add(Sphere { centre: site.position, radius });
            (*last_spawned, follows) = (Some(site.area), Some(site.area));
            Some(site)
        };
        radii.into_iter().map_while(place).collect()
    }

    fn build(
        &mut self,
        world: &mut World,
        setup: &Setup,
        site: &SpawnSite,
        beat: &mut Beat<'_>,
        builder: &mut EntityBuilder,
    ) -> Entity {
        let SpawnSite { area, position, radius } = *site;
        let (difficulty, serial) = (self.difficulty(), self.roster.spawned);
        let (blueprint, dice) = (&self.settings.target, &mut self.dice);
        let health = blueprint.health.draw(difficulty, dice);
        let heading = blueprint.heading.direction(position, Vec3::ZERO, self.settings.volume.size, dice);
        let velocity = Velocity(heading * blueprint.speed.draw(difficulty, dice));

        setup.adapters.pose.add_to(builder, position);
        setup.adapters.health.add_to(builder, health);
        builder.add(Body::round(radius)).add(velocity).add(Targetable(blueprint.targetable));
        if let Some(team) = blueprint.team {
            builder.add(team);
        }
        if let Some(furnish) = &mut beat.furnish {
            furnish(site, builder);
        }
        if blueprint.immune {
            let mut tags = builder.get::<&Tags>().cloned().unwrap_or_default();
            tags.insert(IMMUNE);
            builder.add(tags);
        }
        let entity = world.spawn(builder.add(self.key(serial)).build());

        let (sphere, since) = (Sphere { centre: position, radius }, self.clock.now());
        let mut target = Target { entity, serial, area, sphere, health, heading, since, activity: None };
        if let Ok(entity) = world.entity(entity) {
            target.refresh(entity, setup);
        }
        self.roster.targets.push(target);
        self.roster.spawned += 1;
        entity
    }
}

/// The areas that would take a target of `radius`.
struct FreeAreas<'a> {
    layout: Layout,
    roster: &'a Roster,
    room: Room,
    ground: Ground<'a>,
    anywhere: Pool,
    by_region: Vec<Pool>,
    /// The areas that have been tested in this beat, and so were either taken or refused.
    closed: AreaSet,
    radius: f32,
}

impl FreeAreas<'_> {
    fn site(&self, area: u32, position: Vec3) -> Option<SpawnSite> {
        let site = SpawnSite { area, position, radius: self.radius };
        (self.room.fits(Sphere { centre: position, radius: self.radius }) && self.ground.allows(&site))
            .then_some(site)
    }

    fn take(&mut self, area: u32) -> Option<SpawnSite> {
        let is_open = self.closed.insert(area) && self.roster.is_free(area);
        is_open.then(|| self.site(area, self.layout.anchor(area)))?
    }
}

impl Offer for FreeAreas<'_> {
    type Pick = SpawnSite;

    fn take_centre(&mut self) -> Option<SpawnSite> {
        self.take(self.layout.central_area())
    }

    fn may_have(&self, region: u32) -> bool {
        !self.by_region[region as usize].is_empty()
    }

    fn take_any(&mut self, region: Option<u32>, dice: &mut Dice) -> Option<SpawnSite> {
        loop {
            let pool = region.map_or(&mut self.anywhere, |region| &mut self.by_region[region as usize]);
            let area = self.layout.all().index(pool.draw(dice)?);
            if let Some(site) = self.take(area) {
                return self
                    .layout
                    .scatter(area, dice)
                    .and_then(|point| self.site(area, point))
                    .or(Some(site));
            }
        }
    }
}

/// The rules that keep targets from places where there is room for them.
struct Ground<'a> {
    rules: &'a Spawning,
    view: &'a View<'a>,
    beat: &'a Beat<'a>,
    players: Vec<(Entity, SightEnd)>,
}

impl<'a> Ground<'a> {
    fn new(rules: &'a Spawning, view: &'a View<'a>, beat: &'a Beat<'a>) -> Self {
        let eyes_of = |&player: &Entity| {
            let centre = view.pose(player)?.position;
            let point = centre + view.get::<Eyes>(player).map_or(Vec3::ZERO, |eyes| eyes.0);
            let body = view.get::<Body>(player).map_or(Body::POINT, |body| *body);
            centre.is_finite().then_some((player, SightEnd { point, centre, body }))
        };
        Self { rules, view, beat, players: beat.players.iter().filter_map(eyes_of).collect() }
    }

    fn allows(&self, site: &SpawnSite) -> bool {
        let Self { rules, view, beat, ref players } = *self;
        let centre = site.position;
        let grid = view.setup.grid.as_ref().filter(|_| rules.avoid_blocked_ground);
        let is_near = |(_, eyes): &(Entity, SightEnd)| {
            length((centre - eyes.centre).to_array()) < rules.min_player_distance
        };
        let sees = |(player, eyes): &(Entity, SightEnd)| {
            let spot = SightEnd { point: centre, centre, body: Body::round(site.radius) };
            !Between { view, source: Some(*player), target: None }.is_blocked(eyes, &spot, 0)
        };
        let is_ruled_out = grid.is_some_and(|grid| grid.obstructs(view.setup.up, centre, site.radius))
            || players.iter().any(is_near)
            || (rules.hidden_from_players && players.iter().any(sees));
        !is_ruled_out && beat.area_test.as_ref().is_none_or(|test| test(site, view))
    }
}
