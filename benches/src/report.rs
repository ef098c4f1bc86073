//! Markdown tables, and files under `target/`.

use std::path::Path;
use std::{fs, io};

/// Prints the head of a Markdown table. Rows follow one by one, as they are measured.
pub fn print_head(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

pub fn print_cells(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}

/// Prints a row of a Markdown table. Numbers of type `f64` get three significant digits.
#[macro_export]
macro_rules! print_row {
    ($($cell:expr),+ $(,)?) => {
        $crate::report::print_cells(&[$($crate::report::Cell::text(&$cell)),+])
    };
}

/// A value as it is shown in a table.
pub trait Cell {
    fn text(&self) -> String;
}

impl Cell for f64 {
    fn text(&self) -> String {
        let decimals = [100.0, 10.0, 1.0].iter().filter(|limit| self.abs() < **limit).count();
        format!("{self:.decimals$}")
    }
}

impl Cell for usize {
    fn text(&self) -> String {
        match self / 1000 {
            0 => self.to_string(),
            thousands => format!("{},{:03}", thousands.text(), self % 1000),
        }
    }
}

impl Cell for bool {
    fn text(&self) -> String {
        if *self { "yes" } else { "**no**" }.to_owned()
    }
}

impl Cell for &str {
    fn text(&self) -> String {
        (*self).to_owned()
    }
}

impl Cell for String {
    fn text(&self) -> String {
        self.clone()
    }
}

impl<T: Cell> Cell for Option<T> {
    fn text(&self) -> String {
        self.as_ref().map_or_else(|| "-".to_owned(), T::text)
    }
}

pub fn checksum_text(checksum: u64) -> String {
    format!("{checksum:016x}")
}

/// Whether this build may use AVX2, for which the goals are higher.
pub const AVX2: bool = cfg!(target_feature = "avx2");

/// Names the build, for headings.
pub const BUILD: &str = if AVX2 { "AVX2 build" } else { "plain build" };

/// Writes a file into `target/` under the workspace root, and says so.
pub fn save(name: &str, text: &str) -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target");
    let path = folder.join(name);
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(&path, text))
        .map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display())))?;
    eprintln!("\nWrote target/{name}.");
    Ok(())
}

pub fn save_json(name: &str, value: &impl serde::Serialize) -> io::Result<()> {
    save(name, &(serde_json::to_string_pretty(value)? + "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_easy_to_read() {
        assert_eq!(
            [0.04567, 4.567, 45.67, 4567.0].map(|time| time.text()),
            ["0.046", "4.57", "45.7", "4567"]
        );
        assert_eq!([999_usize, 1_002_030].map(|count| count.text()), ["999", "1,002,030"]);
    }
}
