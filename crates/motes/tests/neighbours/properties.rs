//! Every query agrees with brute force, on seeded random cases. `MOTES_SEEDS` asks for more of them.

use std::fmt::Debug;

use fastrand::Rng;
use glam::{IVec3, Vec3};
use motes::{Effect, Instance, Value, World};

use crate::DT;
use crate::brute_force::{Cuboid, Dot, Grid, Shape};
use crate::cases::{Case, Kin, Spread};

/// `dot`s are in the grid. They and the `probe`s ask it, and each `clerk` reads one index, id and cell.
const SURVEY: &str = "
    param points: vec3[]; param probes: vec3[]; param radii: vec3[]
    param reach = 0; param clerks = 0

    // Data must be finite, so a point comes as the halves of its bits.
    fn join(high: float, low: float) -> float { from_bits(int(high) << 16 | int(low)) }
    fn unpack(list: vec3[], k: int) -> vec3 {
        let high = list[2 * k]; let low = list[2 * k + 1]
        vec3(join(high.x, low.x), join(high.y, low.y), join(high.z, low.z))
    }
    fn ask(asked: grid, radius: float) {
        attr in_reach: int = 0; attr in_cell: int = 0; attr closest: int = 0
        for other in asked.within(position, radius) { in_reach = in_reach * 31 + other.tag }
        for other in asked.in_cell(position) { in_cell = in_cell * 31 + other.index + 1 }
        closest = asked.nearest(position, radius).tag
    }
    fn cull() { if id % 5 == 3 { kill } }

    KIN
    emitter probe {
        space: SPACE
        attr coords = vec3(0)
        spawn burst(probes.count / 2 UNMOVED) { position = unpack(probes, nth) }
        stage look { ask(g, unpack(radii, id).x); coords = g.coords(position); IN_BOX }
    }
    emitter clerk {
        attr by_index: int = 0; attr by_id: int = 0; attr held = false
        spawn burst(clerks)
        stage look {
            let k = id - 2
            by_index = dot[k].tag; by_id = dot.by_id(k).index; held = g.holds(k); OF_CELL
        }
    }";

const IN_BOX: &str = "
    attr unit = vec3(0); attr back = vec3(0); attr cell: int = 0; attr linear: int = 0
    unit = g.unit(position); back = g.point(unit); cell = g.cell(position); linear = g.linear(coords)";

const OF_CELL: &str = "
    attr fell: int = 0; attr slots: int = 0
    fell = g.count(k)
    for i in -1..5 { slots = slots * 31 + g.slot(k, i) }";

const RESULTS: &str =
    "in_reach in_cell closest coords unit back cell linear by_index by_id held fell slots";

/// What every `dot` has besides its generator.
const DOT: &str = "attr tag: int = id * 7 + 1; stage cull { cull() }; stage look { ask(g, reach) }";

const PLAIN: &str = "emitter dot {
    space: SPACE
    spawn burst(points.count / 2 UNMOVED) { position = unpack(points, nth) }
    DOT
}\n";

/// Each has half of its place from its parent, and some of those die.
const FLYWEIGHTS: &str = "emitter core {
    space: SPACE
    spawn burst(points.count / 2 UNMOVED) { position = unpack(points, nth) / 2 }
    stage cull { if id % 3 == 0 { kill } }
}
emitter dot of core { spawn burst(1) on core.birth { position = unpack(points, id) / 2 }; DOT }";

fn compile(case: &Case) -> Effect {
    let vector = |v: Vec3| format!("vec3({:?}, {:?}, {:?})", v.x, v.y, v.z);
    let mut settings = match case.shape {
        Shape::Unbounded { cell_size } => vec![("cell_size", vector(cell_size))],
        Shape::Boxed(Cuboid { size, cells, .. }) => {
            vec![("size", vector(size)), ("cells", vector(cells.as_vec3()))]
        }
    };
    settings.extend(case.center.map(|center| ("center", vector(center))));
    settings.extend(case.cap.map(|cap| ("max_per_cell", cap.to_string())));
    let (mut items, mut grid) = (String::new(), String::new());
    for (name, value) in settings {
        items += &format!("{} the_{name} = {value}\n", case.keyword);
        grid += &format!("{name}: the_{name}, ");
    }
    let only = |is_wanted, text| if is_wanted { text } else { "" };
    let (condition, is_boxed) = (
        only(case.is_choosy, "where: id % 4 != 1"),
        matches!(case.shape, Shape::Boxed(_)),
    );
    let kin = match case.kin {
        Kin::Plain => PLAIN.into(),
        Kin::Parents => format!("{PLAIN}emitter leaf of dot {{ spawn burst(1) on dot.birth }}"),
        Kin::Flyweights => FLYWEIGHTS.into(),
    };
    let source = format!("{items}grid g of dot {{ {grid}{condition} }}{SURVEY}")
        .replace("KIN", &kin)
        .replace("DOT", DOT)
        .replace("SPACE", if case.is_local { "local" } else { "world" })
        .replace("UNMOVED", only(!case.is_local, ", space: world"))
        .replace("IN_BOX", only(is_boxed, IN_BOX))
        .replace("OF_CELL", only(is_boxed, OF_CELL));
    let effect = Effect::builder().keep(RESULTS.split(' ')).parse(&source);
    effect.unwrap_or_else(|error| panic!("{error}"))
}

fn pack(points: impl IntoIterator<Item = Vec3>) -> Vec<[f32; 3]> {
    let halves = |p: Vec3| {
        [16, 0].map(|shift| (p.to_array()).map(|part| (part.to_bits() >> shift & 0xffff) as f32))
    };
    points.into_iter().flat_map(halves).collect()
}

fn tag(dot: Dot) -> i32 {
    dot.id * 7 + 1
}

/// A number that depends on each of `words`, and on their order.
fn digest(words: impl Iterator<Item = i32>) -> i32 {
    words.fold(0, |digest, word| digest.wrapping_mul(31).wrapping_add(word))
}

/// The particles of one instance, and what they should find.
struct Cloud {
    points: Vec<Vec3>,
    probes: Vec<(Vec3, f32)>,
    /// The radius with which the dots ask.
    reach: f32,
    clerks: i32,
    dots: Vec<Dot>,
    grid: Grid,
}

impl Cloud {
    fn random(rng: &mut Rng, case: &Case, spread: Spread) -> Self {
        let points = case.points(rng, spread);
        let living = (0..).zip(&points).filter(|(id, _)| id % 5 != 3);
        let dot = |(index, (id, &position))| Dot {
            id,
            index,
            position,
        };
        let dots: Vec<_> = (0..).zip(living).map(dot).collect();
        let entrants = (dots.iter().copied()).filter(|dot| !case.is_choosy || dot.id % 4 != 1);
        let cells = match case.shape {
            Shape::Boxed(cuboid) => cuboid.cells.element_product(),
            Shape::Unbounded { .. } => 0,
        };
        Self {
            probes: case.probes(rng, &points),
            reach: case.cell_width() * [0.5, 1.0][rng.usize(..2)],
            clerks: cells.max(points.len() as i32) + 4,
            grid: Grid::new(case.shape, case.cap.unwrap_or(usize::MAX), entrants),
            points,
            dots,
        }
    }

    fn give_to(&self, mut instance: Instance<&mut World>) {
        let lists = [
            ("points", pack(self.points.iter().copied())),
            ("probes", pack(self.probes.iter().map(|probe| probe.0))),
            (
                "radii",
                pack(self.probes.iter().map(|probe| Vec3::splat(probe.1))),
            ),
        ];
        for (name, list) in lists {
            instance.set_data(name, list).unwrap();
        }
        instance.set("reach", self.reach).unwrap();
        instance.set("clerks", self.clerks).unwrap();
    }
}

/// Compares one instance's results with brute force.
struct Audit<'a> {
    instance: Instance<&'a World>,
    cloud: &'a Cloud,
    context: &'a str,
}

impl Audit<'_> {
    /// Pairs each of `askers` with the attribute at `path`, as in `dot.closest`, of its particle.
    #[track_caller]
    fn read<'k, A, T: TryFrom<Value>>(&self, path: &str, askers: &'k [A]) -> Vec<(&'k A, T)> {
        let (emitter, name) = path.split_once('.').unwrap();
        let got = self.instance.attribute(emitter, name).unwrap();
        assert_eq!(got.len(), askers.len(), "{path}, {}", self.context);
        askers.iter().zip(got).collect()
    }

    #[track_caller]
    fn equal<A: Debug, T>(&self, path: &str, askers: &[A], expected: impl Fn(&A) -> T)
    where
        T: TryFrom<Value> + PartialEq + Debug,
    {
        for (asker, got) in self.read::<A, T>(path, askers) {
            assert_eq!(
                got,
                expected(asker),
                "{path} for {asker:?}, {}",
                self.context
            );
        }
    }

    /// Holds a vector of each probe to `is_right`, which is also given where the probe is.
    #[track_caller]
    fn check(&self, path: &str, is_right: impl Fn(Vec3, Vec3) -> bool) {
        for (&(p, _), got) in self.read::<_, [f32; 3]>(path, &self.cloud.probes) {
            assert!(
                is_right(p, got.into()),
                "{path} is {got:?} at {p}, {}",
                self.context
            );
        }
    }

    /// Gives how many particles `within` should have found.
    fn searches(&self) -> usize {
        let Cloud { grid, reach, .. } = self.cloud;
        let dots = (self.cloud.dots.iter()).map(|dot| (dot.position, *reach, Some(dot.id)));
        let probes = (self.cloud.probes.iter()).map(|&(p, radius)| (p, radius, None));
        let mut found = 0;
        for (emitter, askers) in [
            ("dot", dots.collect::<Vec<_>>()),
            ("probe", probes.collect()),
        ] {
            self.equal(
                &format!("{emitter}.in_reach"),
                &askers,
                |&(p, radius, _)| digest(grid.within(p, radius).map(tag)),
            );
            self.equal(&format!("{emitter}.in_cell"), &askers, |&(p, ..)| {
                digest(grid.in_cell(p).map(|dot| dot.index + 1))
            });
            self.equal(
                &format!("{emitter}.closest"),
                &askers,
                |&(p, radius, id)| grid.nearest(p, radius, id).map_or(0, tag),
            );
            found += (askers.iter())
                .flat_map(|&(p, radius, _)| grid.within(p, radius))
                .count();
        }
        found
    }

    fn keys(&self) -> Vec<i32> {
        (-2..self.cloud.clerks - 2).collect()
    }

    fn reads(&self) {
        let (Cloud { dots, grid, .. }, keys) = (self.cloud, &self.keys());
        self.equal("clerk.by_index", keys, |&k| {
            (dots.iter().find(|dot| dot.index == k)).map_or(0, |&dot| tag(dot))
        });
        self.equal("clerk.by_id", keys, |&k| {
            (dots.iter().find(|dot| dot.id == k)).map_or(-1, |dot| dot.index)
        });
        self.equal("clerk.held", keys, |&k| grid.holds(k));
    }

    fn cells(&self, shape: Shape) {
        let Cloud { grid, probes, .. } = self.cloud;
        self.check("probe.coords", |p, got| {
            // Far from a box, rounding is coarser than a cell.
            let is_known = match shape {
                Shape::Unbounded { .. } => p.is_finite(),
                Shape::Boxed(cuboid) => is_near(&cuboid, p),
            };
            !is_known || shape.coords(p) == got
        });
        let Shape::Boxed(cuboid) = &shape else { return };
        for path in ["probe.cell", "probe.linear"] {
            self.equal(path, probes, |&(p, _)| {
                let cell = shape.cell(p).unwrap_or(IVec3::NEG_ONE);
                cuboid.linear(cell).unwrap_or(-1)
            });
        }
        self.check("probe.unit", |p, got| {
            let error = cuboid.unit(p).distance(got.into());
            !is_near(cuboid, p) || error < 1e-5 * (1.0 + rounding(cuboid, p))
        });
        self.check("probe.back", |p, got| {
            let error = cuboid.point(cuboid.unit(p)).distance(got.into());
            !is_near(cuboid, p) || error < 1e-5 * f64::from(p.length() + cuboid.size.length())
        });
        let keys = &self.keys();
        self.equal("clerk.fell", keys, |&k| grid.count(cuboid, k));
        self.equal("clerk.slots", keys, |&k| {
            digest((-1..5).map(|i| grid.slot(cuboid, k, i)))
        });
    }
}

fn is_near(cuboid: &Cuboid, p: Vec3) -> bool {
    p.is_finite() && cuboid.depth(p).abs().max_element() < 1e3
}

/// How many of a box's least width `p` is from its middle, which its errors grow with.
fn rounding(cuboid: &Cuboid, p: Vec3) -> f64 {
    cuboid.pose.translation.distance(p.into()) / f64::from(cuboid.size.min_element())
}

/// Tries boxed and unbounded grids in turn, each on two instances that are in the same place.
fn agree(spread: Spread, kin: Kin, usual_seeds: u64) {
    let seeds = std::env::var("MOTES_SEEDS").map_or(usual_seeds, |count| count.parse().unwrap());
    let mut found = 0;
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed << 8 | (spread as u64) << 4 | kin as u64);
        let case = Case::random(rng, seed % 2 == 0, kin);
        let clouds = [spread, Spread::Even].map(|spread| Cloud::random(rng, &case, spread));
        let effect = compile(&case);
        let reference = World::builder().reference_backend().build();
        for (name, mut world) in [("default", World::new()), ("reference", reference)] {
            let handles = clouds.each_ref().map(|cloud| {
                let handle = world.spawn(&effect, case.transform).unwrap();
                cloud.give_to(world.get_mut(handle).unwrap());
                handle
            });
            world.update(DT).unwrap();
            let context = &format!("on the {name} back end, with seed {seed}: {case:?}");
            assert_eq!(world.overruns(), 0, "{context}");
            for (handle, cloud) in handles.into_iter().zip(&clouds) {
                let audit = Audit {
                    instance: world.get(handle).unwrap(),
                    cloud,
                    context,
                };
                found += audit.searches();
                audit.reads();
                audit.cells(case.shape);
            }
        }
    }
    assert!(found > 1000, "only {found} particles were found");
}

#[test]
fn an_even_spread() {
    agree(Spread::Even, Kin::Plain, 12);
}

#[test]
fn several_pages_of_particles() {
    agree(Spread::Many, Kin::Plain, 4);
}

#[test]
fn points_on_the_faces_of_cells() {
    agree(Spread::OnFaces, Kin::Plain, 16);
}

#[test]
fn all_in_one_cell_which_may_be_full() {
    agree(Spread::InOneCell, Kin::Plain, 8);
}

#[test]
fn clusters_that_lie_far_apart() {
    agree(Spread::FarFlung, Kin::Plain, 12);
}

#[test]
fn huge_tiny_and_non_finite_coordinates() {
    agree(Spread::Extreme, Kin::Plain, 16);
}

#[test]
fn an_empty_emitter() {
    agree(Spread::Empty, Kin::Plain, 4);
}

#[test]
fn parents_of_which_some_are_dead() {
    agree(Spread::Even, Kin::Parents, 8);
    agree(Spread::Many, Kin::Parents, 2);
}

#[test]
fn flyweights() {
    agree(Spread::OnFaces, Kin::Flyweights, 8);
    agree(Spread::Many, Kin::Flyweights, 2);
}
