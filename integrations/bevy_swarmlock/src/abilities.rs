//! What a caster carries: its grants, its attributes, and which slot fires what.

use std::borrow::Cow;

use bevy_app::App;
use bevy_derive::{Deref, DerefMut};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use swarmlock::AbilityId;

use crate::mirror::{Changes, Mirrored, add_copy_both_ways, add_copy_in, add_copy_in_system};

/// The names of the abilities that an entity may use. Those that stay in the list keep their cooldowns and charges.
///
/// Read those with [`TargetQueries::ability_status`](crate::TargetQueries::ability_status).
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
#[require(Mirrored)]
pub struct Abilities(pub Vec<Cow<'static, str>>);

impl Abilities {
    /// Grants each of these.
    pub fn new(names: impl IntoIterator<Item = impl Into<Cow<'static, str>>>) -> Self {
        Self(names.into_iter().map(Into::into).collect())
    }

    fn apply_to(&self, inner: &mut swarmlock::Abilities) {
        let granted = || self.iter().map(|name| AbilityId::of(name));
        let revoked: Vec<_> = inner.iter().filter(|old| granted().all(|new| new != *old)).collect();
        revoked.into_iter().for_each(|ability| inner.revoke(ability));
        granted().for_each(|ability| inner.grant(ability));
    }
}

/// Named numbers, such as mana or level, that abilities require, cost and change.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Default)]
#[require(Mirrored)]
pub struct Attributes(swarmlock::Attributes);

impl Attributes {
    /// From pairs of name and value. The names need no registering.
    pub fn new(values: impl IntoIterator<Item = (impl AsRef<str>, f32)>) -> Self {
        Self(swarmlock::Attributes::new(values))
    }
}

/// Makes the slots of a [`Selector`](crate::Selector) fire abilities at their targets when ready.
///
/// The entity needs them in its [`Abilities`] too.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[require(Abilities)]
#[must_use]
pub struct AutoFire(Vec<Trigger>);

#[derive(Clone, Debug, PartialEq, Eq, Reflect)]
struct Trigger {
    slot: usize,
    ability: Cow<'static, str>,
    deferred: bool,
}

impl AutoFire {
    /// The first slot fires `ability`, whose effects apply at once.
    pub fn instant(ability: impl Into<Cow<'static, str>>) -> Self {
        Self::default().with_instant(0, ability)
    }

    /// The first slot fires `ability`, whose effects wait until its ticket is sent in a [`Land`](crate::Land).
    pub fn deferred(ability: impl Into<Cow<'static, str>>) -> Self {
        Self::default().with_deferred(0, ability)
    }

    /// Makes a slot fire `ability` too, with instant effects.
    pub fn with_instant(mut self, slot: usize, ability: impl Into<Cow<'static, str>>) -> Self {
        self.0.push(Trigger { slot, ability: ability.into(), deferred: false });
        self
    }

    /// As [`with_instant`](Self::with_instant), with deferred effects.
    pub fn with_deferred(mut self, slot: usize, ability: impl Into<Cow<'static, str>>) -> Self {
        self.0.push(Trigger { slot, ability: ability.into(), deferred: true });
        self
    }

    fn to_inner(&self) -> swarmlock::AutoFire {
        self.0.iter().fold(swarmlock::AutoFire::default(), |inner, Trigger { slot, ability, deferred }| {
            let ability = AbilityId::of(ability);
            if *deferred { inner.with_deferred(*slot, ability) } else { inner.with_instant(*slot, ability) }
        })
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<(Abilities, Attributes, AutoFire)>();
    add_copy_in(app, AutoFire::to_inner);
    add_copy_both_ways(app, |it: &Attributes| it.0.clone(), |it| Attributes(it.clone()));
    add_copy_in_system::<Abilities, _>(app, |mut changes: Changes<Abilities>| {
        changes.copy(|entity, abilities, column| {
            abilities.apply_to(column.get_or_renew(entity, true, swarmlock::Abilities::default));
        });
    });
}
