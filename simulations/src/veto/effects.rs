//! The model's victims and effects.

use swarmlock::glam::Vec3;
use swarmlock::hecs::Entity;
use swarmlock::{AttributeId, Cast, Positions, TagId, Teams};

use super::model::{Changed, MAX_HEALTH, Model, Request, TimedTag, Unit, is_wanted};
use super::spec::{ATTRIBUTES, Change, HEALTH, TAGS};

impl Model {
    /// Notes where the living stand, as an update does.
    pub fn survey(&mut self) {
        let placed =
            self.units.iter().filter(|(_, unit)| unit.lives() && unit.place(Positions::Transform).is_some());
        self.surveyed = placed.map(|(entity, unit)| (*entity, unit.clone())).collect();
    }

    /// Applies a cast's effects, and returns its victims if it has a list, an area or a point.
    pub fn apply(
        &mut self,
        request: &Request,
        team: Option<u8>,
        scale: f32,
        source_too: bool,
    ) -> Vec<Entity> {
        let (cast, spec) = (request.cast, &self.specs[&request.cast.ability()]);
        let source = source_too.then_some(cast.source());
        if spec.area.is_none() && cast.point().is_none() && request.list.is_none() {
            self.apply_to(cast, Some(cast.target()), source, scale);
            return Vec::new();
        }
        let victims = self.victims(request, team);
        victims.iter().for_each(|victim| self.apply_to(cast, Some(*victim), None, scale));
        self.apply_to(cast, None, source, scale);
        victims
    }

    fn victims(&self, Request { cast, list }: &Request, team: Option<u8>) -> Vec<Entity> {
        let spec = &self.specs[&cast.ability()];
        let target = (list.is_some() && cast.target() != cast.source()).then_some(cast.target());
        let listed = target.into_iter().chain(list.iter().flatten().copied());
        let mut victims = Vec::new();
        for entity in listed.chain(self.in_area(*cast, team).unwrap_or_default()) {
            let fits = |unit: &Unit| (unit.lives() || spec.allow_dead) && unit.passes(spec.target_tag);
            if self.units.get(&entity).is_some_and(fits) && !victims.contains(&entity) {
                victims.push(entity);
            }
        }
        victims
    }

    fn in_area(&self, cast: Cast, team: Option<u8>) -> Option<Vec<Entity>> {
        let area = self.specs[&cast.ability()].area?;
        let place = |unit: &Unit| unit.place(Positions::Transform).map(Vec3::from);
        let surveyed = self.surveyed.get(&cast.target()).filter(|_| cast.target() != cast.source());
        let aim = cast.point().or_else(|| place(surveyed.or(self.units.get(&cast.target()))?))?;
        let pose = |unit: &Unit| Some([place(unit)?, Vec3::new(unit.facing[0], unit.facing[1], 0.0)]);
        let source = self.units.get(&cast.source()).and_then(pose);
        let mut hits = Vec::new();
        for (entity, unit) in &self.surveyed {
            let is_spared = *entity == cast.source() && area.teams == Teams::Enemies;
            if is_wanted(area.teams, team, unit.team) && !is_spared {
                hits.extend(
                    area.catches(aim, source, place(unit)?, unit.radius).map(|far| (far, unit.key, *entity)),
                );
            }
        }
        hits.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Some(hits.into_iter().map(|hit| hit.2).collect())
    }

    fn apply_to(&mut self, cast: Cast, target: Option<Entity>, source: Option<Entity>, scale: f32) {
        for (on_source, change) in self.specs[&cast.ability()].effects.clone() {
            let Some(entity) = (if on_source { source } else { target }) else { continue };
            let changed = match change {
                Change::Add(attribute, amount) => self.add(entity, attribute, amount * scale),
                Change::ShieldFirst(damage) => self.damage(cast, entity, damage * scale),
                Change::Tag(tag, present) => self.set_tag(cast, entity, tag, present, None),
                Change::TimedTag(tag, ticks) => self.set_tag(cast, entity, tag, true, Some(ticks)),
            };
            self.events.extend(changed.map(|changed| (cast.source(), entity, changed)));
        }
    }

    fn add(&mut self, entity: Entity, attribute: usize, amount: f32) -> Option<Changed> {
        let value = self.units.get_mut(&entity)?.stats.attributes[attribute].as_mut()?;
        let before = *value;
        *value = if attribute == HEALTH { (before + amount).clamp(0.0, MAX_HEALTH) } else { before + amount };
        Some(Changed::Attribute(AttributeId::of(ATTRIBUTES[attribute]), before, *value))
    }

    fn damage(&mut self, cast: Cast, entity: Entity, damage: f32) -> Option<Changed> {
        let shield = &mut self.units.get_mut(&entity)?.stats.shield;
        let absorbed = shield.unwrap_or(0.0).min(damage);
        if let Some(shield) = shield.as_mut().filter(|_| absorbed > 0.0) {
            self.events.push((cast.source(), entity, Changed::Shield(*shield, *shield - absorbed)));
            *shield -= absorbed;
        }
        if absorbed > 0.0 && absorbed == damage { None } else { self.add(entity, HEALTH, absorbed - damage) }
    }

    fn set_tag(
        &mut self,
        cast: Cast,
        entity: Entity,
        tag: usize,
        present: bool,
        ticks: Option<u64>,
    ) -> Option<Changed> {
        let was_present = std::mem::replace(&mut self.units.get_mut(&entity)?.stats.tags[tag], present);
        let timer = self.timed_tags.iter().position(|timed| (timed.entity, timed.tag) == (entity, tag));
        let left = timer.map(|at| self.timed_tags.remove(at).ticks_left).filter(|_| was_present);
        let id = TagId::of(TAGS[tag]);
        match ticks {
            Some(_) if was_present && left.is_none() => None,
            Some(ticks) => {
                let ticks_left = ticks.max(left.unwrap_or(0));
                self.timed_tags.push(TimedTag { entity, tag, source: cast.source(), ticks_left });
                Some(if was_present { Changed::TagRefreshed(id) } else { Changed::Tag(id, true) })
            }
            None => (was_present != present).then_some(Changed::Tag(id, present)),
        }
    }

    /// Moves the timers of tags on by a tick.
    pub fn end_tags(&mut self) {
        self.timed_tags.iter_mut().for_each(|timed| timed.ticks_left -= 1);
        for TimedTag { entity, tag, source, .. } in
            self.timed_tags.extract_if(.., |timed| timed.ticks_left == 0)
        {
            if self.units.get_mut(&entity).is_some_and(|unit| std::mem::take(&mut unit.stats.tags[tag])) {
                self.events.push((source, entity, Changed::TagEnded(TagId::of(TAGS[tag]))));
            }
        }
    }
}
