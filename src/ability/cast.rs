use std::hash::{Hash, Hasher};

use glam::Vec3;
use hecs::Entity;

use crate::rules::AbilityId;
use crate::world::CastScale;

/// A request to use an ability on a target or at a point: to preview, activate or submit.
///
/// ```
/// # use swarmlock::{hecs::World, prelude::*};
/// # let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
/// let bolt = targeting.add_ability("bolt", Ability::new().effect(Effect::damage(20.0))).unwrap();
/// let (mage, orc) = (world.spawn((Abilities::new([bolt]),)), world.spawn((Health::full(50.0),)));
/// assert!(targeting.activate(&mut world, Cast::new(mage, bolt, orc)).is_activated());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "Saved", into = "Saved")
)]
#[must_use]
pub struct Cast {
    pub(super) order: u64,
    pub(super) source: Entity,
    pub(super) target: Entity,
    pub(super) ability: AbilityId,
    pub(super) slot: Option<u8>,
    pub(super) deferred: bool,
    pub(super) extras: PointAndScale,
}

/// What format version 1 lacked. Numbers are kept as bits, so that a cast equals itself whatever they are.
/// It is packed because a batch is bound by memory, and padding would take a cast from 56 bytes to 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C, packed)]
pub(super) struct PointAndScale {
    point: [u32; 3],
    scale: [u32; 2],
    is_at_point: bool,
}

impl PointAndScale {
    pub const NONE: Self = Self { point: [0; 3], scale: [1f32.to_bits(); 2], is_at_point: false };

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        !self.is_at_point & ({ self.scale } == { Self::NONE.scale })
    }
}

// Nothing while there are none, so that checksums without them stay as they were.
impl Hash for PointAndScale {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if *self != Self::NONE {
            (self.point, self.scale, self.is_at_point).hash(state);
        }
    }
}

/// NaNs differ between CPUs, and -0 equals 0.
fn bits_of(number: f32) -> u32 {
    if number.is_nan() { f32::NAN.to_bits() } else { (number + 0.0).to_bits() }
}

impl Cast {
    /// With instant effects, and order 0. For an ability without a target, pass the source again.
    #[inline]
    pub fn new(source: Entity, ability: AbilityId, target: Entity) -> Self {
        Self { order: 0, source, target, ability, slot: None, deferred: false, extras: PointAndScale::NONE }
    }

    /// At a point, to which the policies apply. Its [`target`](Self::target) is the source, and effects on the target
    /// go to the victims of the ability's [area](crate::Ability::area) alone.
    pub fn at(source: Entity, ability: AbilityId, point: impl Into<[f32; 3]>) -> Self {
        let extras =
            PointAndScale { point: point.into().map(bits_of), is_at_point: true, ..PointAndScale::NONE };
        Self { extras, ..Self::new(source, ability, source) }
    }

    /// Scales this cast, on top of its source's own [`CastScale`].
    pub fn with_scale(self, scale: CastScale) -> Self {
        Self {
            extras: PointAndScale { scale: [scale.effects, scale.rate].map(bits_of), ..self.extras },
            ..self
        }
    }

    /// Sets its position in a batch: lower numbers go first, and equal ones by the source's [`Key`](crate::Key).
    #[inline]
    pub fn with_order(self, order: u64) -> Self {
        Self { order, ..self }
    }

    /// Fires from this slot of the source's [`Selector`](crate::Selector), with its mount, ranges and claim.
    ///
    /// [The manual](crate::topics::abilities#firing) says which fires by default.
    #[inline]
    pub fn with_slot(self, slot: usize) -> Self {
        Self { slot: Some(slot_number(slot)), ..self }
    }

    /// Pays at once, but leaves the effects to a [`Ticket`](crate::Ticket).
    #[inline]
    pub fn deferred(self) -> Self {
        Self { deferred: true, ..self }
    }

    /// Who uses the ability.
    pub fn source(&self) -> Entity {
        self.source
    }

    /// Which ability.
    pub fn ability(&self) -> AbilityId {
        self.ability
    }

    /// On whom.
    pub fn target(&self) -> Entity {
        self.target
    }

    /// Where, if it is [at a point](Self::at).
    #[inline]
    pub fn point(&self) -> Option<Vec3> {
        self.extras.is_at_point.then(|| self.extras.point.map(f32::from_bits).into())
    }

    /// Its own scale.
    #[inline]
    pub fn scale(&self) -> CastScale {
        let [effects, rate] = self.extras.scale.map(f32::from_bits);
        CastScale::new(effects, rate)
    }

    /// Its position in a batch. Automatic fire has `u64::MAX`.
    pub fn order(&self) -> u64 {
        self.order
    }

    /// The slot that it names.
    pub fn slot(&self) -> Option<usize> {
        self.slot.map(usize::from)
    }

    /// Whether its effects wait for a ticket.
    pub fn is_deferred(&self) -> bool {
        self.deferred
    }

    /// A sort key that differs for any two different casts. Entity handles come last in it.
    pub(super) fn identity(&self) -> impl Ord + use<> {
        let handle = |entity: Entity| (entity.id(), entity.to_bits());
        (
            self.order,
            self.slot,
            self.ability,
            self.deferred,
            self.extras,
            handle(self.source),
            handle(self.target),
        )
    }
}

/// A number too large for a byte becomes one that no valid selector has.
pub(super) fn slot_number(slot: usize) -> u8 {
    u8::try_from(slot).unwrap_or(u8::MAX)
}

/// Stands in a stored cast's `ability` when it has extras. A cast is stored without a version, so nothing else can say so.
#[cfg(feature = "serde")]
const SEE_EXTRAS: AbilityId = AbilityId::of("\0see extras");

#[cfg(feature = "serde")]
crate::base::extended::extended_struct! {
    struct Saved as "Cast" {
        order: u64,
        source: Entity,
        target: Entity,
        ability: AbilityId,
        slot: Option<u8>,
        deferred: bool,
    }
    then extras: (AbilityId, PointAndScale), if ability == SEE_EXTRAS
}

#[cfg(feature = "serde")]
impl From<Cast> for Saved {
    fn from(Cast { order, source, target, ability, slot, deferred, extras }: Cast) -> Self {
        let extras = (extras != PointAndScale::NONE || ability == SEE_EXTRAS).then_some((ability, extras));
        Self {
            order,
            source,
            target,
            ability: extras.map_or(ability, |_| SEE_EXTRAS),
            slot,
            deferred,
            extras,
        }
    }
}

#[cfg(feature = "serde")]
impl From<Saved> for Cast {
    fn from(Saved { order, source, target, ability, slot, deferred, extras }: Saved) -> Self {
        let (ability, extras) = extras.unwrap_or((ability, PointAndScale::NONE));
        Self { order, source, target, ability, slot, deferred, extras }
    }
}
