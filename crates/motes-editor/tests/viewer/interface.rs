//! The real widgets, under a pointer and a keyboard.

use eframe::egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TextureId,
    TouchPhase, pos2, vec2,
};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use motes_editor::{Interface, STEP, Shot, Viewer};

use crate::support::{DOTS, Sitting};

struct State {
    sitting: Sitting,
    /// What the last picture was asked to be.
    shot: Option<Shot>,
}

struct Window(Harness<'static, State>);

impl Window {
    /// A paused window of 800 by 600 points, before the effect's first step.
    fn of(source: &str) -> Self {
        let (mut interface, mut sitting) = (Interface::default(), Sitting::of(source));
        sitting.viewer.player.is_paused = true;
        let builder = Harness::builder()
            .with_size([800.0, 600.0])
            .with_step_dt(STEP);
        let show = move |ui: &mut _, state: &mut State| {
            interface.show(ui, &mut state.sitting.viewer, |_, shot| {
                state.shot = Some(shot);
                Ok(TextureId::User(0))
            });
        };
        Self(builder.build_ui_state(
            show,
            State {
                sitting,
                shot: None,
            },
        ))
    }

    fn sitting(&mut self) -> &mut Sitting {
        &mut self.0.state_mut().sitting
    }

    fn viewer(&mut self) -> &mut Viewer {
        &mut self.sitting().viewer
    }

    fn click(&mut self, label: &str) -> &mut Self {
        self.0.get_by_label(label).click();
        self.0.run_steps(2);
        self
    }

    fn press(&mut self, key: Key) -> &mut Self {
        self.0.key_press(key);
        self.0.run_steps(2);
        self
    }

    fn shows(&mut self, words: &str) -> bool {
        self.0.run_steps(2);
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    fn drag(&mut self, button: PointerButton, from: Pos2, by: [f32; 2]) {
        let switch = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.0.hover_at(from);
        self.0.event(switch(from, true));
        // The rest of the way comes with the release, as it does when frames are slow.
        for share in [0.25, 0.5] {
            self.0.hover_at(from + vec2(by[0], by[1]) * share);
        }
        self.0.event(switch(from + by.into(), false));
        self.0.run_steps(2);
    }

    /// The emitter's distance from the middle of the picture, to the nearest point.
    fn emitter(&mut self) -> [f32; 2] {
        let height = self.0.state().shot.unwrap().size[1] as f32;
        let place = self.viewer().emitter_on_screen().unwrap();
        (place * height).round().into()
    }
}

/// Near enough to the middle of the picture to be on the emitter's ring.
const ON_RING: Pos2 = pos2(400.0, 316.0);
const OFF_RING: Pos2 = pos2(600.0, 200.0);

#[test]
fn buttons_and_keys_step_restart_play_and_pause() {
    let mut window = Window::of(DOTS);
    assert_eq!(window.click("Step").press(Key::S).sitting().alive(), 2);
    assert_eq!(window.click("Restart").sitting().alive(), 0);
    assert_eq!(window.press(Key::S).press(Key::R).sitting().alive(), 0);

    let before = window.click("Play").sitting().alive();
    window.0.run_steps(10);
    assert_eq!(window.sitting().alive(), before + 10);
    let paused = window.press(Key::Space).sitting().alive();
    assert!(window.shows("Play") && window.sitting().alive() == paused);
}

#[test]
fn the_counts_of_each_emitter_and_the_timings_are_shown_until_they_are_hidden() {
    let mut window = Window::of(
        "emitter shell { spawn burst(1234) }; emitter star { capacity: 4000; spawn burst(4567) }",
    );
    window.click("Step");
    for words in [
        "shell", "1234", "star", "4000", "567", "5234", "0.017 s", " ms",
    ] {
        assert!(window.shows(words), "{words}");
    }
    assert!(!window.click("Counts").shows("shell"));
}

#[test]
fn switches_choose_bloom_and_the_back_end() {
    let mut window = Window::of(DOTS);
    assert!(window.0.state().shot.unwrap().blooms);
    assert!(!window.click("Bloom").0.state().shot.unwrap().blooms);
    assert!(window.click("Step").click("GPU").viewer().is_on_gpu());
    assert!(!window.click("CPU").viewer().is_on_gpu());
    assert_eq!(window.sitting().alive(), 1);
}

#[test]
fn a_drag_from_the_ring_moves_the_emitter_and_not_the_camera() {
    let mut window = Window::of(DOTS);
    let rig = window.viewer().rig;
    window.drag(PointerButton::Primary, ON_RING, [120.0, -80.0]);
    assert_eq!(
        (window.emitter(), window.viewer().rig),
        ([120.0, -80.0], rig)
    );
}

#[test]
fn other_drags_orbit_or_pan_until_the_camera_is_reset() {
    let flat = format!("view {{ ortho: 5 }}; {DOTS}");
    for (source, button, orbits) in [
        (DOTS, PointerButton::Primary, true),
        (DOTS, PointerButton::Secondary, false),
        (&flat, PointerButton::Primary, false),
    ] {
        let mut window = Window::of(source);
        let home = window.viewer().rig;
        window.drag(button, OFF_RING, [-50.0, 30.0]);
        assert_eq!(
            window.viewer().rig.camera().forward != home.camera().forward,
            orbits
        );
        assert_eq!(
            window.emitter(),
            if orbits { [0.0; 2] } else { [-50.0, 30.0] }
        );
        assert_eq!(window.viewer().player.instance().position(), [0.0; 3]);
        assert_eq!(window.click("Reset camera").viewer().rig, home);
    }
}

#[test]
fn scrolling_up_goes_closer() {
    let mut window = Window::of(DOTS);
    window.0.hover_at(OFF_RING);
    window.0.event(Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, 200.0),
        phase: TouchPhase::Move,
        source: MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    });
    window.0.run_steps(60);
    assert!((window.viewer().rig.camera().position[2] - 5.0).abs() < 0.01);
}

#[test]
fn an_error_is_shown_until_it_is_mended_and_then_the_warnings() {
    let mut window = Window::of(DOTS);
    (window.sitting().desk).save("main.motes", &DOTS.replace("size", "sise"));
    window
        .sitting()
        .wait_until(|viewer| viewer.load_error().is_some());
    assert!(window.shows("`sise`") && window.shows("last good effect"));

    window.sitting().edit("emitter dot {}");
    assert!(!window.shows("`sise`") && window.shows("Warnings: 1"));
    assert!(window.click("Warnings: 1").shows("has no `spawn`"));
}

#[test]
fn a_notice_is_shown_until_it_is_dismissed() {
    let mut window = Window::of(DOTS);
    window.viewer().note(Err("the GPU failed".into()));
    assert!(window.shows("the GPU failed"));
    assert!(!window.click("Dismiss").shows("the GPU failed"));
}

#[test]
fn the_picture_follows_the_windows_size_and_scale_down_to_nothing() {
    let mut window = Window::of(DOTS);
    let [width, height] = window.0.state().shot.unwrap().size;
    window.0.set_pixels_per_point(2.0).run_steps(2);
    window.0.set_size(vec2(800.0, 600.0)).run_steps(2);
    let doubled = window.0.state().shot.unwrap().size;
    assert_eq!(doubled[0], 2 * width);
    assert!(doubled[1].abs_diff(2 * height) <= 2, "{doubled:?}");

    window.0.set_size(vec2(1.0, 1.0));
    assert_eq!(window.press(Key::S).sitting().alive(), 1);
    assert_eq!(window.viewer().notice(), None);
}
