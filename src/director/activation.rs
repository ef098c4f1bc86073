//! Choosing targets to activate, and activating them.

use std::collections::BTreeMap;

use hecs::{Entity, World};

use super::choice::{Offer, Rules};
use super::dice::Dice;
use super::roster::{Activity, Roster};
use super::state::Books;
use crate::world::setup::Setup;

/// The groups that activation draws from, best first.
#[derive(Clone, Copy, PartialEq)]
enum Tier {
    Waiting,
    Recent,
    Active,
}

struct Choice {
    index: usize,
    /// How many were chosen before it in this beat.
    turn: usize,
    followed: Option<u32>,
}

impl Books {
    /// Activates up to `count` targets, of which at most `vacancies` were inactive.
    pub fn activate(&mut self, world: &mut World, setup: &Setup, count: u32, vacancies: u32) -> Vec<Entity> {
        let now = self.clock.now();
        let mut chosen = self.choose_to_activate(count, vacancies);
        let mut entities = vec![Entity::DANGLING; chosen.len()];
        // In the order of spawning, which is nearly the order of the world's memory.
        chosen.sort_unstable_by_key(|choice| choice.index);
        for Choice { index, turn, followed } in chosen {
            self.respond(world, setup, index, true);
            let target = &mut self.roster.targets[index];
            let (area, radius, health) = (target.area, target.sphere.radius, target.health);
            target.activity = Some(Activity { radius, health, lifespan_start: now, followed });
            target.since = now;
            entities[turn] = target.entity;
            self.roster.forget(area);
        }
        entities
    }

    fn choose_to_activate(&mut self, count: u32, vacancies: u32) -> Vec<Choice> {
        let layout = self.layout();
        let Self { settings, roster, dice, table, last_activated, .. } = self;
        let rules = Rules::new(settings, &layout, table.as_ref());
        let tier_of = |index: usize| match &roster.targets[index] {
            target if target.activity.is_some() => Tier::Active,
            target if roster.is_recent(target.area) => Tier::Recent,
            _ => Tier::Waiting,
        };
        let mut chosen = Vec::new();
        let mut on_offer = vec![false; roster.targets.len()];
        for tier in [Tier::Waiting, Tier::Recent, Tier::Active] {
            let most = match tier {
                Tier::Waiting | Tier::Recent => count.min(vacancies),
                Tier::Active if settings.activation.reactivate => count,
                Tier::Active => 0,
            } as usize;
            if chosen.len() >= most {
                continue;
            }
            on_offer.iter_mut().enumerate().for_each(|(index, offered)| *offered = tier_of(index) == tier);
            let mut all = Piles::new(0..on_offer.len(), &on_offer, roster, &rules);
            while chosen.len() < most {
                let last = *last_activated;
                let near = last.filter(|_| settings.activation.bordering).map(|last| {
                    let neighbours = layout.neighbours(last).filter_map(|area| roster.index_in(area));
                    Piles::new(neighbours, &on_offer, roster, &rules)
                });
                let mut choose = |piles: &mut Piles| {
                    rules.choose(&mut Candidates { piles, on_offer: &on_offer }, last, last, dice)
                };
                let Some(index) = near.and_then(|mut near| choose(&mut near)).or_else(|| choose(&mut all))
                else {
                    break;
                };
                on_offer[index] = false;
                *last_activated = Some(roster.targets[index].area);
                chosen.push(Choice { index, turn: chosen.len(), followed: last });
            }
        }
        chosen
    }
}

/// Indices of targets to draw from. One that was taken through another pile is thrown away when it turns up.
#[derive(Default)]
struct Piles {
    centre: Option<usize>,
    anywhere: Vec<usize>,
    by_region: BTreeMap<u32, Vec<usize>>,
}

impl Piles {
    fn new(
        indices: impl Iterator<Item = usize>,
        on_offer: &[bool],
        roster: &Roster,
        rules: &Rules<'_>,
    ) -> Self {
        let mut piles = Self::default();
        for index in indices.filter(|&index| on_offer[index]) {
            let area = roster.targets[index].area;
            piles.anywhere.push(index);
            if area == rules.central_area {
                piles.centre = Some(index);
            }
            if let Some(regions) = rules.regions() {
                piles.by_region.entry(regions.of(area)).or_default().push(index);
            }
        }
        piles
    }
}

struct Candidates<'a> {
    piles: &'a mut Piles,
    on_offer: &'a [bool],
}

impl Offer for Candidates<'_> {
    type Pick = usize;

    fn take_centre(&mut self) -> Option<usize> {
        self.piles.centre.filter(|&index| self.on_offer[index])
    }

    fn may_have(&self, region: u32) -> bool {
        self.piles.by_region.get(&region).is_some_and(|pile| !pile.is_empty())
    }

    fn take_any(&mut self, region: Option<u32>, dice: &mut Dice) -> Option<usize> {
        let pile = match region {
            Some(region) => self.piles.by_region.get_mut(&region)?,
            None => &mut self.piles.anywhere,
        };
        std::iter::from_fn(|| dice.take(pile)).find(|&index| self.on_offer[index])
    }
}
