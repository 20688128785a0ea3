//! `sort: any`, with which a death is filled by the last particle of its page.

use motes::{Effect, Sprite};

use crate::support::{Run, effect};

fn spray(sort: &str) -> String {
    format!(
        "emitter p {{
            spawn rate(9000) {{ velocity = in_sphere(1); lifetime = random(0.05, 0.3) }}
            update {{ gravity() }}
            draw sprite(sort: {sort}, copies: 2, where: velocity.x > -0.5) {{ size = id * 2 + copy }}
        }}"
    )
}

fn sizes(sprites: Vec<Sprite>) -> Vec<f32> {
    sprites.iter().map(|sprite| sprite.size).collect()
}

fn is_unordered(effect: &Effect) -> bool {
    effect.explain().contains("kept in no order")
}

#[test]
fn it_draws_the_same_sprites_in_another_order() {
    let [[mut any, _], [mut by_id, _]] = ["any", "none"].map(|sort| Run::of(&spray(sort)));
    let [mut shuffled, ordered] = [&mut any, &mut by_id].map(|run| sizes(run.steps(20).sprites()));
    assert!(ordered.is_sorted() && !shuffled.is_sorted());
    shuffled.sort_by(f32::total_cmp);
    assert_eq!(shuffled, ordered);
}

#[test]
fn hashes_attributes_and_reloads_keep_the_order_of_id() {
    let [mut by_id, _] = Run::of(&spray("none"));
    by_id.steps(20);
    for mut any in Run::of(&spray("any")) {
        assert_eq!(any.steps(20).get().hash(), by_id.get().hash());
        assert_eq!(any.positions("p"), by_id.positions("p"));

        let (old, new) = (any.get().effect().clone(), effect(&spray("none")));
        any.world.reload(&old, &new).unwrap();
        assert_eq!(sizes(any.sprites()), sizes(by_id.sprites()));
    }
}

#[test]
fn order_is_kept_wherever_it_could_show() {
    let source = spray("any");
    assert!(is_unordered(&Effect::parse(&source).unwrap()));
    let inside = |item: &str| source.replace("update { gravity() }", item);
    let beside = |item: &str| format!("{source}\n{item}");
    for source in [
        inside("update { velocity.y += index }"),
        inside("stage s { velocity.y += index }"),
        inside("draw point"),
        inside("draw trail(seconds: 1)"),
        source.replace("id * 2", "index"),
        beside("export p.death { position }"),
        beside("emitter q { spawn burst(1) on p.death; draw sprite }"),
        beside("emitter q of p { spawn burst(1) on p.birth; draw sprite }"),
        beside("emitter q { spawn burst(1); draw sprite { position = p[0].position } }"),
        inside("update { for other in near.within(position, 1) { velocity += other.velocity } }")
            + "\ngrid near of p { cell_size: 1 }",
    ] {
        assert!(!is_unordered(&Effect::parse(&source).unwrap()), "{source}");
    }
}
