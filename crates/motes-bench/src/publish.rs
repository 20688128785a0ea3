//! Writes a run's figures into the docs, between `<!-- bench: NAME -->` and `<!-- /bench -->`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::report::{self, Report};
use crate::{chart, machine};

const README: &str = "README.md";
const PAGE: &str = "docs/speed.md";
const CHART: &str = "docs/images/speed.svg";
const END: &str = "<!-- /bench -->";

/// The repository that the suite was built in.
pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Rewrites the chart and the figures under `root`, from each load's name and report.
pub fn publish(root: &Path, reports: &[(&str, Report)]) -> Result<()> {
    let verdicts = Vec::from_iter(reports.iter().flat_map(|(_, report)| &report.verdicts));
    let machine = machine::describe();
    let targets = format!(
        "{}\nMeasured on: {machine}\n",
        report::targets(verdicts.iter().copied())
    );
    let mut sections = vec![("targets", targets)];
    sections.extend(
        reports
            .iter()
            .map(|(name, report)| (*name, report.to_string())),
    );
    rewrite(&root.join(PAGE), &sections)?;

    let (met, all) = (
        verdicts.iter().filter(|verdict| verdict.met).count(),
        verdicts.len(),
    );
    let headlines = reports
        .iter()
        .filter_map(|(_, report)| report.headline.as_ref());
    let mut summary: String = headlines.map(|line| format!("- {line}\n")).collect();
    summary +=
        &format!("\nThat run met {met} of [the {all} targets]({PAGE}#targets), on: {machine}\n");
    rewrite(&root.join(README), &[("headlines", summary)])?;

    chart(&root.join(CHART), reports)
}

/// Writes the chart of these reports to a file.
pub fn chart(path: &Path, reports: &[(&str, Report)]) -> Result<()> {
    let panels = Vec::from_iter(reports.iter().flat_map(|(_, report)| &report.panels));
    let written = fs::write(path, chart::draw(&panels));
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn rewrite(path: &Path, sections: &[(&str, String)]) -> Result<()> {
    let rewrite = || -> Result<()> {
        let mut text = fs::read_to_string(path)?;
        for (name, figures) in sections {
            let marker = format!("<!-- bench: {name} -->");
            let start = text
                .find(&marker)
                .with_context(|| format!("there is no {marker}"))?
                + marker.len();
            // With its own end lost, the next section's would take the prose between them along.
            let length = text[start..]
                .find("<!--")
                .filter(|&at| text[start + at..].starts_with(END));
            let length = length.with_context(|| format!("{marker} is not followed by {END}"))?;
            text.replace_range(start..start + length, &format!("\n\n{figures}\n"));
        }
        Ok(fs::write(path, text)?)
    };
    rewrite().with_context(|| format!("in {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::loads::LOADS;
    use crate::report::Target::AtMost;

    #[test]
    fn the_docs_have_a_place_for_every_load() {
        let copy = tempfile::tempdir().unwrap();
        fs::create_dir_all(copy.path().join("docs/images")).unwrap();
        for file in [README, PAGE] {
            fs::copy(repository().join(file), copy.path().join(file)).unwrap();
        }
        let mut reports = Vec::from_iter(
            LOADS
                .iter()
                .map(|load| (load.name, Report::new([format!("of {}", load.name)]))),
        );
        reports[0].1.judge("near", 1.0, "×", AtMost(2.0));
        reports[0].1.judge("far", 3.0, "×", AtMost(2.0));
        publish(copy.path(), &reports).unwrap();

        let read = |file| fs::read_to_string(copy.path().join(file)).unwrap();
        assert!(
            LOADS
                .iter()
                .all(|load| read(PAGE).contains(&format!("| of {} |", load.name)))
        );
        assert!(read(README).contains("met 1 of [the 2 targets]"));
        assert!(read(CHART).starts_with("<svg"));
    }

    #[test]
    fn only_what_is_between_the_markers_changes() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let rewritten = |text: &str| {
            fs::write(&file, text).unwrap();
            let result = rewrite(file.path(), &[("a", "new\n".to_owned())]);
            (result.is_ok(), fs::read_to_string(&file).unwrap())
        };
        let new = "x <!-- bench: a -->\n\nnew\n\n<!-- /bench --> y".to_owned();
        assert_eq!(
            rewritten("x <!-- bench: a -->old<!-- /bench --> y"),
            (true, new)
        );
        for broken in ["x", "<!-- bench: a --> x <!-- bench: b --><!-- /bench -->"] {
            assert_eq!(rewritten(broken), (false, broken.to_owned()));
        }
    }
}
