//! Reading users' files, and telling them what is wrong.

use std::fmt::{self, Write as _};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A mistake, a warning or a failed expectation, and where to look.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The scenario or map.
    pub file: PathBuf,
    /// Counted from 1.
    pub line: Option<usize>,
    /// What is wrong, and how to mend it.
    pub text: String,
}

impl Message {
    pub(crate) fn new(file: &Path, line: Option<usize>, text: impl fmt::Display) -> Self {
        Self { file: file.to_owned(), line, text: text.to_string() }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map_or(String::new(), |line| format!(":{line}"));
        write!(f, "{}{line}: {}", Plain(&self.file.to_string_lossy()), Plain(&self.text))
    }
}

/// Shows users' text on one line, with nothing that a terminal would obey, and without a very long middle.
pub(crate) struct Plain<'a>(pub &'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const EACH_END: usize = 400;
        let middle = EACH_END..self.0.chars().count().saturating_sub(EACH_END);
        let mut shown = String::new();
        for (at, letter) in self.0.chars().enumerate() {
            match letter {
                _ if middle.contains(&at) => shown.extend((at == EACH_END).then_some('…')),
                _ if letter.is_control() => write!(shown, "{}", letter.escape_default())?,
                _ => shown.push(letter),
            }
        }
        f.pad(&shown)
    }
}

/// A scenario or map was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .messages.iter().map(Message::to_string).collect::<Vec<_>>().join("\n"))]
pub struct InputError {
    /// Every mistake that was found; never empty.
    pub messages: Vec<Message>,
}

impl InputError {
    pub(crate) fn new(file: &Path, line: Option<usize>, text: impl fmt::Display) -> Self {
        Self { messages: vec![Message::new(file, line, text)] }
    }

    pub(crate) fn from_problems(file: &Path, error: &swarmlock::Error) -> Self {
        let message = |problem: &swarmlock::Problem| {
            let mut without_line = problem.clone();
            let line = without_line.line.take();
            Message::new(file, line, without_line)
        };
        Self { messages: error.problems().iter().map(message).collect() }
    }
}

/// Reads UTF-8, or UTF-16 with a byte-order mark. It never reads past the limit, so a device cannot fill memory.
pub(crate) fn read_text(path: &Path, max_bytes: usize) -> Result<String, InputError> {
    let refuse = |text: String| InputError::new(path, None, text);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(format!("cannot be read: {error}; check the path")))?;
    if bytes.len() > max_bytes {
        return Err(refuse(format!(
            "the file is over the limit of {} MiB; use a smaller one",
            max_bytes >> 20
        )));
    }
    let wide = |pairs: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = pairs.as_chunks();
        let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
        text.ok()
            .filter(|_| rest.is_empty())
            .ok_or_else(|| refuse("broken UTF-16; save it as UTF-8".to_owned()))
    };
    match bytes.as_slice() {
        [0xff, 0xfe, pairs @ ..] => wide(pairs, u16::from_le_bytes),
        [0xfe, 0xff, pairs @ ..] => wide(pairs, u16::from_be_bytes),
        _ => String::from_utf8(bytes).map_err(|error| {
            let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = good.split(|byte| *byte == b'\n').count();
            InputError::new(path, Some(line), "this is not UTF-8 text; save the file as UTF-8")
        }),
    }
}
