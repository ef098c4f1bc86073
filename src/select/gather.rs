//! Copies components into rows, a run of one archetype at a time, and sets bad data aside.

use glam::Vec3;
use hecs::{Archetype, ArchetypeColumn, Component, EntityRef, World};

use super::report::Fault;
use super::snapshot::Run;
use crate::rules::relation::{Side, Team};
use crate::search::table::{Details, NONE, Row, Standing};
use crate::space::aim::AimPoints;
use crate::space::range::Body;
use crate::world::components::{
    ActorPosition, AttackerCap, Categories, Eyes, Health, Key, Pose, SeenBy, Shield, Tags, Targetable,
    Values, Velocity,
};
use crate::world::setup::Setup;

/// The components that go into a row.
struct Basics {
    id: u32,
    pose: Option<Pose>,
    health: Option<Health>,
    team: Option<Team>,
    key: Option<Key>,
    targetable: Option<Targetable>,
    radius: f32,
}

impl Basics {
    #[inline(always)]
    fn row(&self, details: u32) -> Row {
        let pose = self.pose.unwrap_or(Pose::at(Vec3::ZERO));
        let mut row = Row {
            position: pose.position,
            facing: pose.facing,
            radius: self.radius,
            key: self.key.map_or(self.id.into(), |key| key.0),
            id: self.id,
            details,
            side: Side::of(self.team),
            standing: if self.targetable == Some(Targetable(true)) {
                Standing::Target
            } else {
                Standing::Untargetable
            },
            ..Row::BLANK
        };
        self.health.inspect(|health| row.set_health(health.current, health.max));
        row
    }

    #[inline(always)]
    fn fault(&self, row: &Row) -> Option<Fault> {
        if self.pose.is_none() {
            Some(Fault::NoPose)
        } else if !row.has_sound_pose() {
            Some(Fault::Pose)
        } else if self.health.is_some_and(|health| !(health.current.is_finite() & health.max.is_finite())) {
            Some(Fault::Health)
        } else if self.team.is_some_and(|team| !team.is_valid()) {
            Some(Fault::Team)
        } else {
            (!row.has_sound_radius()).then_some(Fault::Component)
        }
    }
}

/// Declares the components that go into [`Details`], and the three ways to reach them.
macro_rules! extras {
    ($($field:ident: $type:ty,)+) => {
        struct Extras<'a> {
            body: Option<&'a Body>,
            $($field: Option<&'a $type>,)+
        }

        pub(super) fn has_details(archetype: &Archetype) -> bool {
            // A round body fits in its row.
            $(archetype.has::<$type>())||+ || column::<Body>(archetype).is_some_and(|all| all.iter().any(Body::is_box))
        }

        fn for_extras(archetype: &Archetype, run: &Run, mut visit: impl FnMut(usize, Extras<'_>)) {
            let (body, $($field,)+) = (column::<Body>(archetype), $(column::<$type>(archetype),)+);
            for (at, place) in run.places.clone().enumerate() {
                visit(at, Extras { body: body.as_ref().map(|all| &all[place]), $($field: $field.as_ref().map(|all| &all[place]),)+ });
            }
        }

        fn with_extras<T>(entity: EntityRef<'_>, visit: impl FnOnce(Extras<'_>) -> T) -> T {
            let (body, $($field,)+) = (entity.get::<&Body>(), $(entity.get::<&$type>(),)+);
            visit(Extras { body: body.as_deref(), $($field: $field.as_deref(),)+ })
        }
    };
}

extras! {
    seen_by: SeenBy,
    categories: Categories,
    tags: Tags,
    aims: AimPoints,
    eyes: Eyes,
    velocity: Velocity,
    actor: ActorPosition,
    values: Values,
    shield: Shield,
    attacker_cap: AttackerCap,
}

impl Extras<'_> {
    /// An actor's position may be broken: only the ranges that use it mind.
    #[inline(always)]
    fn is_valid(&self) -> bool {
        self.body.is_none_or(Body::is_valid)
            && self.aims.is_none_or(AimPoints::is_valid)
            && self.eyes.is_none_or(|eyes| eyes.0.is_finite())
            && self.velocity.is_none_or(|velocity| velocity.0.is_finite())
            && self.values.is_none_or(|values| values.0.iter().all(|value| value.is_finite()))
            && self.shield.is_none_or(|shield| (0.0..=f32::MAX).contains(&shield.0))
    }

    #[inline(always)]
    fn copy_to(&self, details: &mut Details) {
        details.seen_by = self.seen_by.map_or(u64::MAX, |seen_by| seen_by.0);
        details.categories.copy_from(self.categories.map(|categories| &categories.0));
        details.tags.copy_from(self.tags.map(|tags| &tags.0));
        details.aims.copy_from(self.aims);
        details.eye_offset = self.eyes.map_or(Vec3::ZERO, |eyes| eyes.0);
        details.half_size = self.body.map_or(Vec3::ZERO, |body| body.half_size);
        details.velocity = self.velocity.map_or(Vec3::ZERO, |velocity| velocity.0);
        details.actor = self.actor.map(|actor| actor.0);
        details.values = self.values.map_or([0.0; 4], |values| values.0);
        details.shield = self.shield.map_or(0.0, |shield| shield.0);
        details.attacker_cap = self.attacker_cap.map(|cap| cap.0);
    }
}

fn column<T: Component>(archetype: &Archetype) -> Option<ArchetypeColumn<'_, T>> {
    archetype.get::<&T>()
}

pub(super) fn read_rows(world: &World, setup: &Setup, run: &mut Run, rows: &mut [Row]) {
    /// Small enough for the copies to stay in the nearest cache.
    const BATCH: usize = 256;
    let archetype = run.archetype(world);
    let (teams, keys) = (column::<Team>(archetype), column::<Key>(archetype));
    let (targetables, bodies) = (column::<Targetable>(archetype), column::<Body>(archetype));
    let (mut poses, mut healths) = ([Pose::at(Vec3::ZERO); BATCH], [Health::full(1.0); BATCH]);
    run.faults.clear();
    for (batch, rows) in rows.chunks_mut(BATCH).enumerate() {
        let start = run.places.start + batch * BATCH;
        let has_pose = setup.adapters.pose.read_run(archetype, start..start + rows.len(), &mut poses);
        let has_health = setup.adapters.health.read_run(archetype, start..start + rows.len(), &mut healths);
        for (at, row) in rows.iter_mut().enumerate() {
            let (place, in_run) = (start + at, batch * BATCH + at);
            let basics = Basics {
                id: archetype.ids()[place],
                pose: has_pose.then_some(poses[at]),
                health: has_health.then_some(healths[at]),
                team: teams.as_ref().map(|all| all[place]),
                key: keys.as_ref().map(|all| all[place]),
                targetable: targetables.as_ref().map(|all| all[place]),
                radius: bodies.as_ref().map_or(0.0, |all| all[place].radius),
            };
            *row = basics.row(run.first_details.map_or(NONE, |first| (first + in_run) as u32));
            if let Some(fault) = basics.fault(row) {
                set_aside(row, (run.first_row + in_run) as u32, fault, &mut run.faults);
            }
        }
    }
    if run.first_details.is_some() {
        let mut faults = std::mem::take(&mut run.faults);
        for_extras(archetype, run, |at, extras| {
            if !extras.is_valid() && rows[at].standing != Standing::Broken {
                set_aside(&mut rows[at], (run.first_row + at) as u32, Fault::Component, &mut faults);
            }
        });
        run.faults = faults;
    }
}

#[cold]
fn set_aside(row: &mut Row, number: u32, fault: Fault, faults: &mut Vec<(u32, Fault)>) {
    row.set_aside();
    faults.push((number, fault));
}

pub(super) fn read_details(world: &World, run: &Run, details: &mut [Details]) {
    if !details.is_empty() {
        for_extras(run.archetype(world), run, |at, extras| extras.copy_to(&mut details[at]));
    }
}

/// One entity as it is now, whether or not it has a row.
pub(super) fn read_entity(entity: EntityRef<'_>, setup: &Setup) -> Result<(Row, Details), Fault> {
    let basics = Basics {
        id: entity.entity().id(),
        pose: setup.adapters.pose.read(entity),
        health: setup.adapters.health.read(entity),
        team: entity.get::<&Team>().as_deref().copied(),
        key: entity.get::<&Key>().as_deref().copied(),
        targetable: entity.get::<&Targetable>().as_deref().copied(),
        radius: entity.get::<&Body>().map_or(0.0, |body| body.radius),
    };
    with_extras(entity, |extras| {
        let mut details = Details::default();
        extras.copy_to(&mut details);
        let row = basics.row(NONE);
        let fault = basics.fault(&row).or((!extras.is_valid()).then_some(Fault::Component));
        fault.map_or(Ok((row, details)), Err)
    })
}
