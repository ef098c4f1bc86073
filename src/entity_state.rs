//! Saving and restoring the components of one entity, without naming each.

use hecs::{EntityBuilder, EntityRef};

use crate::ability::{Abilities, Attributes, AutoFire};
use crate::base::FormatVersion;
use crate::player::component::Player;
use crate::player::engagement::Engaged;
use crate::rules::Team;
use crate::select::{Guard, Guarded, Selector};
use crate::space::{AimPoints, Body, Turns};
use crate::world::{
    ActorPosition, AttackerCap, CastScale, Categories, Eyes, Health, Key, Pose, Region, SeenBy, Shield, Tags,
    Targetable, Values, Velocity,
};

/// A copy of all of one entity's swarmlock components, to save, hash or roll back beside a [`State`](crate::State).
///
/// It will also hold the components that later releases add. Targets are held as handles, so
/// [restore every entity](crate::topics::determinism#saving) under the handle that it had.
#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct EntityState {
    version: FormatVersion,
    components: Vec<Component>,
}

impl EntityState {
    /// Copies the components of `entity`, leaving out the game's own.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of one of them on any entity of its archetype.
    pub fn of(entity: EntityRef<'_>) -> Self {
        Self { version: FormatVersion, components: Component::all_of(entity) }
    }

    /// Adds a copy of each component to `builder`, where the game can add its own before spawning.
    pub fn add_to(&self, builder: &mut EntityBuilder) {
        self.components.iter().for_each(|component| component.add_to(builder));
    }
}

macro_rules! components {
    ($($name:ident($stored:ty),)*) => {
        #[derive(Clone, Debug, PartialEq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        enum Component {
            $($name($stored),)*
        }

        impl Component {
            fn all_of(entity: EntityRef<'_>) -> Vec<Self> {
                let mut all = Vec::with_capacity(entity.len());
                $(all.extend(entity.get::<&$name>().map(|found| Self::$name($name::clone(&found).into())));)*
                all
            }

            fn add_to(&self, builder: &mut EntityBuilder) {
                match self {
                    $(Self::$name(stored) => builder.add($name::clone(stored)),)*
                };
            }
        }
    };
}

// Binary saves number these by position, so a new one goes at the end. The large and rare are boxed.
components! {
    Key(Key),
    Pose(Pose),
    Health(Health),
    Team(Team),
    Targetable(Targetable),
    Selector(Selector),
    Body(Body),
    Velocity(Velocity),
    Eyes(Eyes),
    AimPoints(AimPoints),
    ActorPosition(ActorPosition),
    SeenBy(SeenBy),
    Categories(Categories),
    Tags(Tags),
    Values(Values),
    Shield(Shield),
    AttackerCap(AttackerCap),
    Abilities(Abilities),
    Attributes(Attributes),
    AutoFire(AutoFire),
    Player(Box<Player>),
    Engaged(Engaged),
    Turns(Turns),
    Region(Region),
    Guard(Guard),
    Guarded(Guarded),
    CastScale(CastScale),
}
