/// Serialises as the present version, and refuses any that this release cannot read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FormatVersion;

#[cfg(feature = "serde")]
impl FormatVersion {
    const PRESENT: u32 = 1;
}

#[cfg(feature = "serde")]
impl serde::Serialize for FormatVersion {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(Self::PRESENT)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for FormatVersion {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_version(deserializer, Self::PRESENT).map(|_| Self)
    }
}

/// That of a stored value which is of version 2 only when it holds what version 1 lacked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub(crate) struct ExtendedVersion(pub u32);

impl ExtendedVersion {
    pub const EXTENDED: Self = Self(2);

    pub fn of(is_extended: bool) -> Self {
        if is_extended { Self::EXTENDED } else { Self(1) }
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for ExtendedVersion {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_version(deserializer, Self::EXTENDED.0).map(Self)
    }
}

#[cfg(feature = "serde")]
fn read_version<'de, D: serde::Deserializer<'de>>(deserializer: D, newest: u32) -> Result<u32, D::Error> {
    let problem = match serde::Deserialize::deserialize(deserializer)? {
        0 => format!("format version 0 does not exist; use version {newest}"),
        known if known <= newest => return Ok(known),
        newer => {
            format!("format version {newer} is newer than version {newest}; upgrade swarmlock to read it")
        }
    };
    Err(serde::de::Error::custom(problem))
}
