//! Writes libGDX's `.p` files.

use std::collections::BTreeMap;

/// A line for each section. A curve is its low range, its high range, and then keys as
/// `moment:share`. Words such as `relative` are flags that are set.
const BUSY: &str = "
    Delay = off
    Duration = 700 900
    Count = 0 200
    Emission = 20 30 60 90 0:1 1:0.3
    Life = 300 300 600 1100 0:1 0.6:1 1:0.5 independent
    Life Offset = off
    X Offset = 5 15
    Y Offset = -8 -8
    Spawn Shape = point
    Spawn Width = 10 20 60 80 0:0 1:1
    Spawn Height = 0 0 30 50 0:1
    X Scale = 4 8 20 40 0:0 0.3:1 1:0.2
    Y Scale = off
    Velocity = 10 20 100 200 0:1 1:0.2
    Angle = 80 100 -40 60 0:0 1:1 relative
    Rotation = 0 30 90 180 0:0 1:1
    Wind = 0 0 20 50 0:0 1:1
    Gravity = -10 -10 -90 -60 0:0.2 1:1 relative
    Tint = 0:1,0.8,0.2 0.5:0.9,0.2,0.1 1:0.1,0.1,0.4
    Transparency = 0.1 0.2 0.7 0.9 0:0 0.2:1 1:0 relative
    Options = continuous additive
    Image Paths = dot.png";

const OPTIONAL: [&str; 10] = [
    "Delay",
    "Life Offset",
    "X Offset",
    "Y Offset",
    "Y Scale",
    "Velocity",
    "Angle",
    "Rotation",
    "Wind",
    "Gravity",
];

/// One emitter.
#[derive(Clone)]
pub struct File {
    pub name: String,
    sections: BTreeMap<String, Vec<String>>,
}

impl File {
    /// The busy emitter, with some sections changed. `;` parts them.
    pub fn with(changes: &str) -> Self {
        let lines = BUSY
            .lines()
            .chain(changes.split(';'))
            .filter_map(|line| line.split_once('='));
        let sections = lines.map(|(title, words)| {
            (
                title.trim().to_owned(),
                words.split_whitespace().map(String::from).collect(),
            )
        });
        Self {
            name: "Busy".into(),
            sections: sections.collect(),
        }
    }

    pub fn words(&self, title: &str) -> &[String] {
        &self.sections[title]
    }

    pub fn has(&self, title: &str, flag: &str) -> bool {
        self.words(title).iter().any(|word| word == flag)
    }

    /// Its ranges, end to end. There are none if it is off.
    pub fn numbers(&self, title: &str) -> Vec<f32> {
        self.words(title)
            .iter()
            .filter_map(|word| word.parse().ok())
            .collect()
    }

    pub fn keys(&self, title: &str) -> Vec<(f32, Vec<f32>)> {
        let keys = self
            .words(title)
            .iter()
            .filter_map(|word| word.split_once(':'));
        let numbers = |text: &str| Vec::from_iter(text.split(',').map(|it| it.parse().unwrap()));
        keys.map(|(moment, values)| (moment.parse().unwrap(), numbers(values)))
            .collect()
    }

    /// As the editor writes it.
    pub fn text(&self) -> String {
        let titles = BUSY
            .lines()
            .filter_map(|line| Some(line.split_once('=')?.0.trim()));
        let sections = titles.map(|title| format!("- {title} - \n{}", self.body(title)));
        format!("{}\n{}", self.name, String::from_iter(sections))
    }

    fn body(&self, title: &str) -> String {
        let (words, numbers, keys) = (self.words(title), self.numbers(title), self.keys(title));
        let flags = |names: &[&str]| {
            String::from_iter(
                names
                    .iter()
                    .map(|name| format!("{name}: {}\n", self.has(title, name))),
            )
        };
        let list = |name: &str, values: Vec<f32>| {
            let lines = values
                .iter()
                .enumerate()
                .map(|(index, value)| format!("{name}{index}: {value:?}\n"));
            format!(
                "{name}Count: {}\n{}",
                values.len(),
                String::from_iter(lines)
            )
        };
        let values = || keys.iter().flat_map(|key| key.1.clone()).collect();
        let timeline = || list("timeline", keys.iter().map(|key| key.0).collect());
        let mut body = match title {
            "Count" => return format!("min: {}\nmax: {}\n", words[0], words[1]),
            "Image Paths" => return words.join("\n") + "\n",
            "Tint" => return list("colors", values()) + &timeline(),
            "Spawn Shape" if words[0] != "ellipse" => return format!("shape: {}\n", words[0]),
            "Spawn Shape" => {
                return format!(
                    "shape: ellipse\n{}side: {}\n",
                    flags(&["edges"]),
                    words.get(2).map_or("both", |it| it)
                );
            }
            "Options" => {
                let mode = ["random", "animated"]
                    .into_iter()
                    .find(|mode| self.has(title, mode));
                let names = [
                    "attached",
                    "continuous",
                    "aligned",
                    "additive",
                    "behind",
                    "premultipliedAlpha",
                ];
                return format!(
                    "{}spriteMode: {}\n",
                    flags(&names),
                    mode.unwrap_or("single")
                );
            }
            _ if OPTIONAL.contains(&title) => format!("active: {}\n", !numbers.is_empty()),
            _ => String::new(),
        };
        for (name, number) in ["lowMin", "lowMax", "highMin", "highMax"]
            .iter()
            .zip(numbers)
        {
            body += &format!("{name}: {number:?}\n");
        }
        if !keys.is_empty() {
            body += &(flags(&["relative"]) + &list("scaling", values()) + &timeline());
        }
        if title.starts_with("Life") {
            body += &flags(&["independent"]);
        }
        body
    }
}
