//! A profile as a file has it: a preset or a radius, and the keys that override it.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::controls::{Engagement, Flick, LockOn, Orders, StickAim};
use super::preset::SCAN_RADIUS;
use super::term::MAX_WEIGHT;
use super::{Claims, Policy, Profile, Teams};
use crate::base::list::List;
use crate::base::{Checker, Error, keywords};

keywords! {
    enum Preset as "preset" {
        Freeflow = "freeflow",
        OverTheShoulder = "over_the_shoulder",
        Soulslike = "soulslike",
        Grab = "grab",
        StickAim = "stick_aim",
    }
}

/// Lists the keys that replace a preset's value, and the tables that are merged with its own.
macro_rules! profile_file {
    (keys { $($key:ident: $type:ty,)+ } tables { $($table:ident: $table_type:ty,)+ }) => {
        #[derive(Deserialize)]
        #[serde(rename = "Profile", deny_unknown_fields, expecting = "a table")]
        struct ProfileFile {
            preset: Option<Preset>,
            stick_aim: Option<StickAim>,
            $($key: Option<$type>,)+
            $($table: Option<$table_type>,)+
        }

        impl ProfileFile {
            fn over(self, base: Profile) -> Profile {
                Profile {
                    $($key: self.$key.map_or(base.$key, Into::into),)+
                    $($table: self.$table.unwrap_or_default().over(base.$table),)+
                }
            }
        }
    };
}

profile_file! {
    keys {
        radius: f32,
        min_range: f32,
        keep_radius: f32,
        weapon_range: f32,
        range_per_height: f32,
        pitch_degrees: List<f32, 2>,
        max_height_difference: f32,
        aim_tolerance_degrees: f32,
        same_region: bool,
        planar: bool,
        edge_to_edge: bool,
        teams: Teams,
        allow: Vec<String>,
        forbid: Vec<String>,
        only_on_order: Vec<String>,
        tiers: Vec<Vec<String>>,
        ability: String,
        drop_zero_score: bool,
        switch_margin: f32,
        switch_cooldown_seconds: f64,
        scan_interval_seconds: f64,
        memory_seconds: f64,
        on_demand: bool,
        budget_exempt: bool,
        report_range: f32,
        claims: Claims,
        policies: Vec<Policy>,
    }
    tables {
        orders: Orders,
        lock: LockOn,
        flick: Flick,
        engagement: Engagement,
    }
}

impl<'de> Deserialize<'de> for Profile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let file = ProfileFile::deserialize(deserializer)?;
        let base = match file.preset {
            Some(Preset::StickAim) => file.stick_aim().map_err(D::Error::custom)?,
            _ if file.stick_aim.is_some() => {
                return Err(D::Error::custom(
                    "`stick_aim` belongs to a preset; add `preset = \"stick_aim\"`",
                ));
            }
            Some(Preset::Freeflow) => Self::freeflow(),
            Some(Preset::OverTheShoulder) => Self::over_the_shoulder(),
            Some(Preset::Soulslike) => Self::soulslike(),
            Some(Preset::Grab) => Self::grab(),
            None => Self::within(file.radius.ok_or_else(|| D::Error::missing_field("radius"))?),
        };
        Ok(file.over(base))
    }
}

impl ProfileFile {
    /// Its settings are checked here, since they become policies that the file does not have.
    fn stick_aim(&self) -> Result<Profile, Error> {
        let (aim, mut checker) = (self.stick_aim.unwrap_or_default(), Checker::default());
        if self.switch_margin.is_some() {
            checker.report(
                "switch_margin",
                "stick aiming has a margin in its own units; use `stick_aim.margin`",
            );
        }
        if self.policies.is_some() {
            checker.report("policies", "they would replace stick aiming; remove them, or the preset");
        }
        checker.inside("stick_aim", |checker| {
            checker.between("cone_degrees", aim.cone_degrees, 0.2, 360.0);
            checker.between("angle_weight", aim.angle_weight, 0.0, MAX_WEIGHT / 2.0);
            checker.between("distance_weight", aim.distance_weight, 0.0, MAX_WEIGHT / 2.0);
            checker.between("margin", aim.margin, 0.0, MAX_WEIGHT / 2.0);
        });
        checker.finish().map(|()| Profile::stick_aim(SCAN_RADIUS, aim))
    }
}
