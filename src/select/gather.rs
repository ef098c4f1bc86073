//! Copies components into rows, a run of one archetype at a time, and sets bad data aside.

use std::ops::Range;

use glam::Vec3;
use hecs::{Archetype, ArchetypeColumn, Component, EntityRef, World};
use wide::f32x4;

use super::prepare::Roster;
use super::report::Fault;
use super::selector::Selector;
use super::snapshot::{RowsById, Run};
use crate::rules::relation::{Side, Team};
use crate::search::table::{Details, Row, Standing, Sundries, is_finite_pose};
use crate::space::aim::AimPoints;
use crate::space::range::Body;
use crate::world::adapters::AdapterList;
use crate::world::components::{
    ActorPosition, AttackerCap, Categories, Eyes, Health, Key, Pose, SeenBy, Shield, Tags, Targetable,
    Values, Velocity,
};
use crate::world::setup::Setup;

/// The components that go into rows, for some entities of one archetype.
struct Basics<'a> {
    ids: &'a [u32],
    poses: Option<&'a [Pose]>,
    healths: Option<&'a [Health]>,
    teams: Option<&'a [Team]>,
    keys: Option<&'a [Key]>,
    targetables: Option<&'a [Targetable]>,
    bodies: Option<&'a [Body]>,
}

impl Basics<'_> {
    /// Fills the rows a column at a time, so that a missing column costs nothing. `sundries` may be empty.
    #[inline(always)]
    fn write(&self, rows: &mut [Row], sundries: &mut [Sundries], mut report: impl FnMut(usize, Fault)) {
        fn each<R, T>(rows: &mut [R], column: Option<&[T]>, mut write: impl FnMut(&mut R, &T)) {
            rows.iter_mut()
                .zip(column.unwrap_or_default())
                .for_each(|(row, component)| write(row, component));
        }
        // Times 0, only a finite number is not NaN, so one test at the end serves all.
        let mut unsound = f32x4::ZERO;
        let mut note = |numbers: f32x4| unsound |= numbers * f32x4::ZERO;
        if self.poses.is_none() {
            rows.fill(Row::BLANK);
        }
        let all_are_targets = self.targetables.is_some_and(|all| all_are(&all[..rows.len()], |on| on.0));
        let standing = if all_are_targets { Standing::Target } else { Standing::Untargetable };
        each(rows, self.poses, |row, &Pose { position, facing }| {
            *row = Row { position, facing, standing, ..Row::BLANK };
            note([position.x, position.y, position.z, facing.x].into());
            note([position.z, facing.x, facing.y, facing.z].into());
        });
        each(rows, self.targetables.filter(|_| !all_are_targets), |row, on| {
            row.standing = if on.0 { Standing::Target } else { Standing::Untargetable }
        });
        if let Some(healths) = self.healths {
            let ((fours, rest), (healths, other)) = (rows.as_chunks_mut::<4>(), healths.as_chunks::<4>());
            for (rows, healths) in fours.iter_mut().zip(healths) {
                let (current, max) = (healths.map(|health| health.current), healths.map(|health| health.max));
                Row::set_healths(rows, current, max);
                note(current.into());
                note(max.into());
            }
            for (row, health) in rest.iter_mut().zip(other) {
                row.set_health(health.current, health.max);
                note([health.current, health.max, 0.0, 0.0].into());
            }
        }
        each(rows, self.teams, |row, team| row.side = Side::of_valid(*team));
        let mut is_sound = self.poses.is_some() && !unsound.is_nan().any();
        if self.teams.is_some_and(|all| !all_are(&all[..rows.len()], |team| team.is_valid())) {
            each(rows, self.teams, |row, team| row.side = Side::of(Some(*team)));
            is_sound = false;
        }

        each(sundries, Some(self.ids), |own, id| *own = Sundries { key: (*id).into(), ..Sundries::BLANK });
        each(sundries, self.keys, |own, key| own.key = key.0);
        each(sundries, self.healths, |own, health| own.set_health(health.current, health.max));
        each(sundries, self.bodies, |own, body| {
            own.radius = body.radius;
            is_sound &= own.has_sound_radius();
        });
        for (at, row) in rows.iter_mut().enumerate().take_while(|_| !is_sound) {
            if let Some(fault) = self.fault(at, row, sundries.get(at)) {
                row.set_aside();
                report(at, fault);
            }
        }
    }

    #[cold]
    fn fault(&self, at: usize, row: &Row, sundries: Option<&Sundries>) -> Option<Fault> {
        let faults = [
            (self.poses.is_none(), Fault::NoPose),
            (!is_finite_pose(row.position, row.facing), Fault::Pose),
            (self.healths.is_some_and(|all| !is_finite_health(&all[at])), Fault::Health),
            (self.teams.is_some_and(|all| !all[at].is_valid()), Fault::Team),
            (sundries.is_some_and(|own| !own.has_sound_radius()), Fault::Component),
        ];
        faults.into_iter().find_map(|(applies, fault)| applies.then_some(fault))
    }
}

/// With no early exit, which lets the compiler test several at a time.
#[inline(always)]
fn all_are<T>(items: &[T], test: impl Fn(&T) -> bool) -> bool {
    items.iter().fold(true, |all, item| all & test(item))
}

#[inline(always)]
fn is_finite_health(health: &Health) -> bool {
    health.current.is_finite() && health.max.is_finite()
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

        fn for_extras(archetype: &Archetype, places: Range<usize>, mut visit: impl FnMut(usize, Extras<'_>)) {
            let (body, $($field,)+) = (column::<Body>(archetype), $(column::<$type>(archetype),)+);
            for (at, place) in places.enumerate() {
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

pub(super) fn has_sundries(archetype: &Archetype) -> bool {
    archetype.has::<Key>() || archetype.has::<Body>()
}

fn column<T: Component>(archetype: &Archetype) -> Option<ArchetypeColumn<'_, T>> {
    archetype.get::<&T>()
}

/// Rows that are gathered together: few enough to stay in the nearest cache.
const BATCH: usize = 256;

/// Where an archetype's poses or healths are read from.
enum Source<'a, T: Component> {
    Column(Option<ArchetypeColumn<'a, T>>),
    /// Copies of the game's own type.
    Adapted([T; BATCH]),
}

impl<'a, T: Component + Copy> Source<'a, T> {
    fn new<W: Copy>(adapters: &AdapterList<T, W>, archetype: &'a Archetype, blank: T) -> Self {
        if adapters.has_only::<T>() { Self::Column(column(archetype)) } else { Self::Adapted([blank; BATCH]) }
    }

    fn read<W: Copy>(
        &mut self,
        adapters: &AdapterList<T, W>,
        archetype: &Archetype,
        places: Range<usize>,
    ) -> Option<&[T]> {
        match self {
            Self::Column(column) => column.as_ref().map(|all| &all[places]),
            Self::Adapted(copies) => {
                adapters.read_run(archetype, places.clone(), copies).then(|| &copies[..places.len()])
            }
        }
    }
}

pub(super) fn read_rows(
    world: &World,
    setup: &Setup,
    roster: Option<Roster<'_>>,
    by_id: &RowsById,
    run: &mut Run,
    (rows, (held, sundries)): (&mut [Row], (&mut [u32], &mut [Sundries])),
) {
    let archetype = run.archetype(world);
    let (teams, keys) = (column::<Team>(archetype), column::<Key>(archetype));
    let (targetables, bodies) = (column::<Targetable>(archetype), column::<Body>(archetype));
    let mut poses = Source::new(&setup.adapters.pose, archetype, Pose::at(Vec3::ZERO));
    let mut healths = Source::new(&setup.adapters.health, archetype, Health::full(1.0));
    let selectors = column::<Selector>(archetype);
    run.faults.clear();
    run.locked.clear();
    for (batch, rows) in rows.chunks_mut(BATCH).enumerate() {
        let (start, within) = (run.places.start + batch * BATCH, batch * BATCH..batch * BATCH + rows.len());
        let sundries = sundries.get_mut(within.clone()).unwrap_or_default();
        let places = start..start + rows.len();
        let basics = Basics {
            ids: &archetype.ids()[start..],
            poses: poses.read(&setup.adapters.pose, archetype, places.clone()),
            healths: healths.read(&setup.adapters.health, archetype, places.clone()),
            teams: teams.as_ref().map(|all| &all[start..]),
            keys: keys.as_ref().map(|all| &all[start..]),
            targetables: targetables.as_ref().map(|all| &all[start..]),
            bodies: bodies.as_ref().map(|all| &all[start..]),
        };
        basics.write(rows, sundries, |at, fault| {
            run.faults.push(((run.first_row + batch * BATCH + at) as u32, fault))
        });
        if let (Some(roster), Some(selectors)) = (roster, &selectors) {
            let key = |at: usize| basics.keys.map_or(basics.ids[at].into(), |keys| keys[at].0);
            let first_row = run.first_row + within.start;
            if !roster.assign(&selectors[start..], rows, &mut held[within], by_id, key) {
                let locked =
                    (first_row as u32..).zip(&selectors[places]).filter(|(_, selector)| selector.has_lock());
                run.locked.extend(locked.map(|(row, _)| row));
            }
        }
    }
    if let Some(first_details) = run.first_details {
        for_extras(archetype, run.places.clone(), |at, extras| {
            sundries[at].details = (first_details + at) as u32;
            if !extras.is_valid() && rows[at].standing != Standing::Broken {
                rows[at].set_aside();
                run.faults.push(((run.first_row + at) as u32, Fault::Component));
            }
        });
    }
}

pub(super) fn read_details(world: &World, run: &Run, details: &mut [Details]) {
    if !details.is_empty() {
        for_extras(run.archetype(world), run.places.clone(), |at, extras| extras.copy_to(&mut details[at]));
    }
}

/// One entity as it is now, whether or not it has a row.
pub(super) fn read_entity(entity: EntityRef<'_>, setup: &Setup) -> Result<(Row, Sundries, Details), Fault> {
    fn copy<T: Component + Copy>(entity: EntityRef<'_>) -> Option<[T; 1]> {
        entity.get::<&T>().map(|component| [*component])
    }
    let (pose, health) = (setup.adapters.pose.read(entity), setup.adapters.health.read(entity));
    let (team, key, targetable, body) = (copy(entity), copy(entity), copy(entity), copy(entity));
    let basics = Basics {
        ids: &[entity.entity().id()],
        poses: pose.as_ref().map(std::slice::from_ref),
        healths: health.as_ref().map(std::slice::from_ref),
        teams: team.as_ref().map(|one| &one[..]),
        keys: key.as_ref().map(|one| &one[..]),
        targetables: targetable.as_ref().map(|one| &one[..]),
        bodies: body.as_ref().map(|one| &one[..]),
    };
    let (mut rows, mut sundries) = ([Row::BLANK], [Sundries::BLANK]);
    let (mut details, mut fault) = (Details::default(), None);
    basics.write(&mut rows, &mut sundries, |_, found| fault = Some(found));
    with_extras(entity, |extras| {
        extras.copy_to(&mut details);
        fault
            .or((!extras.is_valid()).then_some(Fault::Component))
            .map_or(Ok((rows[0], sundries[0], details)), Err)
    })
}
