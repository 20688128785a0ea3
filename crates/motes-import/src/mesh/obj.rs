//! Wavefront OBJ: `v`, `vt`, `vn` and `f`. Other statements are skipped.

use std::collections::HashMap;

use earcut::{Earcut, utils3d::project3d_to_2d};
use motes_core::Vertex;

use super::{Parsed, Triangles, within_limit};

/// The most corners of one face. Cutting it into triangles may take their square in time.
const MAX_CORNERS: usize = 4096;

pub(super) fn read(bytes: &[u8]) -> Parsed<Triangles> {
    // Only names and comments have letters beyond ASCII, and they come in any encoding.
    let text = String::from_utf8_lossy(bytes);
    if text.trim_end_matches('\0').contains('\0') {
        return Err("it is not UTF-8 text, as an OBJ file must be".into());
    }
    let text = text.trim_matches(['\u{feff}', '\0']).replace("\r\n", "\n");
    let mut reader = Reader::default();
    let mut words = Vec::new();
    let mut lines = text.split(['\n', '\r']).zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        let line = without_comment(line).trim_end();
        let continued = line.strip_suffix('\\');
        words.extend(continued.unwrap_or(line).split_whitespace());
        if continued.is_none() || lines.peek().is_none() {
            (reader.statement(&words)).map_err(|cause| format!("line {number}: {cause}"))?;
            words.clear();
        }
    }
    if reader.triangles.vertices.is_empty() {
        return Err("the mesh has no triangles: no line starts with `f`, as a face does".into());
    }
    Ok(reader.triangles)
}

/// A `#` after a number's point starts no comment: Windows prints infinity as `1.#INF`.
fn without_comment(line: &str) -> &str {
    let mut marks = line.match_indices('#').map(|(at, _)| &line[..at]);
    marks.find(|before| !before.ends_with('.')).unwrap_or(line)
}

#[derive(Default)]
struct Reader {
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    /// The vertex that was made for a position, a uv and a normal.
    made: HashMap<(usize, Option<usize>, Option<usize>), u32>,
    triangles: Triangles,
    cutter: Earcut<f64>,
}

impl Reader {
    fn statement(&mut self, words: &[&str]) -> Parsed<()> {
        let Some((keyword, values)) = words.split_first() else {
            return Ok(());
        };
        match keyword.to_ascii_lowercase().as_str() {
            "v" => self.positions.push(numbers(values, 3)?),
            "vn" => self.normals.push(numbers(values, 3)?),
            "vt" => {
                let [u, v] = numbers(values, 1)?;
                self.uvs.push([u, 1.0 - v]);
            }
            "f" => self.face(values)?,
            _ => {}
        }
        within_limit(self.positions.len(), "vertices")?;
        within_limit(self.triangles.corners.len(), "triangles")
    }

    fn face(&mut self, corners: &[&str]) -> Parsed<()> {
        let count = corners.len();
        if count < 3 {
            return Err(format!("a face needs 3 corners or more, but has {count}"));
        } else if count > MAX_CORNERS {
            return Err(format!("a face is past the limit of {MAX_CORNERS} corners"));
        }
        let corners: Vec<u32> = (corners.iter().map(|c| self.corner(c))).collect::<Parsed<_>>()?;
        if let [a, b, c] = corners[..] {
            self.triangles.corners.push([a, b, c]);
            return Ok(());
        }
        // A face may be concave, so a fan will not do. One with no area gives no triangles.
        let position = |&corner: &u32| self.triangles.vertices[corner as usize].position;
        let points: Vec<_> = (corners.iter().map(|c| position(c).map(f64::from))).collect();
        let (mut flat, mut cut) = (Vec::new(), Vec::<usize>::new());
        if project3d_to_2d(&points, count, &mut flat) {
            self.cutter.earcut(flat, &[], &mut cut);
        }
        let triangles = cut.as_chunks::<3>().0.iter();
        (self.triangles.corners).extend(triangles.map(|triangle| triangle.map(|i| corners[i])));
        Ok(())
    }

    /// The vertex for `position`, `position/uv`, `position//normal` or `position/uv/normal`.
    fn corner(&mut self, word: &str) -> Parsed<u32> {
        let mut parts = word.splitn(3, '/');
        let first = parts.next().unwrap_or_default();
        let position = index(first, self.positions.len(), "v")?;
        let mut optional = |count, keyword| {
            let part = parts.next().filter(|part| !part.is_empty());
            part.map(|part| index(part, count, keyword)).transpose()
        };
        let uv = optional(self.uvs.len(), "vt")?;
        let normal = optional(self.normals.len(), "vn")?;
        let vertices = &mut self.triangles.vertices;
        Ok(*self.made.entry((position, uv, normal)).or_insert_with(|| {
            vertices.push(Vertex {
                position: self.positions[position],
                normal: normal.map_or([0.0; 3], |normal| self.normals[normal]),
                uv: uv.map_or([0.0; 2], |uv| self.uvs[uv]),
            });
            vertices.len() as u32 - 1
        }))
    }
}

/// The first `N` numbers, of which those after the `needed` ones may be left out.
fn numbers<const N: usize>(words: &[&str], needed: usize) -> Parsed<[f32; N]> {
    if words.len() < needed {
        let found = words.len();
        return Err(format!("it has {found} of the {needed} numbers it needs"));
    }
    let mut numbers = [0.0; N];
    for (number, word) in numbers.iter_mut().zip(words) {
        let parsed = word.parse().ok().filter(|x: &f32| x.is_finite());
        *number = parsed.ok_or_else(|| format!("`{word:.40}` is not a finite number"))?;
    }
    Ok(numbers)
}

/// Files count from 1, or from -1 backwards, among the `count` statements of that `keyword` so far.
fn index(word: &str, count: usize, keyword: &str) -> Parsed<usize> {
    let written: isize = (word.parse()).map_err(|_| format!("`{word:.40}` is not an index"))?;
    let index = match written {
        ..0 => count.checked_add_signed(written),
        0 => return Err("an index is 0, but they count from 1".into()),
        1.. => Some(written as usize - 1),
    };
    index.filter(|&index| index < count).ok_or_else(|| {
        format!("a face names `{keyword}` number {written}, but only {count} come before it")
    })
}
