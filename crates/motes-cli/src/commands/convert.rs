use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use motes_import::particles;
use walkdir::WalkDir;

use crate::console::{self, counted};
use crate::failure::{Failure, usage};
use crate::files;
use crate::source::{self, ImportOptions, Kind, Needs, Source};

const FORMATS: &str = ".psi, .plist, .pex or .p";

#[derive(Args)]
pub struct Convert {
    /// A .psi, .plist, .pex or .p file, or a folder of them
    file: PathBuf,
    /// The .motes file to write; or for a folder, the folder to write them in
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Replace files that exist
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    import: ImportOptions,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let name = self.file.display();
        match Kind::of(&self.file) {
            _ if self.file.is_dir() => return self.convert_folder(),
            Kind::Preset(_) => return Err(usage(format!("to copy {name}, use `motes new`"))),
            Kind::Text if !self.file.exists() && self.file.extension().is_none() => {
                bail!("cannot convert {name}: there is no such file or folder");
            }
            Kind::Text => {
                return Err(usage(format!(
                    "cannot convert {name}: it is not a folder, or a {FORMATS} file"
                )));
            }
            _ => files::require_motes_name(&self.output)?,
        }
        self.import.check_against(&[&self.file])?;
        self.write(&self.read(&self.file)?, &self.output, &mut HashSet::new())
    }

    fn read(&self, file: &Path) -> Result<Source> {
        let source = source::read(file, &self.import)?;
        source::compile(&source, Needs::default())?;
        Ok(source)
    }

    /// It tells of each file once, though effects may share a texture.
    fn write(&self, source: &Source, output: &Path, told: &mut HashSet<PathBuf>) -> Result<()> {
        // The effect comes last, so that it never exists without its textures.
        let mut outputs: Vec<_> = (source.attachments.iter())
            .map(|(name, bytes)| (output.with_file_name(name), bytes.as_slice()))
            .collect();
        outputs.push((output.to_owned(), source.text.as_bytes()));
        files::write_new(&outputs, self.force)?;
        outputs.retain(|(path, _)| told.insert(path.clone()));
        console::results(|out| {
            (outputs.iter()).try_for_each(|(path, _)| writeln!(out, "wrote {}", path.display()))
        })
    }

    /// Goes on past a file that fails, so that one run reports them all.
    fn convert_folder(&self) -> Result<()> {
        let (folder, output) = (self.file.display(), self.output.display());
        if self.output.is_file() || files::require_motes_name(&self.output).is_ok() {
            return Err(usage(format!(
                "{folder} is a folder, so -o must name a folder, and not {output}"
            )));
        }
        let sources = self
            .files_in_folder()
            .with_context(|| format!("cannot read {folder}"))?;
        if sources.is_empty() {
            bail!("{folder} holds no {FORMATS} file");
        }
        self.import.check_against(&sources)?;

        let (mut taken, mut told, mut failed) = (HashSet::new(), HashSet::new(), 0);
        for file in &sources {
            let converted = self.read(file).and_then(|source| {
                let output = self.output_for(file, &mut taken);
                let folder = output.parent().unwrap_or(&self.output);
                fs::create_dir_all(folder)
                    .with_context(|| format!("cannot make {}", folder.display()))?;
                self.write(&source, &output, &mut told)
            });
            match converted {
                Ok(()) => {}
                Err(error) if matches!(error.downcast_ref(), Some(Failure::ClosedPipe)) => {}
                // Other programs' files end in .plist and .p too.
                Err(error)
                    if !matches!(Kind::of(file), Kind::Particles(particles::Format::Pex))
                        && error
                            .downcast_ref()
                            .is_some_and(particles::Error::is_other_kind) =>
                {
                    console::warning(format_args!(
                        "skipped {}: {}",
                        file.display(),
                        error.root_cause()
                    ));
                }
                Err(error) => {
                    console::error(&error);
                    failed += 1;
                }
            }
        }
        if failed > 0 {
            bail!(
                "{failed} of {} could not be converted",
                counted(sources.len(), "file")
            );
        }
        Ok(())
    }

    /// Those that can be converted, at any depth, in order of name. Links to folders are not followed.
    fn files_in_folder(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in WalkDir::new(&self.file).sort_by_file_name() {
            let path = entry?.into_path();
            // macOS leaves such a file beside each that it copies.
            let is_metadata = path
                .file_name()
                .is_some_and(|it| it.as_encoded_bytes().starts_with(b"._"));
            if matches!(Kind::of(&path), Kind::Psi | Kind::Particles(_))
                && path.is_file()
                && !is_metadata
            {
                files.push(path);
            }
        }
        Ok(files)
    }

    /// Where `file` goes. Of `fire.pex` and `fire.plist`, the second keeps its extension in its name.
    fn output_for(&self, file: &Path, taken: &mut HashSet<PathBuf>) -> PathBuf {
        let place = self.output.join(
            file.strip_prefix(&self.file)
                .expect("it was found in there"),
        );
        let short = place.with_extension("motes");
        if taken.insert(short.clone()) {
            short
        } else {
            place.with_added_extension("motes")
        }
    }
}
