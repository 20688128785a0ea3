//! `motes doc`, and the page that it makes.

use motes_compile::manual::Manual;

use crate::sandbox::Sandbox;

#[test]
fn the_page_of_modules_is_up_to_date() {
    let page = include_str!("../../../../docs/modules.md");
    let fresh = Sandbox::empty().ok("doc --markdown").stdout;
    assert!(
        page.lines().eq(fresh.lines()),
        "docs/modules.md is stale. Run: cargo run -p motes-cli -- doc --markdown > docs/modules.md"
    );
}

#[test]
fn every_module_and_argument_is_documented() {
    for section in Manual::standard().sections {
        assert!(!section.introduction.is_empty(), "{}", section.title);
        for entry in section.entries {
            assert!(entry.description.ends_with('.'), "{}", entry.name);
            for argument in entry.arguments {
                let place = format!("{}: {}", entry.name, argument.declaration);
                assert!(argument.description.ends_with('.'), "{place}");
            }
        }
    }
}

#[test]
fn an_entry_has_its_arguments_defaults_and_attributes() {
    let expected = "\
burn_fuel(per_second, heat_per_fuel, ignition)

Turns fuel into `heat` at a steady rate, until none is left. Pair it with a way of cooling.

Arguments:
  per_second: float
      The fuel burnt in a second.
  heat_per_fuel = 1.0
      The heat that one unit of fuel gives.
  ignition = 0.0
      The least heat at which it burns.

Attributes:
  fuel = 1.0
      What is left to burn.
";
    assert_eq!(Sandbox::empty().ok("doc burn_fuel").stdout, expected);
}

#[test]
fn the_list_has_only_public_names() {
    let list = Sandbox::empty().ok("doc").stdout;
    for part in [
        "Forces:\n  gravity(pull)\n",
        "  in_box(size) -> vec3\n",
        "  STICK\n",
    ] {
        assert!(list.contains(part), "{part}");
    }
    assert!(!list.contains("  _"), "{list}");
}

#[test]
fn an_unknown_name_gets_help() {
    let sandbox = Sandbox::empty();
    for name in ["gravty", "Gravity"] {
        sandbox.fails(
            &format!("doc {name}"),
            2,
            &[name, "did you mean `gravity`?"],
        );
    }
    sandbox.fails("doc _unit_or_up", 2, &["`motes doc` lists them"]);
    sandbox.fails("doc sweep", 2, &["docs/language.md has the built-ins"]);
    sandbox.fails("doc gravity --markdown", 2, &["--markdown"]);
}
