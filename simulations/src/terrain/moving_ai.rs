//! Maps in the format of the Moving AI Lab's benchmarks.

use std::path::Path;

use super::Terrain;
use crate::input::{InputError, read_text};

/// Room for the largest map.
const MAX_BYTES: usize = 20 << 20;

impl Terrain {
    /// Reads a Moving AI map, in cells of size 1.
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

fn parse(text: &str) -> Result<Terrain, (usize, String)> {
    let mut lines = (1..).zip(text.trim_start_matches('\u{feff}').trim_end().lines().map(str::trim_end));
    let (mut terrain, mut last) = read_header(&mut lines)?;
    let height = terrain.rows();
    for row in 0..height {
        let ended =
            || (last, format!("the map ends after {row} of {height} rows; add the rest, or mend `height`"));
        let (line, symbols) = lines.next().ok_or_else(ended)?;
        terrain.read_row(row, symbols).map_err(|problem| (line, problem))?;
        last = line;
    }
    match lines.find(|(_, text)| !text.is_empty()) {
        Some((line, _)) => {
            Err((line, format!("the map has over {height} rows; remove the rest, or mend `height`")))
        }
        None => Ok(terrain),
    }
}

/// Bare ground of the right size, and the line of the word `map`.
fn read_header<'a>(lines: &mut impl Iterator<Item = Line<'a>>) -> Result<(Terrain, usize), (usize, String)> {
    const HEADER: &str = "start with the lines `type octile`, `height H`, `width W` and `map`";
    let (mut width, mut height, mut last) = (None, None, 1);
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
            (["type", "octile"], ..) => {}
            (["width", cells], None, _) => width = Some(side(cells)?),
            (["height", cells], _, None) => height = Some(side(cells)?),
            (["map"], Some(width), Some(height)) => {
                return Ok((Terrain::open(width, height).map_err(|problem| (line, problem))?, line));
            }
            _ => return Err((line, format!("`{text}` does not belong here; {HEADER}"))),
        }
    }
    Err((last, format!("the header is incomplete; {HEADER}")))
}
