use std::fmt;

use super::policy::{HealthMeasure, Kind, Policy, Prefer, Vantage};

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let notes =
            [(self.is_optional(), " (optional)"), (self.acquire_only == Some(true), " (on acquiring)")];
        let notes: String = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
        f.pad(&(self.subject() + &notes))
    }
}

impl Policy {
    fn subject(&self) -> String {
        let from = match self.from {
            Some(Vantage::Camera) => " from the camera",
            Some(Vantage::CameraDirection) => " along the camera",
            Some(Vantage::Stick) => " with the stick",
            Some(Vantage::Turret) => " along the turret",
            _ => "",
        };
        let detail =
            |before: &str, value: Option<f32>| value.map_or(String::new(), |v| format!(" {before} {v}"));
        let preference = match self.prefer {
            Some(Prefer::Far) => "far ",
            Some(Prefer::High) => "high ",
            Some(Prefer::Low) => "low ",
            _ => "",
        };
        let measure = match self.measure {
            Some(HealthMeasure::Current) => "current ",
            Some(HealthMeasure::Max) => "max ",
            _ => "",
        };
        let cone = format!("within {} degrees", self.max_degrees());
        let parts = |joint: &str| self.parts().iter().map(Self::to_string).collect::<Vec<_>>().join(joint);
        match self.kind {
            Kind::Distance => format!("{preference}distance{}", detail("within", self.max)),
            Kind::ViewAngle => format!("view angle{from} {cone}"),
            Kind::Alignment => format!("alignment{from}"),
            Kind::Health => format!(
                "{preference}{measure}health{}{}",
                detail("out of", self.max),
                detail("below", self.below)
            ),
            Kind::Random => format!("random with seed {}", self.seed.unwrap_or(0)),
            Kind::Value => format!("{preference}value {}", self.index.unwrap_or(0)),
            Kind::LineOfSight => format!("line of sight{from}"),
            Kind::LineOfFire => "line of fire".to_owned(),
            Kind::CategoryTable => "category table".to_owned(),
            Kind::LastAttacker => "is the last attacker".to_owned(),
            Kind::Splash => format!("splash{}", detail("within", self.radius)),
            Kind::Lead => format!("can be led{}", detail("at speed", self.speed)),
            Kind::InputDirection => format!("input direction {cone}"),
            Kind::AimDirection => format!("aim direction {cone}"),
            Kind::StickPushed => "the stick is pushed".to_owned(),
            Kind::ScreenBox => "inside the screen box".to_owned(),
            Kind::Category => format!("is {}", self.names().join(" or ")),
            Kind::AllTags => format!("has {}", self.names().join(" and ")),
            Kind::AnyTag => format!("has {}", self.names().join(" or ")),
            Kind::All => format!("all of ({})", parts(", ")),
            Kind::Any => format!("any of ({})", parts(", ")),
            Kind::Not => format!("not ({})", parts(", ")),
            Kind::Custom => self.name.clone().unwrap_or_default(),
        }
    }
}
