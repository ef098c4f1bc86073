//! Runs every player's turn before selection, and tells of the results after it.

use hecs::{Entity, World};

use super::component::{Player, SharedLock};
use super::context::PlayerInputs;
use super::engagement::Engagements;
use super::event::{PlayerChange, PlayerEvent};
use super::lock::LockUpdate;
use super::report::TargetReport;
use crate::base::Time;
use crate::query::Finder;
use crate::rules::Team;
use crate::select::{Demand, Selector};
use crate::world::Key;

#[derive(Default)]
pub(crate) struct PlayerSystem {
    /// In order of key.
    players: Vec<(u64, Entity)>,
    /// The shared locks, with the team that may read each.
    board: Vec<(Team, SharedLock)>,
    readable: Vec<SharedLock>,
    engagements: Engagements,
    pub events: Vec<PlayerEvent>,
    pub reports: Vec<(Entity, TargetReport)>,
}

impl PlayerSystem {
    pub fn clear_news(&mut self) {
        self.events.clear();
        self.reports.clear();
    }

    /// Frees the locked slots of one that is no player: a former player, or a copy of one's selector.
    /// Returns whether it did.
    pub fn free_stray_lock(world: &World, entity: Entity) -> bool {
        if world.satisfies::<&Player>(entity) {
            return false;
        }
        let Ok(mut selector) = world.get::<&mut Selector>(entity) else { return false };
        set_lock(&mut selector, None, None);
        true
    }

    pub fn before_selection(&mut self, inputs: PlayerInputs<'_>, now: Time) {
        profiling::scope!("swarmlock::locks");
        self.clear_news();
        self.board.clear();
        let world = inputs.finder.world;
        self.list_players(world);
        for &(_, entity) in &self.players {
            let Ok(player) = world.get::<&Player>(entity) else { continue };
            let mut update = LockUpdate::new(entity, player.state, now, &mut self.events);
            let played = inputs.with_player(entity, player.slot, |context| {
                update.play(context, &player.commands, player.flick_stick);
                let (unit, side) = (context.seeker.scene.table.unit(context.seeker.row), context.seeker.side);
                let is_shared = context.rules.lock.shared && unit.is_seen_by(side);
                if let (true, Some(team), Some(lock)) = (is_shared, side.team(), update.state.lock) {
                    self.board.push((team, SharedLock { teammate: entity, target: lock.target }));
                }
            });
            played.unwrap_or_else(|| update.forfeit(&player.commands));
            drop(player);

            let Ok(mut player) = world.get::<&mut Player>(entity) else { continue };
            player.state = update.state;
            player.commands.clear();
            if let Ok(mut selector) = world.get::<&mut Selector>(entity) {
                // Every player has room for a lock, so that taking one allocates nothing.
                selector.extras_mut();
                let lock = player.state.forced_target().map(|target| (player.slot, target));
                set_lock(&mut selector, lock, update.aim);
            }
        }
    }

    pub fn after_selection(&mut self, finder: Finder<'_>, now: Time) {
        profiling::scope!("swarmlock::players");
        for at in 0..self.players.len() {
            let entity = self.players[at].1;
            let mut query = finder.world.query_one::<(&mut Player, Option<&Selector>, Option<&Team>)>(entity);
            let Ok((player, selector, team)) = query.get() else { continue };
            let report = match player.lock() {
                Some(target) => TargetReport::locked(target),
                None => TargetReport::soft(selector.and_then(|selector| selector.slot(player.slot)?.target)),
            };
            if std::mem::replace(&mut player.sent, report) != report {
                self.reports.push((entity, report));
            }
            self.share(entity, team.copied(), &mut player.shared);
        }
        self.engagements.run(finder, now, &mut self.events);
    }

    fn list_players(&mut self, world: &World) {
        self.players.clear();
        let mut query = world.query::<(Entity, Option<&Key>)>().with::<&Player>();
        self.players.extend(query.iter().map(|(entity, key)| (Key::or_id(key.copied(), entity), entity)));
        self.players.sort_unstable_by_key(|(key, entity)| (*key, entity.id()));
    }

    fn share(&mut self, reader: Entity, team: Option<Team>, known: &mut Vec<SharedLock>) {
        let readable = self.board.iter().filter(|(of, lock)| Some(*of) == team && lock.teammate != reader);
        self.readable.clear();
        self.readable.extend(readable.map(|(_, lock)| *lock));
        if self.readable == *known {
            return;
        }
        let ended = known.iter().filter(|old| self.readable.iter().all(|new| new.teammate != old.teammate));
        let taken = self.readable.iter().filter(|new| !known.contains(new));
        let changes = ended
            .copied()
            .map(PlayerChange::TeammateUnlocked)
            .chain(taken.copied().map(PlayerChange::TeammateLocked));
        self.events.extend(changes.map(|change| PlayerEvent { selector: reader, change }));
        known.clone_from(&self.readable);
    }
}

/// Forces one slot's target and any aim point, and frees the others. A slot that is freed picks afresh, even on demand.
fn set_lock(selector: &mut Selector, lock: Option<(usize, Entity)>, aim: Option<u8>) {
    for (index, slot) in selector.slots_mut().enumerate() {
        let target = lock.filter(|(locking, _)| *locking == index).map(|(_, target)| target);
        let aim = target.and(aim);
        if (slot.extras().lock, slot.extras().lock_aim.0) != (target, aim) {
            (slot.extras_mut().lock, slot.extras_mut().lock_aim.0) = (target, aim);
            slot.demand(Demand::Pick);
        }
    }
}
