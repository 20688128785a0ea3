//! Mistakes in `event` and `export` items.

use crate::tables::{ITEMS, assert_errors};

#[test]
fn mistakes_in_events() {
    assert_errors(
        ITEMS,
        &[
            ("event shot { a = 1, §a = 2 }", "`a`"),
            ("event shot { a = §time }", "not a constant"),
            (
                "event shot { position = §vec2(0) }",
                "is a `vec3`, not a `vec2`",
            ),
            ("event q {}\nemitter §q { spawn burst(1) }", "`q`"),
            (
                "event shot {}\nemitter q { spawn burst(1) on §shoot }",
                "shot",
            ),
            (
                "event shot {}\nemitter q { spawn burst(1) on shot.§death }",
                "on shot",
            ),
            (
                "event shot {}\nemitter q { spawn §rate(1) on shot }",
                "plain `burst(count)`",
            ),
            (
                "event shot { power = 1 }\nemitter q { spawn burst(source.§powr) on shot }",
                "power",
            ),
        ],
    );
}

#[test]
fn mistakes_in_exports() {
    assert_errors(
        "emitter spark { spawn burst(1); update { bounce_plane() } }\n@",
        &[
            ("export §sprak.hit { size }", "spark"),
            ("export spark.§hti { size }", "hit"),
            ("export spark.hit { §hit_sped }", "hit_speed"),
            ("export spark.hit { size, §size }", "`size`"),
            (
                "export spark.hit { size }\nexport §spark.hit { age }",
                "`spark.hit`",
            ),
            ("event shot {}\nexport shot.§birth {}", "from the host"),
        ],
    );
}
