//! Compiled effects.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

use motes::{Assets, Folder, Param, Preset};
use motes_host::Word;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::camera::Camera;
use crate::convert::{Any, from_value, record};
use crate::failure::{Result, diagnostics};
use crate::film::{Animation, Shot};
use crate::instance::settings;

type Files = BTreeMap<String, Vec<u8>>;

/// All that an effect was made from, and so what is pickled: its name; its text, unless that is in the file of
/// that name; the files that it read; the attributes that it keeps; and whether it interpolates.
type Recipe = (String, Option<String>, Files, Vec<String>, bool);

/// Some files, and a folder for the rest. It notes those that are read.
struct Reader {
    given: Files,
    folder: Option<Folder>,
    read: Mutex<Files>,
}

impl Assets for Reader {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let bytes = match (self.given.get(name), &self.folder) {
            (Some(bytes), _) => bytes.clone(),
            (None, Some(folder)) => folder.read(name)?,
            (None, None) => return Err(io::ErrorKind::NotFound.into()),
        };
        if let Ok(mut read) = self.read.lock() {
            read.insert(name.to_owned(), bytes.clone());
        }
        Ok(bytes)
    }
}

/// A compiled effect. It can be pickled, with the files that it read.
#[pyclass(module = "motes", frozen)]
pub struct Effect {
    pub effect: motes::Effect,
    recipe: Recipe,
    /// Beside the recipe, since stored pickles have that as it is.
    pex_y_down: Option<bool>,
}

impl Effect {
    fn compile(
        py: Python,
        (name, source, given, keep, interpolate): Recipe,
        pex_y_down: Option<bool>,
        folder: Option<PathBuf>,
    ) -> Result<Self> {
        let reader = Reader {
            given,
            folder: folder.map(Folder::new),
            read: Mutex::default(),
        };
        let effect = py.detach(|| {
            let builder = motes::Effect::builder()
                .name(&name)
                .assets(&reader)
                .keep(&keep);
            let mut builder = builder.interpolate(interpolate).decode_textures(true);
            if let Some(y_down) = pex_y_down {
                builder = builder.pex_y_down(y_down);
            }
            source
                .as_ref()
                .map_or_else(|| builder.load(), |source| builder.parse(source))
        })?;
        let read = reader.read.into_inner().unwrap_or_default();
        Ok(Self {
            effect,
            recipe: (name, source, read, keep, interpolate),
            pex_y_down,
        })
    }
}

#[pymethods]
impl Effect {
    /// Compiles an effect's text. The files that it names come from `files`, or else from `folder`, and are
    /// relative to its `name`.
    #[new]
    #[pyo3(signature = (source, *, keep = Vec::new(), interpolate = false, files = Files::new(), folder = None, name = "effect.motes"))]
    fn new(
        py: Python,
        source: String,
        keep: Vec<String>,
        interpolate: bool,
        files: Files,
        folder: Option<PathBuf>,
        name: &str,
    ) -> Result<Self> {
        Self::compile(
            py,
            (name.into(), Some(source), files, keep, interpolate),
            None,
            folder,
        )
    }

    /// The same as `Effect(source)`, under the name that it has in the other languages.
    #[staticmethod]
    #[pyo3(signature = (source, *, keep = Vec::new(), interpolate = false, files = Files::new(), folder = None, name = "effect.motes"))]
    fn parse(
        py: Python,
        source: String,
        keep: Vec<String>,
        interpolate: bool,
        files: Files,
        folder: Option<PathBuf>,
        name: &str,
    ) -> Result<Self> {
        Self::new(py, source, keep, interpolate, files, folder, name)
    }

    /// Compiles a .motes, .psi, .plist, .pex or .p file. It reads no file outside the `folder` that `path` is
    /// relative to, which by default is its own. Those in `files` are taken from there. `pex_y_down` says which way
    /// y points in a .pex.
    #[staticmethod]
    #[pyo3(signature = (path, *, keep = Vec::new(), interpolate = false, folder = None, files = Files::new(), pex_y_down = None))]
    fn load(
        py: Python,
        path: PathBuf,
        keep: Vec<String>,
        interpolate: bool,
        folder: Option<PathBuf>,
        files: Files,
        pex_y_down: Option<bool>,
    ) -> Result<Self> {
        let (folder, name) = match (folder, path.parent(), path.file_name()) {
            (None, Some(parent), Some(name)) => (parent.to_owned(), name),
            (folder, ..) => (folder.unwrap_or_default(), path.as_os_str()),
        };
        Self::compile(
            py,
            (
                name.to_string_lossy().into(),
                None,
                files,
                keep,
                interpolate,
            ),
            pex_y_down,
            Some(folder),
        )
    }

    /// Compiles one of the built-in effects that `presets()` lists.
    #[staticmethod]
    #[pyo3(signature = (name, *, keep = Vec::new(), interpolate = false))]
    fn preset(py: Python, name: String, keep: Vec<String>, interpolate: bool) -> Result<Self> {
        let source = Preset::named(&name)?.source().into();
        Self::compile(
            py,
            (name, Some(source), Files::new(), keep, interpolate),
            None,
            None,
        )
    }

    #[staticmethod]
    #[pyo3(signature = (recipe, pex_y_down = None))]
    fn _restore(py: Python, recipe: Recipe, pex_y_down: Option<bool>) -> Result<Self> {
        Self::compile(py, recipe, pex_y_down, None)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Any<'py>, (Recipe, Option<bool>))> {
        let own = this.get();
        Ok((
            this.getattr("_restore")?,
            (own.recipe.clone(), own.pex_y_down),
        ))
    }

    /// That of its file.
    #[getter]
    fn name(&self) -> &str {
        self.effect.name()
    }

    /// Its text. That of an imported file is what it was converted to.
    #[getter]
    fn source(&self) -> &str {
        self.effect.source()
    }

    /// Whether +y points down, as in a 2D effect that is in pixels.
    #[getter]
    fn y_down(&self) -> bool {
        self.effect.y_down()
    }

    /// "linear" or "srgb": the space that its colours are in.
    #[getter]
    fn blend_space(&self) -> String {
        self.effect.blend_space().word()
    }

    /// Its parameters, by name.
    #[getter]
    fn params<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let all = described(py, self.effect.params())?;
        for it in self.effect.data_params() {
            all.set_item(
                it.name(),
                record(
                    py,
                    "Param",
                    (it.ty().to_string(), py.None(), py.None(), it.doc()),
                )?,
            )?;
        }
        Ok(all)
    }

    /// For each emitter, the type of each attribute.
    #[getter]
    fn emitters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let all = PyDict::new(py);
        for emitter in self.effect.emitters() {
            let attributes = emitter
                .attributes()
                .iter()
                .map(|it| (it.name(), it.ty().to_string()));
            all.set_item(emitter.name(), BTreeMap::from_iter(attributes))?;
        }
        Ok(all)
    }

    /// For each event that can be sent, its fields.
    #[getter]
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let all = PyDict::new(py);
        for event in self.effect.events() {
            all.set_item(event.name(), described(py, event.fields())?)?;
        }
        Ok(all)
    }

    /// What the compiler or the importer had to say.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Any<'py>>> {
        diagnostics(py, self.effect.warnings())
    }

    /// Plays one instance and draws it, as `motes render` does. `frames` chooses some by number: they have the
    /// bytes that they have in the whole run.
    #[pyo3(signature = (seconds = None, *, fps = 30.0, size = [480, 270], seed = 0, params = None, frames = None, camera = None, transparent = false))]
    #[expect(clippy::too_many_arguments, reason = "Python names them")]
    fn render(
        &self,
        py: Python,
        seconds: Option<f64>,
        fps: f64,
        size: [u32; 2],
        seed: u32,
        params: Option<&Bound<PyDict>>,
        frames: Option<Vec<u32>>,
        camera: Option<Camera>,
        transparent: bool,
    ) -> Result<Animation> {
        let settings = settings(&self.effect, params)?;
        let shot = Shot {
            effect: &self.effect,
            seconds,
            fps,
            size,
            seed,
            settings,
            transparent,
        };
        let camera = camera.map(|it| it.fitted(size)).transpose()?;
        py.detach(|| shot.film(frames, camera))
    }

    /// What a notebook shows: an animated PNG.
    fn _repr_png_(&self, py: Python) -> Result<Vec<u8>> {
        self.render(py, None, 25.0, [480, 270], 0, None, None, None, false)?
            .apng(py)
    }

    fn __repr__(&self) -> String {
        format!("<motes.Effect {}>", self.effect.name())
    }
}

fn described<'py>(py: Python<'py>, params: &[Param]) -> PyResult<Bound<'py, PyDict>> {
    let all = PyDict::new(py);
    for it in params {
        let fields = (
            it.ty().to_string(),
            from_value(py, it.default())?,
            it.range().map(|it| it.into_inner()),
            it.doc(),
        );
        all.set_item(it.name(), record(py, "Param", fields)?)?;
    }
    Ok(all)
}

/// The names of the built-in effects.
#[pyfunction]
pub fn presets() -> Vec<&'static str> {
    Preset::all().iter().map(Preset::name).collect()
}
