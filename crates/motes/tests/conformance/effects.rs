//! Writes random effects that use every part of the language.

use std::fmt::Write;

use fastrand::Rng;

/// The attributes that the effects change.
pub const ATTRIBUTES: [&str; 8] = [
    "position", "velocity", "size", "color", "heat", "tally", "spin", "age",
];

/// The first three stand alone. The rest are flyweights, or flyweights of flyweights.
pub const EMITTERS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Block {
    Spawn,
    SpawnFromSource,
    Update,
    Stage,
    Draw,
}

/// Whether an effect has grids and stages, and reads other particles.
#[derive(Clone, Copy, PartialEq)]
pub enum Others {
    Unseen,
    Seen,
}

/// Whether an effect may use the forms marked `~`, in which one rounding can change a great deal.
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "the CPU's suite and the GPU's use one each")]
pub enum Floats {
    Touchy,
    Steady,
}

/// An effect whose timed generators give `crowd` times the usual births.
pub fn random_effect(seed: u64, crowd: u32, others: Others, floats: Floats) -> String {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        block: Block::Update,
        loops: 0,
        visited: Vec::new(),
        reads_parent: false,
        reads_others: others == Others::Seen,
        floats,
    };
    let mut text = String::from(
        "param knob = 1.5\nvar phase = 0\n\
         param skin: texture = flake\nparam hull: mesh = rock\nparam stops: vec3[]\n\
         event poke { position = vec3(0), heat = 1, age = 0, spin = UP, velocity = UP }\n\
         export e0.death { position, life, tally }\nexport e1.ping { id, spin }\n\
         update { for i in 0..int(knob * 3) { phase += dt * random() } }\n",
    );
    if writer.reads_others {
        writer.grids(&mut text);
    }
    (0..EMITTERS).for_each(|index| writer.emitter(index, crowd, &mut text));
    text
}

pub struct Writer {
    pub rng: Rng,
    block: Block,
    /// How many loops are open. Their counters are `i0`, `i1` and so on.
    pub loops: usize,
    /// Which of them are over particles, which are `o0`, `o1` and so on.
    pub visited: Vec<usize>,
    reads_parent: bool,
    reads_others: bool,
    floats: Floats,
}

impl Writer {
    /// One of `forms`, with a fresh value for each `{f}` (float), `{v}` (vec3), `{i}` and `{b}`.
    pub fn one_of(&mut self, forms: &[&str], depth: u32) -> String {
        let is_allowed = |form: &&&str| self.floats == Floats::Touchy || !form.starts_with('~');
        let forms = Vec::from_iter(forms.iter().filter(is_allowed));
        let form = forms[self.rng.usize(..forms.len())].trim_start_matches('~');
        let mut pieces = form.split_inclusive('}');
        let mut text = String::new();
        for piece in &mut pieces {
            match piece.rsplit_once('{') {
                Some((before, kind @ ("f}" | "v}" | "i}" | "b}"))) => {
                    let value = self.value(kind.as_bytes()[0], depth.saturating_sub(1));
                    write!(text, "{before}{value}").unwrap();
                }
                _ => text.push_str(piece),
            }
        }
        text
    }

    fn value(&mut self, kind: u8, depth: u32) -> String {
        if depth == 0 || self.rng.u8(..4) == 0 {
            return self.leaf(kind);
        }
        let forms: &[&str] = match kind {
            b'f' => &[
                "({f} + {f})",
                "({f} - {f})",
                "~({f} * {f})",
                "~({f} / {f})",
                "~({f} % {f})",
                "min({f}, {f})",
                "clamp({f}, -1, {f})",
                "~mix({f}, {f}, {f})",
                "~sin({f})",
                "~atan2({f}, {f})",
                "~exp({f})",
                "~log({f})",
                "~pow({f}, {f})",
                "~sqrt({f})",
                "~fract({f})",
                "~round({f})",
                "smoothstep(0, 2, {f})",
                "length({v})",
                "~noise({v})",
                "~dot({v}, {v})",
                "~float({i})",
                "~from_bits({i})",
                "random_at({i})",
                "sin(float({i} & 63))",
                "sample(skin, vec2(random(), knob)).r",
                "~sample(skin, {v}.xy).a",
                "skin[{i}].color.g",
                "~curve({f}, 0: 1, 0.3: 0.2, 1: 0)",
                "~smooth_curve({f}, -1: {f}, 0.5: 2, 2: 0)",
                "(if {b} { {f} } else { {f} })",
            ],
            b'v' => &[
                "({v} + {v})",
                "~({v} * {f})",
                "vec3({f}, {f}, 1)",
                "~cross({v}, {v})",
                "~normalize({v})",
                "~in_cone({v}, {f})",
                "to_world({v})",
                "to_local({v})",
                "{v}.zxy",
                "(mesh_point(hull).normal + on_image(skin))",
                "stops[{i} % stops.count]",
                "~(mesh_point(hull).normal + on_mesh(hull) * {f})",
                "~(on_image(skin) * {f})",
            ],
            b'i' => &[
                "({i} + {i})",
                "({i} * {i})",
                "int({i} / {i})",
                "({i} % {i})",
                "({i} ^ {i})",
                "({i} << {i})",
                "({i} >> {i})",
                "max({i}, {i})",
                "~int({f})",
                "~float_bits({f})",
            ],
            _ => &[
                "~({f} < {f})",
                "~({f} >= {f})",
                "({i} == {i})",
                "({i} < {i})",
                "({b} && {b})",
                "({b} || {b})",
                "!{b}",
                "~camera.sees({v})",
            ],
        };
        self.one_of(forms, depth)
    }

    fn leaf(&mut self, kind: u8) -> String {
        let odds = if self.visited.is_empty() { 10 } else { 3 };
        if self.reads_others && self.rng.u8(..odds) == 0 {
            return self.read_of_others(kind);
        }
        let special = self.rng.u8(..3) == 0;
        let forms: &[&str] = match (kind, self.block) {
            (b'i', _) if special && self.loops > 0 => {
                return format!("i{}", self.rng.usize(..self.loops));
            }
            (b'f', _) if special && self.reads_parent => {
                &["parent.heat", "parent.life", "parent.size"]
            }
            (b'v', _) if special && self.reads_parent => &["parent.position", "parent.spin"],
            (b'i', _) if special && self.reads_parent => &["parent.links", "int(parent.alive)"],
            (b'i', Block::Draw) if special => &["copy"],
            (b'f', Block::SpawnFromSource) if special => &["source.heat", "source.age"],
            (b'v', Block::SpawnFromSource) if special => &["source.spin", "source.velocity"],
            (b'i', Block::Spawn | Block::SpawnFromSource) if special => &["nth", "total"],
            (b'f', _) => &[
                "heat",
                "size",
                "age",
                "life",
                "position.y",
                "random()",
                "random(-3, 3)",
                "knob",
                "phase",
                "time",
                "dt",
                "0.0",
                "2.5",
            ],
            (b'v', _) => &[
                "position",
                "velocity",
                "spin",
                "previous_position",
                "origin",
                "in_sphere(2)",
                "camera.position",
                "UP",
            ],
            (b'i', _) => &["id", "index", "tally", "seed", "3", "(-7)"],
            // Some of these split a page, and some hold for whole pages.
            _ => &[
                "(id % 3 == 0)",
                "(age > 0.2037)",
                "(random() < 0.02)",
                "(knob > 1)",
                "started",
            ],
        };
        self.one_of(forms, 0)
    }

    pub fn statements(&mut self, depth: u32) -> String {
        (0..self.rng.usize(1..4))
            .map(|_| self.statement(depth) + "\n")
            .collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        if self.reads_others && depth > 0 && self.rng.u8(..5) == 0 {
            return self.visit(depth);
        }
        match self.rng.u8(..12) {
            0 | 1 if depth > 0 => {
                let condition = self.value(b'b', 2);
                let [yes, no] = [0; 2].map(|_| self.statements(depth - 1));
                format!("if {condition} {{\n{yes}}} else {{\n{no}}}")
            }
            2 if depth > 0 => {
                let (counter, end) = (self.loops, self.value(b'i', 1));
                self.loops += 1;
                let jump = self.one_of(&["if {b} { break }", "if {b} { continue }", ""], 2);
                let body = self.statements(depth - 1);
                self.loops -= 1;
                format!("for i{counter} in 0..({end} & 7) {{\n{jump}\n{body}}}")
            }
            3 if self.block != Block::Draw => self.one_of(
                &[
                    "if {b} && random() < 0.1 { kill }",
                    "if {b} { signal ping }",
                ],
                2,
            ),
            4 if self.block == Block::Update => self.one_of(
                &[
                    "gravity()",
                    "~drag({f})",
                    "~bounce_plane(friction: 0.1)",
                    "~turbulence(3)",
                    "~collide_world({f} * 0.1, friction: 0.1)",
                    "~collide_world(response: id & 3, mask: {i})",
                ],
                1,
            ),
            5 if depth == 2 && self.rng.bool() => self.one_of(
                &["~let met = sweep(position, {v}, {f} * 0.1, {i}); spin = met.normal + met.velocity; tally += met.tag; heat = met.fraction", "tally += 1"],
                1,
            ),
            _ => self.one_of(
                &[
                    "heat = {f}",
                    "size = {f}",
                    "color = vec4({v}, {f})",
                    "spin += {v}",
                    "velocity = {v}",
                    "position += {v} * 0.1",
                    "tally = {i}",
                    "rotation += {f}",
                    "stretch.y = {f}",
                    "frame = {f}",
                    "if {b} { return }",
                ],
                3,
            ),
        }
    }

    pub fn body(&mut self, block: Block) -> String {
        self.block = block;
        self.statements(2)
    }

    fn emitter(&mut self, index: usize, crowd: u32, text: &mut String) {
        let parent = (index >= 3).then(|| self.rng.usize(index - 3..index));
        self.reads_parent = parent.is_some();
        let opening = match parent {
            Some(parent) => format!("of e{parent} {{"),
            None => self.one_of(&["{", "{", "{ space: local"], 0),
        };
        let capacity = [40, 300, 700][self.rng.usize(..3)] * crowd;
        let timing = self.one_of(&["", "delay: 0.1", "duration: 0.25, loop: true"], 0);
        writeln!(
            text,
            "emitter e{index} {opening}\ncapacity: {capacity}\n{timing}"
        )
        .unwrap();
        text.push_str("attr tally: int = 1\nattr spin = vec3(random(), 0, 1)\n");
        let mut scatter = "";
        if self.reads_others {
            text.push_str("attr visits: int = 0\n");
            scatter = "position += in_sphere(2)\n";
            if index == 0 {
                writeln!(text, "spawn burst({}) {{ {scatter}}}", capacity / 2).unwrap();
            }
        }
        for _ in 0..self.rng.usize(1..3) {
            let (when, block) = if parent.is_none() && (index == 0 || self.rng.bool()) {
                let forms = [
                    "rate(900 * N)",
                    "burst(280 * N, every: 0.2)",
                    "distance(30 * N)",
                    "each_step(N)",
                ];
                (
                    self.one_of(&forms, 0).replace('N', &crowd.to_string()),
                    Block::Spawn,
                )
            } else {
                let forms = [
                    "burst(2) on E.death",
                    "burst(1) on E.birth",
                    "burst(random(0, 3)) on E.ping",
                    if parent.is_some() {
                        "burst(random(0, 30)) on E.birth"
                    } else {
                        "burst(random(0, 99)) on poke"
                    },
                    "rate(12) on E",
                    "distance(2) on E",
                    "burst(2, every: 0.1) on E",
                ];
                let source = format!("e{}", parent.unwrap_or_else(|| self.rng.usize(..EMITTERS)));
                (
                    self.one_of(&forms, 0).replace('E', &source),
                    Block::SpawnFromSource,
                )
            };
            let lifetime = self.one_of(&["random(0, 0.5)", "0.3", "random() * knob", "20"], 0);
            let body = scatter.to_owned() + &self.body(block);
            writeln!(text, "spawn {when} {{\nlifetime = {lifetime}\n{body}}}").unwrap();
        }
        let body = self.body(Block::Update);
        let pings = self.one_of(&["~heat > 9", "tally % 5 == 2"], 0);
        writeln!(text, "update {{\nif {pings} {{ signal ping }}\n{body}}}").unwrap();
        if self.reads_others {
            self.stages(text);
        }
        for _ in 0..self.rng.usize(1..3) {
            self.reads_parent = parent.is_some();
            text.push_str(&self.drawing());
        }
        text.push_str("}\n");
    }

    fn drawing(&mut self) -> String {
        const SORTS: &[&str] = &["", "sort: depth,", "sort: newest_behind,"];
        const FLAT: &[&str] = &["", "facing: up,", "facing: free,", "tile: 0.7,"];
        let (kind, first, second): (_, &[&str], &[&str]) = match self.rng.u8(..8) {
            0 => ("point", SORTS, &[""]),
            1 => (
                "mesh",
                SORTS,
                &["", "~facing: velocity, blend: alpha,", "file: hull,"],
            ),
            2 => (
                "ribbon",
                &[
                    "",
                    "group: {i} & 3,",
                    "~group: {b}, order: {f},",
                    "group: {b}, order: {i},",
                ],
                FLAT,
            ),
            3 => (
                "trail",
                &["seconds: 0.1, points: 3,", "seconds: knob / 9,"],
                FLAT,
            ),
            _ => (
                "sprite",
                SORTS,
                &["", "", "facing: velocity,", "facing: free,"],
            ),
        };
        self.block = Block::Draw;
        self.reads_parent &= kind != "trail";
        let common: [&[&str]; 3] = [
            &["", "", "where: {b},", "texture: skin,"],
            &["", "", "", "copies: 3,"],
            &["", "", "", "material: m, send: [heat, spin, id],"],
        ];
        let settings = [first, second].into_iter().chain(common);
        let settings: String = settings.map(|forms| self.one_of(forms, 2)).collect();
        format!("draw {kind}({settings}) {{\n{}}}\n", self.body(Block::Draw))
    }
}
