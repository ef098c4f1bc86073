use glam::Vec3;
use hecs::Entity;

use crate::base::setters::setters;
use crate::rules::{ProfileId, Team, Viewpoint};
use crate::world::Frame;

/// Who asks, from where, and by which profile, in a one-off search.
///
/// It searches the crowd as the last update or refresh found it, less those despawned since. It finds nothing if
/// its profile is unknown or its data is bad, and it neither makes nor heeds claims, orders and stances.
/// [`Targeting::explain_query`](crate::Targeting::explain_query) says why it found nothing.
///
/// ```
/// # use swarmlock::{hecs::World, prelude::*};
/// # let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
/// let archer = targeting.add_profile("archer", Profile::within(20.0)).unwrap();
/// let orc = world.spawn((Pose::at_2d([8.0, 0.0]), Targetable::default()));
/// targeting.refresh(&world);
/// assert_eq!(targeting.best(&world, &TargetQuery::at_2d(archer, [0.0, 0.0])).unwrap().entity, orc);
/// ```
///
/// # Borrows
///
/// A call panics while the game [holds `&mut`](crate::topics::profiles#borrows) of a component that it reads.
/// A query from a point reads none. One from an entity or a slot reads that entity's transform, its `Selector` and its
/// other swarmlock components, but not its health.
///
/// Any query also reads what the game's own policies and occluder read, and
/// [what the snapshot lacks](crate::topics::profiles#what-the-snapshot-holds).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TargetQuery<'a> {
    pub(crate) source: QuerySource,
    pub(super) team: Option<Team>,
    pub(super) facing: Option<Vec3>,
    pub(super) radius: Option<f32>,
    pub(super) viewpoint: Option<Viewpoint>,
    pub(super) ignores_fog: bool,
    pub(crate) excluded: &'a [Entity],
    pub(crate) frame: Frame<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum QuerySource {
    Point(ProfileId, Vec3),
    Entity(ProfileId, Entity),
    Slot(Entity, usize),
}

impl<'a> TargetQuery<'a> {
    /// From a point, with no team and facing +x.
    pub fn at(profile: ProfileId, point: impl Into<[f32; 3]>) -> Self {
        Self::of(QuerySource::Point(profile, point.into().into()))
    }

    /// From a point in a 2D game.
    pub fn at_2d(profile: ProfileId, point: impl Into<[f32; 2]>) -> Self {
        let [x, y] = point.into();
        Self::at(profile, [x, y, 0.0])
    }

    /// From an entity as it is now, with its pose, team, body and eyes. It needs no selector, and is never found.
    pub fn by(profile: ProfileId, entity: Entity) -> Self {
        Self::of(QuerySource::Entity(profile, entity))
    }

    /// From a selector's slot as it is now, with its profile, mount, ranges and viewpoint.
    pub fn by_slot(entity: Entity, slot: usize) -> Self {
        Self::of(QuerySource::Slot(entity, slot))
    }

    fn of(source: QuerySource) -> Self {
        Self {
            source,
            team: None,
            facing: None,
            radius: None,
            viewpoint: None,
            ignores_fog: false,
            excluded: &[],
            frame: Frame::new(),
        }
    }

    setters! {
        /// Asks as a member of this team.
        team(team: Team);
        /// Also finds those that its team does not see, as a blast does. It keeps its team, and still heeds sight.
        ignoring_fog() => ignores_fog = true;
        /// Faces this way.
        facing(direction: impl Into<[f32; 3]>) => facing = Some(direction.into().into());
        /// Replaces the profile's radius.
        radius(radius: f32);
        /// Judges against this camera and stick.
        viewpoint(viewpoint: Viewpoint);
        /// Never finds these.
        excluding(excluded: &'a [Entity]) => excluded;
        /// Lends this frame's data to the game's own policies and occluder.
        frame(frame: Frame<'a>);
    }
}

/// A target that a [`TargetQuery`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Found {
    /// The target.
    pub entity: Entity,
    /// From 0 to 1.
    pub score: f32,
    /// By the profile's range rule.
    pub distance: f32,
    /// Its best aim point.
    pub aim_point: Vec3,
    /// Whether it is within the profile's weapon range, if there is one.
    pub can_hit: bool,
}
