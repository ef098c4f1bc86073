//! A deserializer that finds every mistake in a value, where toml's own stops at the first.
//!
//! Serde cannot go on after an error. So the value at fault is noted and set aside, and the whole is read again
//! without it. Unknown keys and surplus items are refused here, whatever the type would have let pass.

use std::cell::RefCell;
use std::collections::BTreeSet;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, Unexpected, Visitor};
use toml::Spanned;
use toml::de::{DeInteger, DeTable, DeValue};

use super::fault::Fault;
use super::syntax::{USE_A_POINT, has_decimal_comma};
use crate::base::error::typos;
use crate::base::{Problem, unknown_name};

/// More mistakes than anyone mends in one go. The search for them ends here, so that it stays quick.
pub(crate) const MAX_PROBLEMS: usize = 50;

pub(super) type Value<'t> = Spanned<DeValue<'t>>;

/// The value, unless a part of it could not be read, and its mistakes.
pub(super) fn read<T: DeserializeOwned>(
    text: &str,
    value: &Value<'_>,
    path: &[&str],
) -> (Option<T>, Vec<Problem>) {
    let notes = RefCell::new(Notes::default());
    let root = Node { text, value, trail: Trail::Root(path), notes: &notes };
    let result = root.noting(T::deserialize(root)).ok();
    let mut done = result.is_some();
    while !done && !root.is_set_aside(value) && notes.borrow().problems.len() < MAX_PROBLEMS {
        done = root.noting(T::deserialize(root)).is_ok();
    }
    (result, notes.into_inner().problems)
}

#[derive(Default)]
struct Notes {
    /// The addresses of values that have been complained of.
    set_aside: BTreeSet<usize>,
    problems: Vec<Problem>,
}

#[derive(Clone, Copy)]
enum Trail<'a> {
    Root(&'a [&'a str]),
    Key(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    fn path(self) -> Vec<String> {
        match self {
            Self::Root(path) => path.iter().map(ToString::to_string).collect(),
            Self::Key(outer, key) => [outer.path(), vec![key.to_owned()]].concat(),
            Self::Index(outer, index) => [outer.path(), vec![index.to_string()]].concat(),
        }
    }
}

#[derive(Clone, Copy)]
struct Node<'a> {
    text: &'a str,
    value: &'a Value<'a>,
    trail: Trail<'a>,
    notes: &'a RefCell<Notes>,
}

impl<'a> Node<'a> {
    fn is_set_aside(self, value: &Value<'_>) -> bool {
        self.notes.borrow().set_aside.contains(&std::ptr::from_ref(value).addr())
    }

    fn set_aside(self, message: Option<String>) {
        let mut notes = self.notes.borrow_mut();
        notes.set_aside.insert(std::ptr::from_ref(self.value).addr());
        if let Some(message) = message {
            notes.problems.push(Problem { path: self.trail.path(), message, line: None });
        }
    }

    fn noting<T>(self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| {
            if !fault.noted {
                self.set_aside((!self.follows_from_another(&fault)).then(|| fault.message.clone()));
            }
            Fault { noted: true, ..fault }
        })
    }

    /// Whether the fault is only the gap that a part left when it was set aside.
    fn follows_from_another(self, fault: &Fault) -> bool {
        match (self.value.get_ref(), fault.missing_key) {
            (DeValue::Table(table), Some(missing)) => table
                .iter()
                .any(|(key, value)| self.is_set_aside(value) && typos(key.get_ref(), missing).is_some()),
            (DeValue::Table(table), None) => table.values().any(|value| self.is_set_aside(value)),
            (DeValue::Array(items), _) => items.iter().any(|item| self.is_set_aside(item)),
            _ => false,
        }
    }

    fn entry(&'a self, key: &'a str, value: &'a Value<'a>) -> Self {
        Self { value, trail: Trail::Key(&self.trail, key), ..*self }
    }

    fn entries(self, table: &'a DeTable<'a>) -> Entries<'a> {
        Entries { table: self, rest: table.iter(), next: None }
    }

    fn visit_list<'de, V: Visitor<'de>>(self, items: &'a [Value<'a>], visitor: V) -> Result<V::Value, Fault> {
        self.refuse_decimal_commas(items)?;
        let mut list = Items { list: self, items, next: 0 };
        let value = visitor.visit_seq(&mut list)?;
        if list.next < items.len() {
            return Err(Fault::invalid_length(items.len(), &format!("a list of {}", list.next).as_str()));
        }
        Ok(value)
    }

    /// `[1,5, 2]` is valid TOML, but its spacing says that two numbers were meant.
    fn refuse_decimal_commas(self, items: &[Value<'_>]) -> Result<(), Fault> {
        let is_short_and_whole = items.len() <= 8 && items.iter().all(|item| item.get_ref().is_integer());
        let written = self.text.get(self.value.span()).unwrap_or_default();
        let has_wide_gap = items.windows(2).any(|pair| pair[1].span().start > pair[0].span().end + 1);
        if is_short_and_whole && has_wide_gap && has_decimal_comma(written) && !written.contains('\n') {
            return Err(Fault::custom(format_args!(
                "{written} seems to hold a decimal comma; {USE_A_POINT}, or put a space after every comma"
            )));
        }
        Ok(())
    }
}

fn visit_integer<'de, V: Visitor<'de>>(integer: &DeInteger<'_>, visitor: V) -> Result<V::Value, Fault> {
    let (digits, radix) = (integer.as_str(), integer.radix());
    match (i64::from_str_radix(digits, radix), u64::from_str_radix(digits, radix)) {
        (Ok(signed), _) => visitor.visit_i64(signed),
        (_, Ok(unsigned)) => visitor.visit_u64(unsigned),
        _ => Err(Fault::custom(format_args!(
            "{integer} is too large; use a smaller number, or a form like 1e20"
        ))),
    }
}

impl<'de> de::Deserializer<'de> for Node<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value.get_ref() {
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Integer(integer) => visit_integer(integer, visitor),
            DeValue::Float(float) => visitor.visit_f64(float.as_str().parse().map_err(Fault::custom)?),
            DeValue::Boolean(value) => visitor.visit_bool(*value),
            DeValue::Datetime(_) => Err(Fault::invalid_type(Unexpected::Other("a date or time"), &visitor)),
            DeValue::Array(items) => self.visit_list(items, visitor),
            DeValue::Table(table) => visitor.visit_map(self.entries(table)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let table = match self.value.get_ref() {
            DeValue::Table(table) => table,
            DeValue::Array(_) => return Err(Fault::invalid_type(Unexpected::Seq, &visitor)),
            _ => return self.deserialize_any(visitor),
        };
        for (key, value) in table {
            let key = key.get_ref().as_ref();
            if !known.contains(&key) && !self.is_set_aside(value) {
                let has_room = self.notes.borrow().problems.len() < MAX_PROBLEMS;
                self.entry(key, value)
                    .set_aside(has_room.then(|| unknown_name("key", key, known.iter().copied())));
            }
        }
        visitor.visit_map(self.entries(table))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.value.get_ref() {
            DeValue::String(word) => {
                let exact = known.iter().find(|known| *known == word);
                let found =
                    exact.or_else(|| known.iter().find(|known| known.eq_ignore_ascii_case(word.trim())));
                visitor.visit_enum(StrDeserializer::new(found.copied().unwrap_or(word)))
            }
            DeValue::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries(table)))
            }
            _ => Err(Fault::custom(format_args!("this is not allowed; use one of `{}`", known.join("`, `")))),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map identifier
    }
}

struct Items<'a> {
    list: Node<'a>,
    items: &'a [Value<'a>],
    next: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        while let Some(value) = self.items.get(self.next) {
            self.next += 1;
            if !self.list.is_set_aside(value) {
                let item = Node { value, trail: Trail::Index(&self.list.trail, self.next - 1), ..self.list };
                return item.noting(seed.deserialize(item)).map(Some);
            }
        }
        Ok(None)
    }
}

struct Entries<'a> {
    table: Node<'a>,
    rest: <&'a DeTable<'a> as IntoIterator>::IntoIter,
    next: Option<(&'a str, &'a Value<'a>)>,
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let next = self.rest.find(|(_, value)| !self.table.is_set_aside(value));
        self.next = next.map(|(key, value)| (key.get_ref().as_ref(), value));
        let Some((key, value)) = self.next else { return Ok(None) };
        self.table.entry(key, value).noting(seed.deserialize(StrDeserializer::new(key))).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, value) =
            self.next.take().ok_or_else(|| Fault::custom("a value was read before its key"))?;
        let entry = self.table.entry(key, value);
        entry.noting(seed.deserialize(entry))
    }
}
