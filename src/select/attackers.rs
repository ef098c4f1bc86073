//! A short list of attackers, the oldest first.

use std::hash::{Hash, Hasher};

use hecs::Entity;
use smallvec::SmallVec;

/// A slot that never searches, as under an order, must not grow for ever.
const MOST: usize = 64;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub(crate) struct Attackers(Option<Box<SmallVec<[Entity; 4]>>>);

impl Attackers {
    pub const NONE: Self = Self(None);

    #[inline(always)]
    pub fn as_slice(&self) -> &[Entity] {
        self.0.as_deref().map_or(&[], |attackers| attackers)
    }

    /// When it is full, the oldest goes that is not `held`.
    pub fn add(&mut self, attacker: Entity, held: Option<Entity>) {
        let attackers = self.0.get_or_insert_default();
        if !attackers.contains(&attacker) {
            if attackers.len() >= MOST {
                attackers.remove(usize::from(Some(attackers[0]) == held));
            }
            attackers.push(attacker);
        }
    }

    /// Puts it at the end, even if it is listed already.
    pub fn add_last(&mut self, attacker: Entity) {
        self.0.iter_mut().for_each(|attackers| attackers.retain(|listed| *listed != attacker));
        self.add(attacker, None);
    }

    pub fn forget_all_but(&mut self, held: Option<Entity>) {
        if let Some(attackers) = &mut self.0 {
            attackers.retain(|attacker| Some(*attacker) == held);
        }
    }
}

impl PartialEq for Attackers {
    fn eq(&self, other: &Self) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl Hash for Attackers {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_slice().iter().for_each(|attacker| attacker.hash(state));
    }
}
