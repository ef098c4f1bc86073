use hecs::{Entity, World};

use super::Targeting;
use crate::base::{Error, Problem};
use crate::player::ask::Answer;
use crate::player::component::Player;
use crate::player::event::PlayerEvent;
use crate::player::report::TargetReport;
use crate::player::{PlayerInputs, ask, flick};
use crate::query::{Finder, TargetQuery};
use crate::rules::{Policy, ProfileId};
use crate::world::Frame;

impl Targeting {
    /// The last update's changes to locks, then to shared locks, then to engagement, each in order of key.
    pub fn player_events(&self) -> &[PlayerEvent] {
        &self.players.events
    }

    /// Each [`Player`] whose target or lock the last update found changed, with the report to send, in order of key.
    pub fn target_reports(&self) -> &[(Entity, TargetReport)] {
        &self.players.reports
    }

    /// Ends every lock on `target` at the next update. It stays targetable, and can be locked again.
    ///
    /// It reads every [`Player`], and writes only to those that hold that lock or may be about to take it.
    pub fn shake_off_locks(&self, world: &mut World, target: Entity) {
        world.query_mut::<&mut Player>().into_iter().for_each(|player| player.shake_off(target));
    }

    /// As [`shake_off_locks`](Self::shake_off_locks) on each of `targets`, but it reads each [`Player`] only once.
    /// It allocates a list of them, and copies that to each player with a press or a switch waiting.
    pub fn shake_off_locks_on_all(&self, world: &mut World, targets: impl IntoIterator<Item = Entity>) {
        let mut targets: Vec<_> = targets.into_iter().collect();
        targets.sort_unstable();
        targets.dedup();
        world.query_mut::<&mut Player>().into_iter().for_each(|player| player.shake_off_all(&targets));
    }

    /// Whom a flick of the stick would move a player's lock to, in the last snapshot. It changes nothing.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of a `Player`, `Selector` or `SeenBy` in the archetype of the player or its lock.
    pub fn preview_flick(&self, world: &World, player: Entity, stick: impl Into<[f32; 2]>) -> Option<Entity> {
        self.preview_flick_with(world, player, stick, Frame::new())
    }

    /// As [`preview_flick`](Self::preview_flick), lending this frame's data to the game's own policies and occluder.
    ///
    /// # Panics
    ///
    /// As [`preview_flick`](Self::preview_flick) does.
    pub fn preview_flick_with(
        &self,
        world: &World,
        player: Entity,
        stick: impl Into<[f32; 2]>,
        frame: Frame<'_>,
    ) -> Option<Entity> {
        flick::preview(PlayerInputs { finder: self.finder(world), frame }, player, stick.into())
    }

    /// Asks one policy or condition about one entity, whatever its team and range and the profile's own policies.
    ///
    /// An entity that is hidden or not in the last snapshot fails. The policy is checked and compiled on each call.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of a component that [the query reads](TargetQuery#borrows).
    /// It also reads the target's swarmlock components, but not its transform or health.
    pub fn ask(
        &self,
        world: &World,
        query: &TargetQuery<'_>,
        policy: impl Into<Policy>,
        target: Entity,
    ) -> Result<Answer, Error> {
        ask::ask(self.finder(world), query, policy.into(), target)
    }

    /// The settings of a profile that are allowed, but seldom what was meant.
    pub fn warnings(&self, id: ProfileId) -> &[Problem] {
        self.rulebook.profiles.get(id.0).map_or(&[], |entry| &entry.warnings)
    }

    pub(super) fn players_before_selection(&mut self, world: &mut World, frame: Frame<'_>) {
        let finder = Finder::new(world, &self.setup, &self.rulebook, &self.snapshot);
        self.players.before_selection(PlayerInputs { finder, frame }, self.clock.now());
    }

    pub(super) fn players_after_selection(&mut self, world: &mut World) {
        let finder = Finder::new(world, &self.setup, &self.rulebook, &self.snapshot);
        self.players.after_selection(finder, self.clock.now());
    }
}
