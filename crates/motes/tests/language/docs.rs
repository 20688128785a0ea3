//! The examples in the manual compile.

use std::fs;
use std::path::Path;

use crate::run::Files;
use crate::tables::diagnostics;

/// The blocks of a page that are marked `motes`.
fn examples(page: &str) -> Vec<String> {
    let (mut lines, mut examples) = (page.lines(), Vec::new());
    while lines.any(|line| line.trim() == "```motes") {
        let block: Vec<_> = lines
            .by_ref()
            .take_while(|line| line.trim() != "```")
            .collect();
        examples.push(block.join("\n"));
    }
    examples
}

/// An example whose first line is `// NAME.motes` is that file to the others on its page.
#[test]
fn every_example_compiles_with_no_warning() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let entries = [&root, &root.join("docs")].map(|folder| fs::read_dir(folder).unwrap());
    let paths = entries
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    let mut count = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let examples = examples(&fs::read_to_string(&path).unwrap());
        let named = examples
            .iter()
            .filter_map(|text| Some((text.lines().next()?.strip_prefix("// ")?, &**text)));
        let files: Vec<_> = named.collect();
        for example in &examples {
            let found: String = diagnostics(example, &Files(&files))
                .iter()
                .map(|d| format!("{d}\n"))
                .collect();
            assert!(found.is_empty(), "{}:\n{found}", path.display());
            count += 1;
        }
    }
    assert!(count > 0);
}
