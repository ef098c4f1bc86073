//! A selection policy as it is authored. [`term`](super::term) gives it its meaning.

use std::collections::BTreeMap;

use crate::base::keys::keys;
use crate::base::keywords;

keywords! {
    pub(crate) enum Kind as "policy kind" {
        Distance = "distance",
        ViewAngle = "view_angle",
        Alignment = "alignment",
        Health = "health",
        Value = "value",
        LineOfSight = "line_of_sight",
        LineOfFire = "line_of_fire",
        CategoryTable = "category_table",
        LastAttacker = "last_attacker",
        Splash = "splash",
        Lead = "lead",
        InputDirection = "input_direction",
        AimDirection = "aim_direction",
        StickPushed = "stick_pushed",
        ScreenBox = "screen_box",
        Category = "category",
        AllTags = "all_tags",
        AnyTag = "any_tag",
        All = "all",
        Any = "any",
        Not = "not",
        Custom = "custom",
        Random = "random",
    }
}

keywords! {
    pub(crate) enum Prefer as "preference" {
        Near = "near",
        Far = "far",
        Low = "low",
        High = "high",
    }
}

keywords! {
    pub(crate) enum HealthMeasure as "measure of health" {
        Fraction = "fraction",
        Current = "current",
        Max = "max",
    }
}

keywords! {
    /// Where an angle or a line of sight starts, and which way it looks.
    pub(crate) enum Vantage as "vantage" {
        Facing = "facing",
        Eyes = "eyes",
        Camera = "camera",
        CameraDirection = "camera_direction",
        Stick = "stick",
        Turret = "turret",
    }
}

keys! {
    /// One rule of a [`Profile`](crate::Profile): it rates a candidate from 0 to 1, or vetoes it.
    ///
    /// Build one from [`Distance`](crate::Distance) or its siblings.
    ///
    /// Like that of a [`Profile`](crate::Profile), its serde form is for self-describing formats.
    // Flat, as in a file: a tagged enum would lose the line of a mistake.
    #[derive(Clone, Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
    pub struct Policy {
        kind: Kind,
        ..
        name: Option<String>,
        weight: Option<f32>,
        veto: Option<bool>,
        optional: Option<bool>,
        acquire_only: Option<bool>,
        max: Option<f32>,
        max_degrees: Option<f32>,
        prefer: Option<Prefer>,
        from: Option<Vantage>,
        below: Option<f32>,
        measure: Option<HealthMeasure>,
        seed: Option<u32>,
        index: Option<u8>,
        channel: Option<u32>,
        otherwise: Option<f32>,
        radius: Option<f32>,
        friend_penalty: Option<f32>,
        speed: Option<f32>,
        #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::optional_array"))]
        centre: Option<[f32; 2]>,
        #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::optional_array"))]
        half_size: Option<[f32; 2]>,
        names: Option<Vec<String>>,
        table: Option<BTreeMap<String, f32>>,
        of: Option<Vec<Policy>>,
    }
}

impl Kind {
    pub const COMMON_KEYS: [&str; 4] = ["weight", "veto", "optional", "acquire_only"];

    pub fn own_keys(self) -> &'static [&'static str] {
        match self {
            Self::Distance => &["max", "prefer"],
            Self::ViewAngle => &["max_degrees", "from"],
            Self::Alignment => &["from"],
            Self::Health => &["prefer", "below", "measure", "max"],
            Self::Value => &["index", "max", "prefer"],
            Self::LineOfSight => &["from", "channel"],
            Self::CategoryTable => &["table", "otherwise"],
            Self::LastAttacker | Self::StickPushed | Self::LineOfFire => &[],
            Self::Splash => &["radius", "max", "friend_penalty"],
            Self::Lead => &["speed"],
            Self::InputDirection | Self::AimDirection => &["max_degrees"],
            Self::ScreenBox => &["centre", "half_size"],
            Self::Category | Self::AllTags | Self::AnyTag => &["names"],
            Self::All | Self::Any | Self::Not => &["of"],
            Self::Custom => &["name"],
            Self::Random => &["seed"],
        }
    }
}

impl Policy {
    /// Its share of the score, with the default filled in.
    pub fn weight(&self) -> f32 {
        use Kind::{Lead, LineOfFire, LineOfSight, StickPushed};
        let only_vetoes = matches!(self.kind, LineOfSight | LineOfFire | Lead | StickPushed);
        self.weight.unwrap_or(if only_vetoes { 0.0 } else { 1.0 })
    }

    /// Changes its share of the score, as a tuning slider would.
    pub fn set_weight(&mut self, weight: f32) {
        self.weight = Some(weight);
    }

    pub(crate) fn is_optional(&self) -> bool {
        self.optional == Some(true)
    }

    /// Graded policies only rate unless told to veto; conditions veto unless told not to.
    pub(crate) fn vetoes(&self) -> bool {
        let by_default = match self.kind {
            Kind::Health => self.below.is_some(),
            Kind::Distance | Kind::ViewAngle | Kind::Alignment | Kind::Value | Kind::CategoryTable => false,
            Kind::LastAttacker | Kind::Splash | Kind::InputDirection | Kind::Random => false,
            _ => true,
        };
        !self.is_optional() && self.veto.unwrap_or(by_default || self.acquire_only == Some(true))
    }

    pub(crate) fn max_degrees(&self) -> f32 {
        self.max_degrees.unwrap_or(if self.kind == Kind::AimDirection { 45.0 } else { 90.0 })
    }

    pub(crate) fn names(&self) -> &[String] {
        self.names.as_deref().unwrap_or_default()
    }

    pub(crate) fn parts(&self) -> &[Self] {
        self.of.as_deref().unwrap_or_default()
    }
}
