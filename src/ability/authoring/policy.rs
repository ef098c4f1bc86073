//! A targeting policy of an ability as it is authored, and its compiling into a [`Gate`].

use crate::base::keys::keys;
use crate::base::setters::setters;
use crate::base::{Checker, Name, keywords, unknown_name};
use crate::rules::{Gate, Positions, Teams};
use crate::space::{Band, HeightLimit, Metric};
use crate::world::Setup;

keywords! {
    pub(crate) enum Kind as "ability policy kind" {
        Range = "range",
        Relation = "relation",
        LineOfSight = "line_of_sight",
        FacingCone = "facing_cone",
        Pitch = "pitch",
        HeightDifference = "height_difference",
        LineOfFire = "line_of_fire",
        Aim = "aim",
        Custom = "custom",
    }
}

impl Kind {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Range => &["min", "max", "planar", "edge_to_edge", "positions", "range_per_height"],
            Self::Relation => &["teams"],
            Self::LineOfSight => &["channel"],
            Self::FacingCone => &["max_degrees", "planar"],
            Self::Pitch => &["pitch_degrees"],
            Self::HeightDifference => &["max_height_difference"],
            Self::LineOfFire => &["planar"],
            Self::Aim => &["aim_tolerance_degrees"],
            Self::Custom => &["name"],
        }
    }
}

keys! {
    /// One test that the target of an [`Ability`](crate::Ability) must pass.
    ///
    /// A setting that does not apply to its kind is refused when the policy is added.
    ///
    /// Like that of a [`Profile`](crate::Profile), its serde form is for self-describing formats.
    // Flat, as in a file: a tagged enum would lose the line of a mistake.
    #[derive(Clone, Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
    #[must_use]
    pub struct AbilityPolicy {
        ..
        id: Option<String>,
        kind: Option<Kind>,
        min: Option<f32>,
        max: Option<f32>,
        planar: Option<bool>,
        edge_to_edge: Option<bool>,
        positions: Option<Positions>,
        teams: Option<Teams>,
        channel: Option<u32>,
        max_degrees: Option<f32>,
        name: Option<String>,
        range_per_height: Option<f32>,
        #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::optional_array"))]
        pitch_degrees: Option<[f32; 2]>,
        max_height_difference: Option<f32>,
        aim_tolerance_degrees: Option<f32>,
    }
}

impl AbilityPolicy {
    /// The target is at most `max` away, by the same rule as selection.
    pub fn range(max: f32) -> Self {
        Self { max: Some(max), ..Self::of(Kind::Range) }
    }

    /// The target is of one of these relations.
    pub fn relation(teams: Teams) -> Self {
        Self { teams: Some(teams), ..Self::of(Kind::Relation) }
    }

    /// At least one of the target's aim points can be seen from the source's eyes.
    pub fn line_of_sight() -> Self {
        Self::of(Kind::LineOfSight)
    }

    /// The target is at most `max_degrees` from the source's facing.
    pub fn facing_cone(max_degrees: f32) -> Self {
        Self { max_degrees: Some(max_degrees), ..Self::of(Kind::FacingCone) }
    }

    /// As [`Profile::pitch_degrees`](crate::Profile::pitch_degrees).
    pub fn pitch(lowest_degrees: f32, highest_degrees: f32) -> Self {
        Self { pitch_degrees: Some([lowest_degrees, highest_degrees]), ..Self::of(Kind::Pitch) }
    }

    /// As [`Profile::max_height_difference`](crate::Profile::max_height_difference).
    pub fn height_difference(max: f32) -> Self {
        Self { max_height_difference: Some(max), ..Self::of(Kind::HeightDifference) }
    }

    /// The shot to at least one of the target's aim points passes the [`LineOfFire`](crate::LineOfFire) policy.
    /// Friends stand where the last update or refresh found them, which
    /// [no save holds](crate::topics::determinism#saving).
    pub fn line_of_fire() -> Self {
        Self::of(Kind::LineOfFire)
    }

    /// The [heading](crate::Slot::set_heading) of the slot that fires is within this angle of the target. A profile
    /// that names the ability takes this [as its tolerance](crate::topics::abilities#policies).
    pub fn aim(tolerance_degrees: f32) -> Self {
        Self { aim_tolerance_degrees: Some(tolerance_degrees), ..Self::of(Kind::Aim) }
    }

    /// The policy that [`Targeting::add_custom_gate`](crate::Targeting::add_custom_gate) added under `name`.
    pub fn custom(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::of(Kind::Custom) }
    }

    fn of(kind: Kind) -> Self {
        Self { kind: Some(kind), ..Self::blank() }
    }

    setters! {
        /// For a range: the target is at least this far away; 0 by default.
        min(min: f32);
        /// For a range: changes `max` as [`Profile::range_per_height`](crate::Profile::range_per_height) does.
        range_per_height(range_per_height: f32);
        /// For a range, a cone or a line of fire: measures on the ground plane.
        planar(planar: bool);
        /// For a range: measures between the edges of the two [`Body`](crate::Body) components.
        edge_to_edge(edge_to_edge: bool);
        /// For a range: which position of each entity counts.
        positions(positions: Positions);
        /// For a line of sight: a number that is passed to the game's [`Occluder`](crate::Occluder).
        channel(channel: u32);
    }

    /// `None` only after reporting a mistake.
    pub(crate) fn compile(&self, setup: &Setup, checker: &mut Checker) -> Option<Gate> {
        let remedy = "use `range`, `relation`, `line_of_sight`, `facing_cone`, `pitch`, `height_difference`, \
                      `line_of_fire`, `aim` or `custom`, or write the name of a shared policy in place of this table";
        let kind = required(self.kind, "kind", remedy, checker)?;
        for key in self.given_keys().filter(|key| !["id", "kind"].contains(key) && !kind.keys().contains(key))
        {
            let keys = kind.keys().join("`, `");
            checker.report(key, format_args!("a `{kind}` policy does not take `{key}`; it takes `{keys}`"));
        }
        let up = setup.up;
        let height_gate = |limit: HeightLimit, checker| {
            limit.check(checker);
            Gate::Height(limit, up)
        };
        let metric = Metric::new(up, self.planar == Some(true), self.edge_to_edge == Some(true));
        Some(match kind {
            Kind::Range => {
                let (positions, range_per_height) =
                    (self.positions.unwrap_or_default(), self.range_per_height.unwrap_or(0.0));
                checker.non_negative("range_per_height", range_per_height);
                Gate::Range { band: self.band(checker)?, metric, positions, range_per_height, up }
            }
            Kind::Pitch => {
                let remedy = "give the lowest and the highest angle";
                let ends = required(self.pitch_degrees, "pitch_degrees", remedy, checker)?;
                height_gate(HeightLimit::Pitch(ends), checker)
            }
            Kind::HeightDifference => {
                let remedy = "give the largest";
                let most = required(self.max_height_difference, "max_height_difference", remedy, checker)?;
                height_gate(HeightLimit::Difference(most), checker)
            }
            Kind::LineOfFire => Gate::LineOfFire { flat: metric.flat },
            Kind::Aim => {
                let remedy = "give the widest angle from the heading";
                let tolerance =
                    required(self.aim_tolerance_degrees, "aim_tolerance_degrees", remedy, checker)?;
                checker.between("aim_tolerance_degrees", tolerance, 0.0, 180.0);
                Gate::Aim { tolerance, up }
            }
            Kind::Relation => Gate::Relation(self.teams.unwrap_or_default()),
            Kind::LineOfSight => Gate::Sight { channel: self.channel.unwrap_or(0) },
            Kind::FacingCone => {
                let remedy = "give the widest angle from the facing";
                let max_degrees = required(self.max_degrees, "max_degrees", remedy, checker)?;
                checker.between("max_degrees", max_degrees, 0.0, 180.0);
                Gate::Cone { max_degrees, flat: metric.flat }
            }
            Kind::Custom => {
                let name = required(self.name.as_deref(), "name", "give the name of a custom gate", checker)?;
                if setup.custom_gates.get(Name::of(name)).is_none() {
                    checker.report("name", unknown_name("custom gate", name, setup.custom_gates.names()));
                }
                Gate::Custom(Name::of(name))
            }
        })
    }

    fn band(&self, checker: &mut Checker) -> Option<Band> {
        let min = self.min.unwrap_or(0.0);
        checker.non_negative("min", min);
        let max = required(self.max, "max", "give the longest distance", checker)?;
        checker.non_negative("max", max);
        if min.is_finite() && (0.0..min).contains(&max) {
            checker.refuse("min", min, format_args!("at most `max`, {max}"));
        }
        Some(Band { min, max })
    }
}

fn required<T>(value: Option<T>, key: &str, remedy: &str, checker: &mut Checker) -> Option<T> {
    if value.is_none() {
        checker.report(key, format_args!("`{key}` is missing; {remedy}"));
    }
    value
}

/// One item of an ability's `policies`: in a file, a name or a table.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
pub(crate) enum PolicyEntry {
    Shared(String),
    Own(AbilityPolicy),
}

// By hand, since an untagged enum would swallow the message and the line of a mistake inside the table.
#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for PolicyEntry {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::value::MapAccessDeserializer;
        use serde::de::{Error, MapAccess, Visitor};

        struct NameOrTable;

        impl<'de> Visitor<'de> for NameOrTable {
            type Value = PolicyEntry;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("the name of a shared policy, or a table with an `id` and a `kind`")
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<PolicyEntry, E> {
                Ok(PolicyEntry::Shared(name.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<PolicyEntry, A::Error> {
                serde::Deserialize::deserialize(MapAccessDeserializer::new(table)).map(PolicyEntry::Own)
            }
        }

        deserializer.deserialize_any(NameOrTable)
    }
}
