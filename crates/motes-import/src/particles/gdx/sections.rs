//! Cuts a file into emitters, and those into sections.
//!
//! libGDX reads by position. This goes by headings and keys, so that a file which has been edited by
//! hand gives the same effect, or an error with its line.

use crate::particles::settings::{Settings, Value};
use crate::particles::{Error, cited};

const MOST_EMITTERS: usize = 256;
const MOST_IMAGES: usize = 256;
const MOST_LINES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    Delay,
    Duration,
    Count,
    Emission,
    Life,
    LifeOffset,
    XOffset,
    YOffset,
    SpawnShape,
    SpawnWidth,
    SpawnHeight,
    XScale,
    YScale,
    Velocity,
    Angle,
    Rotation,
    Wind,
    Gravity,
    Tint,
    Transparency,
    Options,
    Images,
}

const HEADINGS: [(&str, Heading); 24] = [
    ("Delay", Heading::Delay),
    ("Duration", Heading::Duration),
    ("Count", Heading::Count),
    ("Emission", Heading::Emission),
    ("Life", Heading::Life),
    ("Life Offset", Heading::LifeOffset),
    ("X Offset", Heading::XOffset),
    ("Y Offset", Heading::YOffset),
    ("Spawn Shape", Heading::SpawnShape),
    ("Spawn Width", Heading::SpawnWidth),
    ("Spawn Height", Heading::SpawnHeight),
    ("X Scale", Heading::XScale),
    ("Scale", Heading::XScale),
    ("Y Scale", Heading::YScale),
    ("Velocity", Heading::Velocity),
    ("Angle", Heading::Angle),
    ("Rotation", Heading::Rotation),
    ("Wind", Heading::Wind),
    ("Gravity", Heading::Gravity),
    ("Tint", Heading::Tint),
    ("Transparency", Heading::Transparency),
    ("Options", Heading::Options),
    ("Image Paths", Heading::Images),
    ("Image Path", Heading::Images),
];

pub struct Section {
    /// `None` for one that libGDX does not have.
    heading: Option<Heading>,
    pub title: String,
    pub line: usize,
    pub settings: Settings,
}

/// One emitter's.
#[derive(Default)]
pub struct Sections {
    pub name: String,
    pub images: Vec<String>,
    all: Vec<Section>,
}

impl Sections {
    fn get(&self, heading: Heading) -> Option<&Section> {
        self.all
            .iter()
            .find(|section| section.heading == Some(heading))
    }

    pub fn required(&self, heading: Heading) -> Result<&Section, Error> {
        let section = self.get(heading).ok_or_else(|| {
            let title = HEADINGS
                .iter()
                .find(|it| it.1 == heading)
                .map_or("", |it| it.0);
            let cause = format!(
                "the emitter {} has no `- {title} -`; is the file cut short?",
                cited(&self.name)
            );
            Error::at(self.all.first().map(|first| first.line), cause)
        })?;
        // Some editors write this for every section.
        section.settings.value("active");
        Ok(section)
    }

    /// An optional section, unless it is missing or off.
    pub fn active(&self, heading: Heading) -> Result<Option<&Section>, Error> {
        let Some(section) = self.get(heading) else {
            return Ok(None);
        };
        if section.settings.flag("active")? == Some(false) {
            // What is off has no effect to carry over.
            for name in Vec::from_iter(section.settings.unread()) {
                section.settings.value(name);
            }
            return Ok(None);
        }
        Ok(Some(section))
    }

    /// The sections and keys that nothing has read.
    pub fn unread(&self) -> impl Iterator<Item = String> {
        self.all.iter().flat_map(
            |Section {
                 heading,
                 title,
                 settings,
                 ..
             }| match heading {
                Some(_) => Vec::from_iter(settings.unread().map(|key| format!("{title}: {key}"))),
                None => vec![title.clone()],
            },
        )
    }
}

/// A line that is no heading and no setting: an image's path, or an emitter's name.
struct Loose<'a> {
    text: &'a str,
    line: usize,
    follows_blank: bool,
}

pub fn split(text: &str) -> Result<Vec<Sections>, Error> {
    let (mut emitters, mut loose) = (Vec::<Sections>::new(), Vec::<Loose>::new());
    let mut follows_blank = false;
    let lines = text
        .split('\n')
        .flat_map(|line| line.trim_end().split('\r'));
    for (text, line) in lines.map(str::trim).zip(1..) {
        if line > MOST_LINES && !text.is_empty() {
            return Err(Error::new(format!(
                "it is past the limit of {MOST_LINES} lines"
            )));
        }
        let follows_blank = std::mem::replace(&mut follows_blank, text.is_empty());
        let title = text
            .strip_prefix('-')
            .and_then(|rest| rest.strip_suffix('-'))
            .map(str::trim);
        let known =
            title.and_then(|title| HEADINGS.iter().find(|it| it.0.eq_ignore_ascii_case(title)));
        let section = emitters
            .last_mut()
            .and_then(|emitter| emitter.all.last_mut());
        // Before the first heading and among the paths, a line may look like anything.
        let section =
            section.filter(|section| section.heading != Some(Heading::Images) && loose.is_empty());
        match (title, section, text.split_once(':')) {
            _ if text.is_empty() => {}
            (Some(title), section, _) if known.is_some() || section.is_some() => {
                let heading = known.map(|known| known.1);
                let emitter = emitter_for(heading, &mut emitters, &mut loose, line)?;
                emitter.all.push(Section {
                    heading,
                    title: title.to_owned(),
                    line,
                    settings: Settings::default(),
                });
            }
            (_, Some(section), Some((key, value))) => {
                section
                    .settings
                    .insert(key.trim(), Some(line), Value::Text(value.to_owned()));
            }
            _ => loose.push(Loose {
                text,
                line,
                follows_blank,
            }),
        }
    }
    match emitters.last_mut() {
        Some(emitter) => take_images(emitter, &mut loose)?,
        None => {
            return Err(Error::other_kind(
                "it has no `- Duration -`, as one from libGDX's 2D editor has",
            ));
        }
    }
    Ok(emitters)
}

/// The emitter that a heading belongs to, which is a new one if the last has that heading already or
/// a name has come between. It takes in the `loose` lines before the heading.
fn emitter_for<'e>(
    heading: Option<Heading>,
    emitters: &'e mut Vec<Sections>,
    loose: &mut Vec<Loose>,
    line: usize,
) -> Result<&'e mut Sections, Error> {
    let last = emitters.last_mut();
    let is_repeated = last
        .as_ref()
        .is_none_or(|last| heading.is_some_and(|it| last.get(it).is_some()));
    let has_name = match &loose[..] {
        [] => false,
        [only] => last.is_none() || only.follows_blank && is_repeated,
        [.., name] => name.follows_blank || is_repeated && name.line + 1 == line,
    };
    let name = loose.pop_if(|_| has_name || last.is_none());
    match (last, loose.first()) {
        (Some(last), _) => take_images(last, loose)?,
        (None, Some(stray)) => return Err(not_a_setting(stray)),
        (None, None) => {}
    }
    if is_repeated || name.is_some() {
        if emitters.len() == MOST_EMITTERS {
            return Err(Error::at(
                line,
                format!("it is past the limit of {MOST_EMITTERS} emitters"),
            ));
        }
        let name = name.map_or("", |name| name.text).to_owned();
        emitters.push(Sections {
            name,
            ..Sections::default()
        });
    }
    let emitter = emitters.last_mut().expect("the first heading starts one");
    if emitter.all.len() > 2 * HEADINGS.len() {
        return Err(Error::at(
            line,
            "this emitter has too many unknown headings",
        ));
    }
    Ok(emitter)
}

fn take_images(emitter: &mut Sections, loose: &mut Vec<Loose>) -> Result<(), Error> {
    let is_in_images = emitter
        .all
        .last()
        .is_some_and(|last| last.heading == Some(Heading::Images));
    if let Some(stray) = loose.first().filter(|_| !is_in_images) {
        return Err(not_a_setting(stray));
    }
    if let Some(extra) = loose.get(MOST_IMAGES) {
        return Err(Error::at(
            extra.line,
            format!("this emitter is past the limit of {MOST_IMAGES} images"),
        ));
    }
    emitter
        .images
        .extend(loose.drain(..).map(|path| path.text.to_owned()));
    Ok(())
}

fn not_a_setting(stray: &Loose) -> Error {
    Error::at(
        stray.line,
        format!(
            "expected a heading or `key: value`, and found {}",
            cited(stray.text)
        ),
    )
}
