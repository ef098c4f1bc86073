//! The keys that listed units, armies and script entries share.

use std::collections::BTreeMap;

use swarmlock::{Selector, Stance};

use super::Names;
use super::check::Check;
use super::player::{Accuracy, Rig, given};
use super::point::Point;
use super::weapon::{Leash, Weapon};

/// Hands the shared keys to another macro. To add one: list it here, check it below, and apply it in `equip`.
macro_rules! shared_keys {
    ($then:ident { $($arguments:tt)* }) => {
        $crate::scenario::traits::$then! { $($arguments)* shared {
            position: Point,
            facing: Point,
            team: i64,
            radius: f32,
            half_size: Point,
            turns: bool,
            region: u16,
            health: f32,
            max_health: f32,
            targetable: bool,
            categories: Vec<String>,
            tags: Vec<String>,
            values: Vec<f32>,
            shield: f32,
            attacker_cap: u32,
            velocity: Point,
            eyes: Point,
            aim_points: Vec<Point>,
            seen_by: Vec<i64>,
            attributes: BTreeMap<String, f32>,
            abilities: Vec<String>,
            profile: String,
            fire: String,
            weapons: Vec<Weapon>,
            order: String,
            order_seconds: f64,
            ward: String,
            turret_degrees_per_second: f32,
            stance: Stance,
            leash: Leash,
            range: f32,
            min_range: f32,
            weapon_range: f32,
            player: bool,
            camera: Rig,
            stick: [f32; 2],
            flick_stick: [f32; 2],
            accuracy: Accuracy,
        }}
    };
}

macro_rules! declare_traits {
    (shared { $($key:ident: $type:ty,)+ }) => {
        /// What a unit is made of, or what a script entry changes in it.
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Traits {
            $(pub $key: Option<$type>,)+
        }

        impl Traits {
            pub fn is_empty(&self) -> bool {
                $(self.$key.is_none())&&+
            }
        }
    };
}

/// Declares a table that has keys of its own beside the shared ones. Serde's `flatten` would hide misspelt keys.
macro_rules! with_traits {
    (
        $(#[$meta:meta])* struct $name:ident { $($(#[$own_meta:meta])* $own:ident: $own_type:ty,)+ }
        shared { $($key:ident: $type:ty,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        pub(crate) struct $name {
            $(pub $own: $own_type,)+
            pub traits: $crate::scenario::traits::Traits,
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use $crate::scenario::traits::key_types::*;

                #[derive(serde::Deserialize)]
                struct Flat {
                    $($(#[$own_meta])* $own: $own_type,)+
                    $($key: Option<$type>,)+
                }

                let Flat { $($own,)+ $($key,)+ } = Flat::deserialize(deserializer)?;
                Ok(Self { $($own,)+ traits: $crate::scenario::traits::Traits { $($key,)+ } })
            }
        }
    };
}
pub(super) use {declare_traits, shared_keys, with_traits};

pub(super) mod key_types {
    pub(crate) use std::collections::BTreeMap;

    pub(crate) use swarmlock::Stance;

    pub(crate) use crate::scenario::player::{Accuracy, Rig};
    pub(crate) use crate::scenario::point::Point;
    pub(crate) use crate::scenario::weapon::{Leash, Weapon};
}

shared_keys!(declare_traits {});

impl Traits {
    pub fn is_armed(&self) -> bool {
        self.profile.is_some() || self.weapons.is_some()
    }

    /// The keys given that act on a unit's weapons.
    pub fn steering_keys(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            ("fire", self.fire.is_some()),
            ("order", self.order.is_some()),
            ("ward", self.ward.is_some()),
            ("turret_degrees_per_second", self.turret_degrees_per_second.is_some()),
            ("stance", self.stance.is_some()),
            ("leash", self.leash.is_some()),
            ("range", self.range.is_some()),
            ("min_range", self.min_range.is_some()),
            ("weapon_range", self.weapon_range.is_some()),
        ];
        given(keys)
    }

    /// The units that it names, each with its key.
    pub fn named_units(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let names = [("order", &self.order), ("ward", &self.ward)].into_iter();
        names.filter_map(|(key, name)| Some((key, name.as_deref().filter(|name| !name.is_empty())?)))
    }

    pub fn weapons(&self) -> &[Weapon] {
        self.weapons.as_deref().unwrap_or_default()
    }

    pub fn ranges(&self) -> [Option<f32>; 3] {
        [self.range, self.min_range, self.weapon_range]
    }

    /// The ability that each slot fires by itself.
    pub fn triggers(&self) -> impl Iterator<Item = (usize, &str)> {
        let own = |slot: usize| self.weapons().get(slot).and_then(|weapon| weapon.fire.as_deref());
        (0..self.weapons().len().max(1))
            .filter_map(move |slot| Some((slot, own(slot).or(self.fire.as_deref())?)))
    }

    /// The checks of a listed unit or an army.
    pub fn check_placed(&self, check: &mut Check<'_, '_>) {
        self.check_new(check);
        if self.position.is_none() {
            check.refuse("`position` is missing; add it");
        }
    }

    /// The checks of any new unit.
    pub fn check_new(&self, check: &mut Check<'_, '_>) {
        self.check(check);
        self.check_controls_fit(self, check);
        let is_target =
            |names: &Names, name| names.find(name).is_some_and(|units| names.is_target(units.start));
        for (key, name) in self.named_units() {
            if check.names.is_some_and(|names| is_target(names, name)) {
                check.report(
                    key,
                    format_args!("the director has yet to spawn this; give the {key} in the script"),
                );
            }
        }
        if self.turns.is_some() && self.half_size.is_none() {
            check.report("turns", "only a box turns; add `half_size`");
        }
        for key in self.steering_keys().filter(|_| !self.is_armed()) {
            check.report(key, "this acts on a weapon; add `profile` or `weapons`");
        }
    }

    pub fn check(&self, check: &mut Check<'_, '_>) {
        self.check_body(check);
        check.team("team", self.team);
        self.seen_by.iter().flatten().for_each(|team| check.team("seen_by", *team));
        check.inside("attributes", |check| {
            for (name, amount) in self.attributes.iter().flatten() {
                check.finite(name, [*amount]);
                if name == "health" {
                    check.report(name, "give `health` as a key of the unit, outside `attributes`");
                }
            }
        });
        self.abilities.iter().flatten().for_each(|name| check.ability("abilities", name));
        self.check_weapons(check);
        self.check_controls(check);
    }

    fn check_body(&self, check: &mut Check<'_, '_>) {
        let world_data = [
            ("position", self.position.is_none_or(|point| point.is_finite())),
            ("facing", self.facing.is_none_or(|point| point.is_finite())),
            ("health", self.health.is_none_or(f32::is_finite)),
        ];
        for (key, _) in world_data.into_iter().filter(|(_, is_finite)| !is_finite) {
            check.warn(key, format_args!("`{key}` is not finite, so the unit will be skipped"));
        }
        check.non_negative("radius", self.radius);
        check.non_negative("half_size", self.half_size.iter().flat_map(Point::numbers).copied());
        if self.radius.is_some() && self.half_size.is_some() {
            check.report("half_size", "a body is round or a box; remove this or `radius`");
        }
        check.non_negative("max_health", self.max_health);
        check.non_negative("shield", self.shield);
        check.finite("values", self.values.iter().flatten().copied());
        check.finite_points("velocity", &self.velocity);
        check.finite_points("eyes", &self.eyes);
        check.finite_points("aim_points", self.aim_points.iter().flatten());
        let lengths = [
            ("values", self.values.as_ref().map(Vec::len), 4),
            ("aim_points", self.aim_points.as_ref().map(Vec::len), 256),
            ("weapons", self.weapons.as_ref().map(Vec::len), Selector::MAX_SLOTS),
        ];
        for (key, length, most) in lengths {
            if let Some(length) = length.filter(|length| !(1..=most).contains(length)) {
                check.report(key, format_args!("a list of {length} is not allowed; use 1 to {most}"));
            }
        }
    }

    fn check_weapons(&self, check: &mut Check<'_, '_>) {
        self.profile.iter().for_each(|name| check.profile("profile", name));
        self.fire.iter().for_each(|name| check.ability("fire", name));
        if self.profile.is_some() && self.weapons.is_some() {
            check.report("weapons", "each weapon has its own profile; remove the unit's `profile`");
        }
        let mut names = std::collections::BTreeSet::new();
        check.each("weapons", self.weapons(), |check, weapon| {
            weapon.check(check);
            if !names.insert(weapon.name.clone()) {
                check.report("name", format_args!("duplicate weapon `{}`; rename one", weapon.name));
            }
        });
        self.named_units().for_each(|(key, name)| _ = check.unit(key, name));
        check.between("order_seconds", self.order_seconds, 0.0..=1e6);
        if self.order_seconds.is_some() && self.order.as_deref().is_none_or(str::is_empty) {
            check.report("order_seconds", "there is no order to time; add `order`");
        }
        check.non_negative("turret_degrees_per_second", self.turret_degrees_per_second);
        self.leash.iter().for_each(|leash| check.inside("leash", |check| leash.check(check)));
        check.non_negative("range", self.range);
        check.non_negative("min_range", self.min_range);
        check.non_negative("weapon_range", self.weapon_range);
    }

    /// About how much memory a unit takes beyond the least: one for each name, point and weapon that it carries.
    pub fn bulk(&self) -> usize {
        let names = [&self.categories, &self.tags, &self.abilities].into_iter().flatten().map(Vec::len);
        names.sum::<usize>()
            + self.attributes.as_ref().map_or(0, BTreeMap::len)
            + self.aim_points.as_ref().map_or(0, Vec::len)
            + self.weapons().len() * 12
    }
}
