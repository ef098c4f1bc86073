//! A player's input and lock.

pub(crate) mod messages;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3};
use bevy_reflect::prelude::*;
use swarmlock::Viewpoint;

use crate::axes::Axes;
#[cfg(feature = "camera")]
use crate::camera::Cameras;
use crate::convert::{to_bevy, to_hecs};
use crate::mirror::{Changes, LastCopied, Mirrored, add_copy_in_system};
use crate::targeting::Targeting;

/// A player's target, and whether it is locked. [`map`](swarmlock::TargetReport::map) it to network ids to send it.
pub type TargetReport<Id = Entity> = swarmlock::TargetReport<Id>;

/// Makes a [`Selector`](crate::Selector) judge by a camera and a stick, and lets one of its slots lock on.
///
/// Calls are acted on in order at the next tick, and [`PlayerChanged`](crate::PlayerChanged) says what came of them.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Mirrored, Lock)]
pub struct Player {
    /// An entity with a perspective or orthographic `Projection`. Without one, the camera is at the player's eyes.
    #[cfg(feature = "camera")]
    #[entities]
    pub camera: Option<Entity>,
    /// Whether searches start at the camera, and not at the character.
    #[cfg(feature = "camera")]
    pub starts_at_camera: bool,
    /// Where searches start, such as at a reticle, if not at the character.
    pub origin: Option<Vec3>,
    /// The stick that aims, from -1 to 1. Its y is away from the camera; with none, it is -Z in 3D and +Y in 2D.
    pub stick: Vec2,
    /// The stick that flicks the lock, with x to the right and y up.
    pub flick_stick: Vec2,
    slot: usize,
    #[reflect(ignore)]
    commands: Vec<LockCommand>,
    #[reflect(ignore)]
    last_copied: LastCopied<(Entity, usize)>,
}

#[derive(Clone, Copy, Debug)]
enum LockCommand {
    Press,
    Lock(Entity),
    LockPoint(Entity, usize),
    Release,
    Switch(Vec2),
    Receive(TargetReport),
}

/// Whom a [`Player`] has locked. It is written only when that changes.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
pub struct Lock(Option<Entity>);

impl Lock {
    /// The locked entity.
    pub fn get(&self) -> Option<Entity> {
        self.0
    }
}

/// Add this to a selector whose profile has an [`Engagement`](crate::Engagement), to learn whether it is in a fight.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[require(Mirrored)]
pub struct Engaged(bool);

impl Engaged {
    /// Whether a hostile is near, or was a moment ago.
    pub fn is_engaged(&self) -> bool {
        self.0
    }
}

impl Player {
    /// A player that locks with its first slot.
    pub fn new() -> Self {
        Self::default()
    }

    /// A player that locks with the slot of this number. Its other slots go on searching.
    pub fn on_slot(slot: usize) -> Self {
        Self { slot, ..Self::default() }
    }

    /// Sets its [`camera`](Self::camera).
    #[cfg(feature = "camera")]
    #[must_use]
    pub fn with_camera(self, camera: Entity) -> Self {
        Self { camera: Some(camera), ..self }
    }

    /// Presses the lock button: locks the best candidate, or releases the lock that is held.
    pub fn press_lock(&mut self) {
        self.commands.push(LockCommand::Press);
    }

    /// Takes a lock on this entity, or moves the lock to it, whatever the range and the policies.
    pub fn lock_on(&mut self, target: Entity) {
        self.commands.push(LockCommand::Lock(target));
    }

    /// As [`lock_on`](Self::lock_on), and keeps the slot on one of the target's [`AimPoints`](crate::AimPoints).
    pub fn lock_on_point(&mut self, target: Entity, index: usize) {
        self.commands.push(LockCommand::LockPoint(target, index));
    }

    /// Releases the lock, if one is held.
    pub fn release_lock(&mut self) {
        self.commands.push(LockCommand::Release);
    }

    /// Moves the lock in a direction on screen, as for a key or a mouse wheel.
    pub fn switch_lock(&mut self, direction: Vec2) {
        self.commands.push(LockCommand::Switch(direction));
    }

    /// On the authority: checks a client's [report](crate::ReportToSend), and follows it unless it is refused.
    pub fn receive_report(&mut self, report: TargetReport) {
        self.commands.push(LockCommand::Receive(report));
    }

    fn apply_to(&mut self, inner: &mut swarmlock::Player) {
        inner.set_flick_stick(self.flick_stick);
        for command in self.commands.drain(..) {
            match command {
                LockCommand::Press => inner.press_lock(),
                LockCommand::Lock(target) => inner.lock_on(to_hecs(target)),
                LockCommand::LockPoint(target, index) => inner.lock_on_point(to_hecs(target), index),
                LockCommand::Release => inner.release_lock(),
                LockCommand::Switch(direction) => inner.switch_lock(direction),
                LockCommand::Receive(report) => inner.receive_report(report.map(to_hecs)),
            }
        }
    }

    fn viewpoint(&self, axes: Axes, camera: Option<swarmlock::Camera>) -> Viewpoint {
        let viewpoint = match camera {
            Some(camera) => Viewpoint::new().camera(camera).stick(self.stick),
            None => Viewpoint::new().stick(axes.stick_without_camera(self.stick)),
        };
        #[cfg(feature = "camera")]
        let viewpoint = if self.starts_at_camera { viewpoint.origin_at_camera() } else { viewpoint };
        self.origin.map_or(viewpoint, |origin| viewpoint.origin(axes.without_layer(origin)))
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<(Player, Lock, Engaged)>();
    add_copy_in_system::<Player, _>(app, |mut changes: Changes<Player>| {
        changes.copy(|entity, player, column| {
            let is_same = player.last_copied.update((entity, player.slot));
            let inner = column.get_or_renew(entity, is_same, || swarmlock::Player::on_slot(player.slot));
            player.apply_to(inner);
        });
    });
    add_copy_in_system::<Engaged, _>(app, |mut changes: Changes<Engaged>| {
        changes.copy(|entity, _, column| _ = column.get_or_renew(entity, true, swarmlock::Engaged::new));
    });
}

/// Cameras move by themselves, so this is done on every tick.
pub(crate) fn set_viewpoints(
    players: Query<(Entity, &Player)>,
    #[cfg(feature = "camera")] cameras: Cameras,
    axes: Res<Axes>,
    mut targeting: ResMut<Targeting>,
    mut last_players: Local<Vec<Entity>>,
) {
    let mut set = |entity, viewpoint| {
        if let Ok(selector) =
            targeting.mirror.world.query_one_mut::<&mut swarmlock::Selector>(to_hecs(entity))
        {
            selector.set_viewpoint(viewpoint);
        }
    };
    for former in last_players.drain(..).filter(|entity| !players.contains(*entity)) {
        set(former, Viewpoint::new());
    }
    for (entity, player) in &players {
        #[cfg(feature = "camera")]
        let camera = player.camera.and_then(|camera| cameras.get(camera));
        #[cfg(not(feature = "camera"))]
        let camera = None;
        set(entity, player.viewpoint(*axes, camera));
        last_players.push(entity);
    }
}

pub(crate) fn write_locks_and_engagement(
    targeting: Res<Targeting>,
    mut locks: Query<(Entity, &mut Lock)>,
    mut engagements: Query<(Entity, &mut Engaged)>,
) {
    let mirror = &targeting.mirror.world;
    let (players, engaged) = (mirror.view::<&swarmlock::Player>(), mirror.view::<&swarmlock::Engaged>());
    for (entity, mut lock) in &mut locks {
        lock.set_if_neq(Lock(players.get(to_hecs(entity)).and_then(swarmlock::Player::lock).map(to_bevy)));
    }
    for (entity, mut engagement) in &mut engagements {
        engagement
            .set_if_neq(Engaged(engaged.get(to_hecs(entity)).is_some_and(swarmlock::Engaged::is_engaged)));
    }
}
