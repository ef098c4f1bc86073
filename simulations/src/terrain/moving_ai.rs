//! Maps in the formats of the Moving AI Lab's benchmarks: `octile`, and `octile-corner`, which has heights.

use std::path::Path;
use std::sync::Arc;

use super::Terrain;
use super::heights::corners_of;
use crate::input::{InputError, read_text};

/// Room for the largest map without heights.
const MAX_BYTES: usize = 20 << 20;
/// The digit of a corner at height 0.
const ZERO_LEVEL: f32 = 2.0;

impl Terrain {
    /// Reads a Moving AI map, in cells of size 1. A level of height is as high as a cell is wide.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        Self::from_text(&read_text(path.as_ref(), MAX_BYTES)?, path)
    }

    /// As [`load`](Self::load). `path` names the text in messages.
    pub fn from_text(text: &str, path: impl AsRef<Path>) -> Result<Self, InputError> {
        // Lines may end in a carriage return alone.
        let text = if text.contains('\n') { text } else { &text.replace('\r', "\n") };
        parse(text).map_err(|(line, problem)| InputError::new(path.as_ref(), Some(line), problem))
    }
}

type Line<'a> = (usize, &'a str);
/// With its line.
type Problem = (usize, String);

struct Header {
    /// Whether the type is `octile-corner`, in which the width and height count corners.
    has_corners: bool,
    width: usize,
    height: usize,
    /// That of the word `map`.
    line: usize,
}

fn parse(text: &str) -> Result<Terrain, Problem> {
    let mut lines = (1..).zip(text.trim_start_matches('\u{feff}').trim_end().lines().map(str::trim_end));
    let header = read_header(&mut lines)?;
    let (count, makeup) = if header.has_corners {
        (2 * header.height, format!(" ({0} of heights, then {0} of cells)", header.height))
    } else {
        (header.height, String::new())
    };
    let rows: Vec<_> = lines.by_ref().take(count).collect();
    let terrain = if header.has_corners { read_corners(&header, &rows) } else { read_cells(&header, &rows) }?;
    if rows.len() < count {
        let found = rows.len();
        let problem =
            format!("the map ends after {found} of {count} rows{makeup}; add the rest, or mend `height`");
        return Err((header.line + found, problem));
    }
    match lines.find(|(_, text)| !text.is_empty()) {
        Some((line, _)) => {
            Err((line, format!("the map has over {count} rows{makeup}; remove the rest, or mend `height`")))
        }
        None => Ok(terrain),
    }
}

fn read_cells(header: &Header, rows: &[Line<'_>]) -> Result<Terrain, Problem> {
    let mut terrain = Terrain::open(header.width, header.height).map_err(|problem| (header.line, problem))?;
    for (row, &(line, symbols)) in rows.iter().enumerate() {
        terrain.read_row(row, symbols).map_err(|problem| (line, problem))?;
    }
    Ok(terrain)
}

/// A small letter is a ramp between its corners. Any other cell is level with its first corner.
fn read_corners(header: &Header, rows: &[Line<'_>]) -> Result<Terrain, Problem> {
    let Header { width, height, line, .. } = *header;
    if width.min(height) < 2 {
        return Err((line, "`width` and `height` count corners here; make each at least 2".to_owned()));
    }
    let mut terrain = Terrain::open(width - 1, height - 1).map_err(|problem| (line, problem))?;
    let (mut levels, mut heights) = (Vec::new(), Vec::new());
    for (number, &(line, symbols)) in rows.iter().enumerate() {
        let found = symbols.chars().count();
        if found != width {
            let problem =
                format!("this row has {found} corners, but the map is {width} wide; make all rows as long");
            return Err((line, problem));
        }
        let Some(row) = number.checked_sub(height) else {
            levels.extend(read_levels(symbols, height).map_err(|problem| (line, problem))?);
            continue;
        };
        // The last row and column start no cell.
        if row < terrain.rows() {
            let symbols: String = symbols.chars().take(terrain.columns()).collect();
            terrain.read_row(row, &symbols).map_err(|problem| (line, problem))?;
            heights.extend(symbols.chars().enumerate().map(|(column, symbol)| {
                let corners = corners_of(&levels, terrain.columns(), [column, row]);
                if symbol.is_ascii_lowercase() { corners } else { [corners[0]; 4] }
            }));
        }
    }
    terrain.heights = Some(Arc::new(heights));
    Ok(terrain)
}

fn read_levels(digits: &str, height: usize) -> Result<Vec<f32>, String> {
    let level = |(column, symbol): (usize, char)| match symbol.to_digit(10) {
        Some(digit) => Ok(digit as f32 - ZERO_LEVEL),
        None => Err(format!(
            "column {column}: {symbol:?} is not a height; the first {height} rows hold digits, so use 0 to 9, \
             or mend `height`"
        )),
    };
    (1..).zip(digits.chars()).map(level).collect()
}

fn read_header<'a>(lines: &mut impl Iterator<Item = Line<'a>>) -> Result<Header, Problem> {
    const HEADER: &str =
        "start with the lines `type octile` or `type octile-corner`, `height H`, `width W` and `map`";
    let (mut has_corners, mut width, mut height, mut last) = (None, None, None, 1);
    for (line, text) in lines.filter(|(_, text)| !text.is_empty()) {
        last = line;
        let text = text.to_ascii_lowercase();
        let side = |word: &str| {
            let limit = Terrain::MAX_SIDE;
            let cells = word.parse().ok().filter(|cells| (1..=limit).contains(cells));
            cells.ok_or((
                line,
                format!("`{word}` is not allowed; use a whole number from 1 to the limit of {limit}"),
            ))
        };
        match (text.split_whitespace().take(3).collect::<Vec<_>>().as_slice(), width, height) {
            (["type", "octile"], ..) if has_corners != Some(true) => has_corners = Some(false),
            (["type", "octile-corner"], ..) if has_corners != Some(false) => has_corners = Some(true),
            (["width", cells], None, _) => width = Some(side(cells)?),
            (["height", cells], _, None) => height = Some(side(cells)?),
            (["map"], Some(width), Some(height)) => {
                return Ok(Header { has_corners: has_corners == Some(true), width, height, line });
            }
            _ => return Err((line, format!("`{text}` does not belong here; {HEADER}"))),
        }
    }
    Err((last, format!("the header is incomplete; {HEADER}")))
}
