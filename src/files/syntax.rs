//! From text to a tree of values: the limits, and advice on the usual slips.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::base::{Error, Problem};

pub(super) const MAX_BYTES: usize = 16 << 20;
// A parsed table takes about a kilobyte and a token about a hundred bytes, whatever their length in the file.
const MAX_TOKENS: usize = 6_000_000;
const MAX_TABLES: usize = 400_000;

pub(super) const USE_A_POINT: &str = "write decimals with a point, as in 1.5";

pub(super) fn parse(text: &str) -> Result<Spanned<DeValue<'_>>, Error> {
    check_size(text)?;
    match DeTable::parse(text) {
        Ok(root) => Ok(Spanned::new(root.span(), DeValue::Table(root.into_inner()))),
        Err(error) => {
            let at = error.span().map(|span| span.start);
            let advice = advice(text, at.unwrap_or(0), error.message());
            let message =
                format!("{}{}", error.message(), advice.map_or(String::new(), |a| format!("; {a}")));
            let line = at.map(|at| 1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count());
            Err(Error { problems: vec![Problem { path: Vec::new(), message, line }] })
        }
    }
}

pub(super) fn has_decimal_comma(text: &str) -> bool {
    text.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit())
}

fn check_size(text: &str) -> Result<(), Error> {
    let refuse = |limit| Err(Error::at(&[], format!("the file is over the limit of {limit}; split it up")));
    if text.len() > MAX_BYTES {
        return refuse(format!("{} MiB", MAX_BYTES >> 20));
    }
    let (mut tables, mut dots, mut starts_line) = (0, 0, true);
    for (count, token) in toml_parser::Source::new(text).lex().enumerate() {
        // Each dot of a key opens a table. A number has one dot at most, and no `=` follows it.
        match token.kind() {
            TokenKind::Whitespace => {}
            TokenKind::Dot => (tables, dots) = (tables + dots.min(1), dots + 1),
            TokenKind::Equals => (tables, dots) = (tables + dots.min(1), 0),
            TokenKind::LeftCurlyBracket => (tables, dots) = (tables + 1, 0),
            TokenKind::LeftSquareBracket if starts_line => (tables, dots) = (tables + 1, 1),
            TokenKind::Comma | TokenKind::Newline => dots = 0,
            _ => {}
        }
        starts_line =
            token.kind() == TokenKind::Newline || starts_line && token.kind() == TokenKind::Whitespace;
        if count >= MAX_TOKENS {
            return refuse(format!("{MAX_TOKENS} words, spaces and signs"));
        }
        if tables > MAX_TABLES {
            return refuse(format!("{MAX_TABLES} tables"));
        }
    }
    Ok(())
}

fn advice(text: &str, at: usize, message: &str) -> Option<&'static str> {
    let (before, after) = text.split_at_checked(at)?;
    let before = before.rsplit('\n').next()?;
    let line = format!("{before}{}", after.split('\n').next()?);
    let has_comma_in_value = line.split('=').skip(1).any(|value| {
        let number = value.trim_start().split(|c: char| !c.is_ascii_digit() && !"+-,".contains(c)).next();
        number.is_some_and(has_decimal_comma)
    });
    if message.contains("recurs") {
        Some("nest lists and tables less than 80 deep")
    } else if has_comma_in_value {
        Some(USE_A_POINT)
    } else if line.contains(['“', '”', '‘', '’']) {
        Some("use straight quotes, as in \"name\"")
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{2212}']) {
        Some("retype the line with plain spaces and minus signs")
    } else if message.contains("unquoted key") {
        Some("put a name with other characters in quotes, as in [profiles.\"épée\"]")
    } else if message.contains("duplicate key") {
        Some("remove one of the two")
    } else {
        None
    }
}
