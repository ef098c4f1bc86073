//! Serde's complaints, in the words of someone who writes files.

use std::fmt;

use serde::de::{Expected, Unexpected};

use super::syntax::{USE_A_POINT, has_decimal_comma};
use crate::base::unknown_name;

#[derive(Debug)]
pub(super) struct Fault {
    pub message: String,
    pub missing_key: Option<&'static str>,
    /// Whether the value at fault has taken note. Those around it then only pass it on.
    pub noted: bool,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { message: message.to_string(), missing_key: None, noted: false }
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        let advice = match found {
            Unexpected::Str(text) if has_decimal_comma(text) => {
                &format!(", without quotes, and {USE_A_POINT}")
            }
            Unexpected::Str(text) if text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok() => {
                ", without quotes"
            }
            _ => "",
        };
        let found = match found {
            Unexpected::Str(text) => format!("the text {text:?}"),
            Unexpected::Bool(value) => value.to_string(),
            Unexpected::Signed(value) => value.to_string(),
            Unexpected::Unsigned(value) => value.to_string(),
            Unexpected::Float(value) => format!("{value:?}"),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "a table".to_owned(),
            other => other.to_string(),
        };
        Self::custom(format_args!("{found} is not allowed; use {}{advice}", in_plain_words(wanted)))
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }

    fn invalid_length(length: usize, wanted: &dyn Expected) -> Self {
        Self::custom(format_args!("a list of {length} is not allowed; use {}", in_plain_words(wanted)))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::custom(unknown_name("word", word, known.iter().copied()))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::custom(unknown_name("key", key, known.iter().copied()))
    }

    fn missing_field(key: &'static str) -> Self {
        Self { missing_key: Some(key), ..Self::custom(format_args!("`{key}` is missing; add it")) }
    }
}

fn in_plain_words(wanted: &dyn Expected) -> String {
    let wanted = wanted.to_string();
    let words = match wanted.as_str() {
        "f32" | "f64" => "a number",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" => "a whole number from 0 to 4294967295",
        "u64" | "usize" => "a whole number of 0 or more",
        "i8" | "i16" | "i32" | "i64" | "isize" => "a whole number",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list in square brackets",
        "a map" => "a table",
        other if other.starts_with("struct ") => "a table",
        other => return other.replace("an array of length", "a list of"),
    };
    words.to_owned()
}
