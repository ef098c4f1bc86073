use glam::Vec3;
use hecs::{Entity, EntityBuilder};

use crate::base::setters::setters;
use crate::space::Camera;
use crate::world::{Frame, View};

type AreaTest<'a> = dyn Fn(&SpawnSite, &View<'_>) -> bool + 'a;
type AddComponents<'a> = dyn FnMut(&SpawnSite, &mut EntityBuilder) + 'a;

/// The game's part in one [`Director::beat_with`](crate::Director::beat_with).
#[derive(Default)]
#[must_use]
pub struct Beat<'a> {
    pub(super) spawn: Option<u32>,
    pub(super) activate: Option<u32>,
    pub(super) players: &'a [Entity],
    pub(super) cameras: &'a [Camera],
    pub(super) frame: Frame<'a>,
    pub(super) area_test: Option<Box<AreaTest<'a>>>,
    pub(super) add_components: Option<Box<AddComponents<'a>>>,
    pub(super) next_handle: Option<Box<dyn FnMut() -> Entity + 'a>>,
}

/// Where a new target goes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpawnSite {
    /// The number of the area.
    pub area: u32,
    /// The target's centre.
    pub position: Vec3,
    /// The target's radius.
    pub radius: f32,
}

impl<'a> Beat<'a> {
    /// A beat just as the settings describe it.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Asks for this many targets in place of the authored number, as a wave script does. The limits hold.
        spawn(count: u32);
        /// Activates up to this many in place of the authored number.
        activate(count: u32);
        /// Those whose nearness or sight can rule an area out, and whom a ring follows. One with no finite position is passed over.
        players(players: &'a [Entity]);
        /// The cameras for [`off_screen_margin`](crate::DirectorSettings::off_screen_margin). One that is not finite is
        /// passed over, and with none the whole ring is used.
        cameras(cameras: &'a [Camera]);
        /// Lends this frame's data to the occluder and to the area test.
        frame(frame: Frame<'a>);
        /// Spawns only at sites for which `test` is true. It is asked last, about sites that pass all else.
        ///
        /// An area that it refuses is not offered again in this beat, whose later targets are no smaller.
        area_test(test: impl Fn(&SpawnSite, &View<'_>) -> bool + 'a) => area_test = Some(Box::new(test));
        /// Adds the game's own components to each new target, before it enters the world.
        ///
        /// They replace the director's own of the same type, except for the [`Key`](crate::Key).
        components(add: impl FnMut(&SpawnSite, &mut EntityBuilder) + 'a) => add_components = Some(Box::new(add));
        /// Spawns each new target under the handle that `next` gives, for a world that mirrors another's entities.
        ///
        /// As with [`World::spawn_at`](hecs::World::spawn_at), an entity that has the same id is replaced.
        handles(next: impl FnMut() -> Entity + 'a) => next_handle = Some(Box::new(next));
    }
}

impl std::fmt::Debug for Beat<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Beat")
            .field("spawn", &self.spawn)
            .field("activate", &self.activate)
            .finish_non_exhaustive()
    }
}
