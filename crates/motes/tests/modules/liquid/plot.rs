//! The guide's plot of a dam break, as SVG.

/// A time, and the front then.
type Point = (f32, f32);

const FLAT: &str = r##"fill="none" stroke="#0b6fc2" stroke-width="2""##;
const SOLID: &str = r##"fill="none" stroke="#d9730d" stroke-width="2" stroke-dasharray="6 4""##;

/// The place in pixels.
fn place((time, front): Point) -> (f32, f32) {
    (56.0 + time * 90.0, 312.0 - front * 37.0)
}

fn line(points: &[Point], style: &str) -> String {
    let places = points.iter().copied().map(place);
    let places = Vec::from_iter(places.map(|(x, y)| format!("{x:.1},{y:.1}")));
    format!(r#"<polyline points="{}" {style}/>"#, places.join(" "))
}

fn text(at: Point, anchor: &str, words: &str) -> String {
    let (x, y) = place(at);
    format!(r#"<text x="{x:.1}" y="{y:.1}" dy="4" text-anchor="{anchor}">{words}</text>"#)
}

fn dot(at: Point) -> String {
    let (x, y) = place(at);
    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="4"/>"#)
}

/// The two simulated curves, over the measurements and their margins.
pub fn fronts(measured: &[Point], flat: &[Point], solid: &[Point]) -> String {
    let mut parts = vec![
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="560" height="360" font-family="sans-serif" font-size="13">"#.into(),
        r#"<rect width="560" height="360" fill="white"/>"#.into(),
        r#"<text transform="translate(22 164) rotate(-90)" text-anchor="middle">front / a</text>"#.into(),
        text((2.7, -0.95), "middle", "t · √(2g / a)"),
    ];
    for front in (0..=8u8).map(f32::from) {
        parts.push(line(&[(0.0, front), (5.4, front)], r##"stroke="#e4e4e4""##));
        parts.push(text((-0.1, front), "end", &front.to_string()));
    }
    for time in (0..=5u8).map(f32::from) {
        parts.push(text((time, -0.4), "middle", &time.to_string()));
    }
    parts.extend([line(flat, FLAT), line(solid, SOLID)]);
    for &(time, front) in measured {
        let margin = [(time, front * 0.8), (time, front * 1.2)];
        parts.extend([line(&margin, r#"stroke="black""#), dot((time, front))]);
    }
    parts.extend([
        dot((0.3, 7.5)),
        text((0.55, 7.5), "start", "Martin and Moyce, 1952, ± 20%"),
        line(&[(0.15, 6.5), (0.45, 6.5)], FLAT),
        text((0.55, 6.5), "start", "Motes in 2D"),
        line(&[(0.15, 5.5), (0.45, 5.5)], SOLID),
        text((0.55, 5.5), "start", "Motes in 3D"),
        "</svg>\n".into(),
    ]);
    parts.join("\n")
}
