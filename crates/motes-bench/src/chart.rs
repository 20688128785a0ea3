//! The README's chart, as SVG.
//!
//! It has no background, and only middle tones, so that it reads on a light page and a dark one.

use crate::table::figure;

const TEXT: &str = "#768390";
const MOTES: &str = "#e8711a";
const OTHERS: &str = "#8b98a5";

// In pixels.
const PANEL_WIDTH: usize = 420;
const LABEL_WIDTH: usize = 150;
const LONGEST_BAR: f64 = 200.0;
const LINE: usize = 22;

const COLUMNS: usize = 2;
const CAPTION: &str = "Millions of particles a second, on one thread. Longer is faster; each panel has its own scale.";

/// One load's sides, each with its nanoseconds a particle.
pub struct Panel {
    title: String,
    bars: Vec<(&'static str, f64)>,
}

impl Panel {
    /// Sides that were skipped are left out. Those whose names start with Motes stand out.
    pub fn new(title: String, sides: impl IntoIterator<Item = (&'static str, f64)>) -> Self {
        let bars = sides.into_iter().filter(|(_, time)| time.is_finite());
        Self {
            title,
            bars: bars.collect(),
        }
    }

    fn draw(&self, left: usize, top: usize) -> String {
        let mut svg = text(
            left,
            top,
            r#"font-weight="bold" font-size="14""#,
            &self.title,
        );
        let fastest = self.bars.iter().map(|bar| bar.1).fold(f64::MAX, f64::min);
        for (line, &(name, time)) in self.bars.iter().enumerate() {
            let (x, y) = (left + LABEL_WIDTH, top + (line + 1) * LINE);
            let length = (LONGEST_BAR * fastest / time).round().max(1.0) as usize;
            let fill = if name.starts_with("Motes") {
                MOTES
            } else {
                OTHERS
            };
            svg += &text(x - 8, y, r#"text-anchor="end""#, name);
            svg += &format!(
                r#"<rect x="{x}" y="{}" width="{length}" height="15" rx="2" fill="{fill}"/>"#,
                y - 12
            );
            svg += &text(
                x + length + 6,
                y,
                r#"font-weight="bold""#,
                &figure(1e3 / time),
            );
        }
        svg
    }
}

fn text(x: usize, y: usize, attributes: &str, words: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\" {attributes}>{words}</text>\n")
}

/// The panels in rows, over a caption.
pub fn draw(panels: &[&Panel]) -> String {
    let (mut body, mut top) = (String::new(), LINE);
    for row in panels.chunks(COLUMNS) {
        for (column, panel) in row.iter().enumerate() {
            body += &panel.draw(column * PANEL_WIDTH, top);
        }
        let bars = row.iter().map(|panel| panel.bars.len()).fold(0, usize::max);
        top += (bars + 2) * LINE;
    }
    body += &text(0, top - LINE / 2, r#"font-size="12""#, CAPTION);
    let width = COLUMNS * PANEL_WIDTH;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{top}\" \
         viewBox=\"0 0 {width} {top}\" font-family=\"sans-serif\" font-size=\"13\" \
         fill=\"{TEXT}\">\n{body}</svg>\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_four_times_as_slow_gets_a_quarter_of_the_bar_and_a_skipped_one_none() {
        let sides = [("Motes", 8.0), ("by hand", 2.0), ("absent", f64::NAN)];
        let svg = draw(&[&Panel::new("Load".to_owned(), sides)]);
        let bars = Vec::from_iter(svg.lines().filter(|line| line.starts_with("<rect")));
        assert_eq!(bars.len(), 2);
        assert!(
            [r#"width="50""#, MOTES, ">125<"]
                .iter()
                .all(|part| bars[0].contains(part))
        );
        assert!(
            [r#"width="200""#, OTHERS, ">500<"]
                .iter()
                .all(|part| bars[1].contains(part))
        );
    }
}
