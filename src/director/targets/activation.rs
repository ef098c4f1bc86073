use std::collections::BTreeMap;

use hecs::{Entity, World};

use super::choice::{AreaChooser, Candidates};
use super::response::apply_response;
use super::table::{Activity, TargetTable};
use crate::director::data::DirectorData;
use crate::director::random::Random;
use crate::world::Setup;

/// The groups that activation draws from, best first.
#[derive(Clone, Copy, PartialEq)]
enum Priority {
    Waiting,
    Recent,
    Active,
}

struct Choice {
    index: usize,
    /// How many were chosen before it in this beat.
    sequence: usize,
    followed: Option<u32>,
}

/// Activates up to `count` targets, of which at most `vacancies` were inactive.
pub(crate) fn activate(
    data: &mut DirectorData,
    world: &mut World,
    setup: &Setup,
    count: u32,
    vacancies: u32,
) -> Vec<Entity> {
    let now = data.clock.now();
    let mut chosen = choose_to_activate(data, count, vacancies);
    let mut entities = vec![Entity::DANGLING; chosen.len()];
    // In the order of spawning, which is nearly the order of the world's memory.
    chosen.sort_unstable_by_key(|choice| choice.index);
    for Choice { index, sequence, followed } in chosen {
        apply_response(data, world, setup, index, true);
        let target = &mut data.targets.list[index];
        let (area, radius, health) = (target.area, target.sphere.radius, target.health);
        target.activity = Some(Activity { radius, health, lifespan_start: now, followed });
        target.since = now;
        entities[sequence] = target.entity;
        data.targets.unmark_recent(area);
    }
    entities
}

fn choose_to_activate(data: &mut DirectorData, count: u32, vacancies: u32) -> Vec<Choice> {
    let layout = data.layout();
    let DirectorData { settings, targets, random, table, last_activated, .. } = data;
    let chooser = AreaChooser::new(settings, &layout, table.as_ref());
    let priority_of = |index: usize| match &targets.list[index] {
        target if target.activity.is_some() => Priority::Active,
        target if targets.is_recent(target.area) => Priority::Recent,
        _ => Priority::Waiting,
    };
    let mut chosen = Vec::new();
    let mut eligible = vec![false; targets.list.len()];
    for priority in [Priority::Waiting, Priority::Recent, Priority::Active] {
        let most = match priority {
            Priority::Waiting | Priority::Recent => count.min(vacancies),
            Priority::Active if settings.activation.reactivate => count,
            Priority::Active => 0,
        } as usize;
        if chosen.len() >= most {
            continue;
        }
        for (index, is_eligible) in eligible.iter_mut().enumerate() {
            *is_eligible = priority_of(index) == priority;
        }
        let mut all = DrawLists::new(0..eligible.len(), &eligible, targets, &chooser);
        while chosen.len() < most {
            let last = *last_activated;
            let near = last.filter(|_| settings.activation.bordering).map(|last| {
                let neighbours = layout.neighbours(last).filter_map(|area| targets.index_in(area));
                DrawLists::new(neighbours, &eligible, targets, &chooser)
            });
            let mut choose = |lists: &mut DrawLists| {
                chooser.choose(&mut EligibleTargets { lists, eligible: &eligible }, last, last, random)
            };
            let Some(index) = near.and_then(|mut near| choose(&mut near)).or_else(|| choose(&mut all)) else {
                break;
            };
            eligible[index] = false;
            *last_activated = Some(targets.list[index].area);
            chosen.push(Choice { index, sequence: chosen.len(), followed: last });
        }
    }
    chosen
}

/// Indices of targets to draw from. One already taken through another list is discarded when it is drawn.
#[derive(Default)]
struct DrawLists {
    centre: Option<usize>,
    anywhere: Vec<usize>,
    by_region: BTreeMap<u32, Vec<usize>>,
}

impl DrawLists {
    fn new(
        indices: impl Iterator<Item = usize>,
        eligible: &[bool],
        targets: &TargetTable,
        chooser: &AreaChooser<'_>,
    ) -> Self {
        let mut lists = Self::default();
        for index in indices.filter(|&index| eligible[index]) {
            let area = targets.list[index].area;
            lists.anywhere.push(index);
            if area == chooser.central_area {
                lists.centre = Some(index);
            }
            if let Some(regions) = chooser.regions() {
                lists.by_region.entry(regions.of(area)).or_default().push(index);
            }
        }
        lists
    }
}

struct EligibleTargets<'a> {
    lists: &'a mut DrawLists,
    eligible: &'a [bool],
}

impl Candidates for EligibleTargets<'_> {
    type Item = usize;

    fn take_centre(&mut self) -> Option<usize> {
        self.lists.centre.filter(|&index| self.eligible[index])
    }

    fn may_have(&self, region: u32) -> bool {
        self.lists.by_region.get(&region).is_some_and(|list| !list.is_empty())
    }

    fn take_any(&mut self, region: Option<u32>, random: &mut Random) -> Option<usize> {
        let list = match region {
            Some(region) => self.lists.by_region.get_mut(&region)?,
            None => &mut self.lists.anywhere,
        };
        std::iter::from_fn(|| random.take(list)).find(|&index| self.eligible[index])
    }
}
