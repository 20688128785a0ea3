//! Tables, as Markdown that also lines up in a terminal, and the numbers in them.

use std::fmt;

/// What stands for a figure that was not measured.
pub const NOT_RUN: &str = "not run";

/// Rows of text under a header. All but the first column are set to the right.
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item: ToString>) -> Self {
        let mut table = Self { rows: Vec::new() };
        table.row(header);
        table
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item: ToString>) {
        let cells = cells.into_iter().map(|cell| cell.to_string());
        self.rows.push(cells.collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = |column: usize| {
            let cells = self.rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| cell.chars().count()).fold(3, usize::max)
        };
        let widths = Vec::from_iter((0..self.rows[0].len()).map(width));
        let rule = widths
            .iter()
            .enumerate()
            .map(|(column, &width)| match column {
                0 => "-".repeat(width),
                _ => "-".repeat(width - 1) + ":",
            });
        let rule = Vec::from_iter(rule);
        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                match column {
                    0 => write!(f, "| {cell:<width$} ")?,
                    _ => write!(f, "| {cell:>width$} ")?,
                }
            }
            writeln!(f, "|")?;
        }
        Ok(())
    }
}

/// A whole number, with commas between its thousands.
pub fn count(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A measurement to three digits, or to the nearest whole number if that has more. A side that was
/// skipped has NaN for its times.
pub fn figure(number: f64) -> String {
    match number {
        _ if number.is_nan() => NOT_RUN.to_owned(),
        ..9.995 => format!("{number:.2}"),
        ..99.95 => format!("{number:.1}"),
        _ if number.is_finite() => count(number.round() as usize),
        _ => number.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        let figures = [0.5, 9.996, 12.34, 99.96, 1_002_003.4, f64::NAN].map(figure);
        assert_eq!(
            figures,
            ["0.50", "10.0", "12.3", "100", "1,002,003", NOT_RUN]
        );
    }

    #[test]
    fn columns_line_up() {
        let mut table = Table::new(["load", "ns"]);
        table.row(["a", "1.25×"]);
        let expected = "| load |    ns |\n| ---- | ----: |\n| a    | 1.25× |\n";
        assert_eq!(table.to_string(), expected);
    }
}
