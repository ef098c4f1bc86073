//! Generated abilities, as plain data that the model reads and the library is given.

use swarmlock::{Ability, AbilityPolicy, Effect, Positions, Teams};

use super::area::AreaSpec;
use super::dice::Dice;

/// The id of each kind of policy, in the order of [`Test::generate`].
pub const KINDS: [&str; 5] = ["range", "relation", "line_of_sight", "facing_cone", "custom"];
pub const TAGS: [&str; 3] = ["silenced", "warded", "marked"];
/// In the order that an ability checks them.
pub const ATTRIBUTES: [&str; 4] = ["gold", "health", "level", "mana"];
pub const GOLD: usize = 0;
pub const HEALTH: usize = 1;
pub const LEVEL: usize = 2;
pub const MANA: usize = 3;
pub const TICK_MS: u64 = 100;

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Range {
        min: f32,
        max: f32,
        planar: bool,
        edge_to_edge: bool,
        positions: Positions,
    },
    Relation(Teams),
    Sight,
    /// On the ground plane, and a multiple of 45 degrees.
    Cone {
        eighths: u8,
    },
    /// The target is not warded, and has more than a sliver of health. Effects change both.
    Custom,
}

impl Test {
    pub fn generate(kind: usize, dice: &mut Dice) -> Self {
        use Positions::{Actor, Transform, TransformOrActor};
        match kind {
            0 => Self::Range {
                min: dice.pick(&[0.0, 0.0, 3.0, 5.0]),
                max: dice.pick(&[5.0, 10.0, 13.0, 15.0]),
                planar: dice.one_in(2),
                edge_to_edge: dice.one_in(2),
                positions: dice.pick(&[TransformOrActor, TransformOrActor, Transform, Actor]),
            },
            1 => Self::Relation(dice.pick(&[
                Teams::Enemies,
                Teams::Enemies,
                Teams::Hostile,
                Teams::Friends,
                Teams::Neutral,
                Teams::Any,
            ])),
            2 => Self::Sight,
            3 => Self::Cone { eighths: dice.pick(&[1, 2, 3, 3]) },
            _ => Self::Custom,
        }
    }

    pub fn policy(self) -> AbilityPolicy {
        match self {
            Self::Range { min, max, planar, edge_to_edge, positions } => AbilityPolicy::range(max)
                .min(min)
                .planar(planar)
                .edge_to_edge(edge_to_edge)
                .positions(positions),
            Self::Relation(teams) => AbilityPolicy::relation(teams),
            Self::Sight => AbilityPolicy::line_of_sight(),
            Self::Cone { eighths } => AbilityPolicy::facing_cone(45.0 * f32::from(eighths)).planar(true),
            Self::Custom => AbilityPolicy::custom("custom"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Its place in [`KINDS`].
    pub kind: usize,
    pub test: Test,
    pub shared: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Add(usize, f32),
    /// Damage that meets the shield first.
    ShieldFirst(f32),
    Tag(usize, bool),
    /// For so many ticks.
    TimedTag(usize, u64),
}

/// A tag, and whether it must be there or must not.
pub type TagTest = Option<(usize, bool)>;

#[derive(Clone, Debug)]
pub struct Spec {
    pub steps: Vec<Step>,
    pub allow_dead: bool,
    pub source_tag: TagTest,
    pub target_tag: TagTest,
    pub cooldown_ticks: u64,
    pub charges: Option<u32>,
    pub recharge_ticks: Option<u64>,
    pub ticket_ticks: u64,
    pub level: f32,
    /// By rising attribute.
    pub costs: Vec<(usize, f32)>,
    /// Each with whether it is on the source.
    pub effects: Vec<(bool, Change)>,
    pub area: Option<AreaSpec>,
    pub land_unseen: bool,
    pub wind_up_ticks: u64,
    pub steady_rate: bool,
    /// The group's number, and the ticks.
    pub shared_cooldown: Option<(usize, u64)>,
}

impl Spec {
    /// Without `custom_code` it uses no policy or resource of the game's own, so that batches take the fast path.
    pub fn generate(shared: &[Test; KINDS.len()], custom_code: bool, dice: &mut Dice) -> Self {
        let mut kinds: Vec<_> = (0..KINDS.len() - usize::from(!custom_code)).collect();
        dice.shuffle(&mut kinds);
        kinds.truncate(dice.pick(&[0, 1, 1, 1, 2, 2, 3, 5]));
        let step = |kind| match dice.sometimes(2, |dice| Test::generate(kind, dice)) {
            Some(test) => Step { kind, test, shared: false },
            None => Step { kind, test: shared[kind], shared: true },
        };
        let steps = kinds.into_iter().map(step).collect();
        let tag_test = |dice: &mut Dice| (dice.below(TAGS.len()), dice.one_in(4));
        let charges = dice.sometimes(3, |dice| dice.pick(&[1, 2, 5]));
        let costs = [
            dice.sometimes(4, |dice| (GOLD, dice.whole(1, 30))).filter(|_| custom_code),
            dice.sometimes(6, |dice| (HEALTH, dice.whole(1, 20))),
            dice.mostly(4, |dice| (MANA, dice.whole(1, 40))),
        ];
        let effects = (0..dice.below(4)).map(|_| match dice.below(8) {
            0 => (dice.one_in(3), Change::Tag(dice.below(TAGS.len()), dice.one_in(2))),
            1 => (dice.one_in(2), Change::Add(MANA, dice.whole(-10, 10))),
            2 => (dice.one_in(3), Change::TimedTag(dice.below(TAGS.len()), dice.pick(&[1, 2, 6]))),
            3 => (dice.one_in(6), Change::ShieldFirst(dice.whole(0, 30))),
            _ => (dice.one_in(6), Change::Add(HEALTH, dice.whole(-40, 20))),
        });
        Self {
            effects: effects.collect(),
            steps,
            allow_dead: dice.one_in(6),
            source_tag: dice.sometimes(4, tag_test),
            target_tag: dice.sometimes(4, tag_test),
            cooldown_ticks: dice.pick(&[0, 0, 1, 4]),
            recharge_ticks: charges.and_then(|_| dice.mostly(3, |dice| dice.pick(&[1, 2, 7]))),
            charges,
            ticket_ticks: dice.pick(&[1, 3, 600]),
            level: dice.pick(&[0.0, 0.0, 2.0]),
            costs: costs.into_iter().flatten().collect(),
            area: dice.sometimes(4, AreaSpec::generate),
            land_unseen: dice.one_in(3),
            wind_up_ticks: dice.sometimes(5, |dice| dice.pick(&[1, 2, 5])).unwrap_or(0),
            steady_rate: dice.one_in(5),
            shared_cooldown: dice.sometimes(4, |dice| (dice.below(2), dice.pick(&[0, 1, 3]))),
        }
    }

    pub fn ability(&self) -> Ability {
        let seconds = |ticks: u64| (ticks * TICK_MS) as f64 / 1000.0;
        let mut ability = Ability::new()
            .allow_dead(self.allow_dead)
            .cooldown_seconds(seconds(self.cooldown_ticks))
            .ticket_seconds(seconds(self.ticket_ticks))
            .land_unseen(self.land_unseen)
            .wind_up_seconds(seconds(self.wind_up_ticks))
            .steady_rate(self.steady_rate)
            .requires(ATTRIBUTES[LEVEL], self.level);
        ability = self.area.map(AreaSpec::area).into_iter().fold(ability, Ability::area);
        if let Some((group, ticks)) = self.shared_cooldown {
            ability = ability.shared_cooldown(format!("group {group}"), seconds(ticks));
        }
        for Step { kind, test, shared } in self.steps.iter().copied() {
            let id = KINDS[kind];
            ability = if shared { ability.shared_policy(id) } else { ability.policy(id, test.policy()) };
        }
        ability = match self.source_tag {
            Some((tag, true)) => ability.required_tag(TAGS[tag]),
            Some((tag, false)) => ability.blocked_by_tag(TAGS[tag]),
            None => ability,
        };
        ability = match self.target_tag {
            Some((tag, true)) => ability.target_required_tag(TAGS[tag]),
            Some((tag, false)) => ability.target_blocked_by_tag(TAGS[tag]),
            None => ability,
        };
        ability = self.charges.into_iter().fold(ability, Ability::charges);
        ability = self.recharge_ticks.map(seconds).into_iter().fold(ability, Ability::recharge_seconds);
        for &(attribute, amount) in &self.costs {
            ability = ability.cost(ATTRIBUTES[attribute], amount);
        }
        for &(on_source, change) in &self.effects {
            let effect = match change {
                Change::Add(attribute, amount) => Effect::add(ATTRIBUTES[attribute], amount),
                Change::ShieldFirst(damage) => Effect::damage(damage).shield_first(),
                Change::TimedTag(tag, ticks) => Effect::add_tag(TAGS[tag]).for_seconds(seconds(ticks)),
                Change::Tag(tag, true) => Effect::add_tag(TAGS[tag]),
                Change::Tag(tag, false) => Effect::remove_tag(TAGS[tag]),
            };
            ability = ability.effect(if on_source { effect.on_source() } else { effect });
        }
        ability
    }
}
