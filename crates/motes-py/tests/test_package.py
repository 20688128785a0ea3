"""The installed wheel. `scripts/check-bindings` runs this."""

import gc
import io
import multiprocessing
import pickle
import re
import subprocess
import sys
import threading
from pathlib import Path

import motes
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from numpy.testing import assert_array_equal
from PIL import Image

HERE = Path(__file__).parent
CAMERA = motes.Camera.orthographic((0, 0, 5), (0, 0, 0), 10, aspect=1)
RED = np.array([[[255, 0, 0, 255]] * 2], np.uint8)


def running(effect: motes.Effect) -> tuple[motes.World, motes.Instance]:
    world = motes.World()
    instance = world.spawn(effect, seed=0, kept=True)
    world.update(0.1)
    return world, instance


def test_the_guides_examples_run() -> None:
    blocks = re.findall(r"```python\n(.*?)```", (HERE / "python.md").read_text(), re.DOTALL)
    assert len(blocks) >= 2
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], check=True)


def test_parameters_are_described_set_and_checked() -> None:
    effect = motes.Effect(
        "/// Drops.\nparam flow = 5 in 0..9; param kind: int = 1; param wind = vec3(0)"
    )
    assert effect.params["flow"] == motes.Param("float", 5, (0, 9), "Drops.")
    world, instance = running(effect)
    instance["kind"], instance["wind"] = np.int64(2**30 + 1), np.arange(3)
    assert (instance["kind"], instance["wind"]) == (2**30 + 1, (0, 1, 2))
    for name, value, error in [
        ("kind", 1.5, motes.WrongTypeError),
        ("flow", np.nan, motes.InvalidArgumentError),
        ("flow", "much", motes.InvalidArgumentError),
        ("flaw", 1, motes.UnknownNameError),
    ]:
        with pytest.raises(error, match=name):
            world.spawn(effect, params={name: value})
    assert world.instances == [instance]
    instance.kill()
    with pytest.raises(motes.StaleError):
        instance.start()


def test_settings_read_back() -> None:
    world, instance = running(
        motes.Effect("emitter a { spawn rate(100) { lifetime = 9 }; draw sprite() {} }")
    )
    settings = {
        "seed": 7,
        "speed": 2,
        "kept": False,
        "visible": False,
        "tint": (1, 0.5, 0, 1),
        "layer": -3,
    }
    settings |= {
        "order": 4,
        "priority": 1,
        "sleep_radius": 5,
        "detail_range": (1, 2),
        "min_detail": 1,
    }
    settings |= {"draw_scale": 2, "draw_offset": (1, 2, 3)}
    for name, value in settings.items():
        setattr(instance, name, value)
        assert getattr(instance, name) == value
    instance.carry_to((3, 4))
    instance.stop()
    assert (instance.state, instance.position) == ("stopped", (3, 4, 0))
    assert instance.duplicate().hash() == instance.hash()
    assert (instance.counts("a"), world.counts().alive) == (motes.Counts(10, 10, 0), 20)


def test_attributes_batches_and_pictures_are_arrays() -> None:
    text = """param look: texture = disc
        emitter a {
            attr odd = false
            spawn burst(3) { position.x = nth; odd = nth == 1 }
            draw sprite(texture: look) { size = 2 }
        }"""
    world, instance = running(motes.Effect(text, keep=["position", "id", "odd"]))
    instance["look"] = RED
    assert_array_equal(
        instance.attribute("a", "position"),
        np.float32([[0, 0, 0], [1, 0, 0], [2, 0, 0]]),
        strict=True,
    )
    assert_array_equal(instance.attribute("a", "id"), np.int32([0, 1, 2]), strict=True)
    assert instance.attribute("a", "odd").tolist() == [False, True, False]

    [batch] = world.draw(CAMERA, triangles=True)
    assert batch.instances["size"].tolist() == [2] * 3
    assert batch.instances["color"].tolist() == [[1] * 4] * 3
    assert (batch.vertices["position"][0].tolist(), batch.indices.shape) == ([-1, 0.5, 0], (6, 3))
    assert_array_equal(batch.style.texture, RED)
    assert world.render(CAMERA, (100, 100))[50, 50].tolist() == [255, 0, 0, 255]
    assert world.render(CAMERA, (100, 100), hdr=True)[50, 50] == pytest.approx(
        [1, 0, 0, 1], abs=1e-3
    )


def test_every_presets_batches_can_be_read() -> None:
    kinds = set()
    for name in motes.presets():
        world, _ = running(motes.Effect.preset(name))
        for batch in world.draw(CAMERA, triangles=True, cull=False):
            assert np.isfinite(batch.vertices["position"]).all(), name
            kinds.add(batch.kind)
    assert kinds >= {"sprites", "strips", "meshes"}


def test_events_go_in_and_come_out_from_a_colliders_hit() -> None:
    effect = motes.Effect("""event shot { position = vec3(0) }
        export spark.hit { hit_position }
        emitter spark { spawn burst(1) on shot { velocity.y = -20; lifetime = 1 }; update { collide_world() } }""")
    floor = motes.Mesh([[-9, 0, -9], [9, 0, -9], [0, 0, 90]], [[0, 2, 1]])
    for shape in [motes.Shape.mesh(floor), motes.Shape.height_field(np.zeros((2, 3)), (9, 9))]:
        world, instance = running(effect)
        world.add_collider(shape, (0, 5)).teleport((0, 0.5))
        instance.send("shot", position=(4, 1, 0))
        world.update(0.1)
        [event] = world.events
        assert (event.name, event.instance) == ("spark.hit", instance)
        assert event.values["hit_position"] == pytest.approx((4, 0.5, 0), abs=1e-3)


def test_a_pickle_holds_the_files_that_were_read(tmp_path: Path) -> None:
    Image.fromarray(RED).save(tmp_path / "red.png")
    (tmp_path / "a.motes").write_text(
        'emitter a { spawn burst(1); draw sprite(texture: "red.png") {} }'
    )
    pickled = pickle.dumps((motes.Effect.load(tmp_path / "a.motes", keep=["id"]), CAMERA))
    (tmp_path / "red.png").unlink()
    effect, camera = pickle.loads(pickled)
    world, instance = running(effect)
    assert_array_equal(world.draw(camera)[0].style.texture, RED)
    assert camera == CAMERA and len(instance.attribute("a", "id")) == 1

    with pytest.raises(motes.CompileError, match="red.png") as caught:
        motes.Effect.load(tmp_path / "a.motes")
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics[0].line == 1
    with pytest.raises(OSError, match="none.motes"):
        motes.Effect.load(tmp_path / "none.motes")


def test_a_notebook_is_given_an_animation() -> None:
    shown, _ = DisplayFormatter().format(motes.Effect.preset("pickup"))
    picture = Image.open(io.BytesIO(shown["image/png"]))
    assert picture.n_frames > 10 and picture.info["duration"] == pytest.approx(40)


def test_other_threads_run_during_an_update() -> None:
    world, started, updated = motes.World(threads=1), threading.Event(), threading.Event()
    world.spawn(motes.Effect.preset("fountain"), params={"flow": 200_000})

    def update() -> None:
        started.set()
        world.update(5)
        updated.set()

    # With no switches between threads, this one gets a turn only if the other gives up the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=update)
        thread.start()
        started.wait()
        assert not updated.is_set()
        thread.join()
    finally:
        sys.setswitchinterval(interval)


def test_a_cluster_renders_the_shot_that_one_process_does(tmp_path: Path) -> None:
    printed = subprocess.check_output([sys.executable, HERE / "cluster.py", tmp_path], text=True)
    assert len(re.findall(r"highest drop is at [45]\.\d\d", printed)) == 3
    parts = np.concatenate([np.load(path) for path in sorted(tmp_path.glob("part*.npy"))])
    whole = motes.Effect.preset("fireworks").render(10, fps=24, size=(320, 180)).frames
    assert whole.shape == (240, 180, 320, 4) and whole[100, :, :, :3].max() > 200
    assert np.array_equal(parts, whole)


def sweep(mesh: motes.Mesh) -> motes.Animation:
    effect = motes.Effect(
        "param shape: mesh = cube; emitter a { spawn burst(1); draw mesh(file: shape) {} }"
    )
    return effect.render(0.1, params={"shape": mesh}, camera=CAMERA)


def test_a_forked_worker_renders_after_its_parent_has() -> None:
    mesh = motes.Mesh([[-2, -2, 0], [2, -2, 0], [0, 2, 0]], [[0, 1, 2]])
    here = sweep(mesh).frames
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(sweep, [mesh]).get(60).frames, here)
    assert here[2, 135, 240, 0] > 100


def test_a_finaliser_may_use_a_world_that_is_being_drawn() -> None:
    world, instance = running(motes.Effect.preset("flame"))
    ages = []

    class Cycle:
        def __del__(self) -> None:
            ages.append(instance.age)

    thresholds = gc.get_threshold()
    gc.set_threshold(5)
    for _ in range(50):
        garbage = Cycle()
        garbage.itself = garbage
        del garbage
        world.draw(CAMERA)
    gc.set_threshold(*thresholds)
    assert len(ages) > 10


def test_what_would_be_misread_is_refused() -> None:
    world, instance = running(motes.Effect("param look: texture = disc"))
    for mistake in [
        lambda: instance.__setitem__("look", np.full((1, 1, 4), 0.8)),
        lambda: motes.Mesh(np.eye(3), [[0, 1, 1.5]]),
        lambda: world.draw(motes.Camera.perspective((0, 0, 5), (0, 0, 0), fov=60)),
        lambda: motes.World(limits={"particles": 5}),
    ]:
        with pytest.raises(motes.InvalidArgumentError):
            mistake()


def test_limits_hold_and_a_stopped_instance_waits() -> None:
    world = motes.World(limits={"world_particles": 5})
    instance = world.spawn(motes.Effect.preset("fountain"), stopped=True)
    world.update(0.1)
    assert world.counts().alive == 0
    instance.start()
    world.update(0.1)
    assert world.counts().alive == 5


def test_a_snapshot_or_a_seek_comes_back_to_the_same_run() -> None:
    effect = motes.Effect.preset("fountain")
    world, instance = running(effect)
    data = world.snapshot().to_bytes()
    world.update(0.1)
    other = motes.World()
    other.restore(motes.Snapshot.from_bytes(data, [effect]))
    other.update(0.1)
    assert other.instances[0].hash() == instance.hash()
    world.update(1)
    instance.seek(0.2, dt=0.1)
    assert other.instances[0].hash() == instance.hash()
    with pytest.raises(motes.LoadError, match="damaged"):
        motes.Snapshot.from_bytes(data[:-1], [effect])
    with pytest.raises(motes.LoadError, match="was not given"):
        motes.Snapshot.from_bytes(data, [motes.Effect.preset("rain")])


def test_a_restored_world_lists_its_colliders() -> None:
    world, other = motes.World(), motes.World()
    world.add_collider(motes.Shape.sphere(1))
    other.restore(motes.Snapshot.from_bytes(world.snapshot().to_bytes(), []))
    [ball] = other.colliders
    ball.remove()
    assert other.colliders == []


def test_an_effect_reads_nothing_outside_its_folder(tmp_path: Path) -> None:
    (tmp_path / "inner").mkdir()
    (tmp_path / "other.motes").write_text("const A = 3")
    effect = motes.Effect.parse('use "other.motes"; param a = A', folder=tmp_path)
    assert effect.params["a"].default == 3
    with pytest.raises(motes.MotesError, match="outside"):
        motes.Effect.parse('use "../other.motes"', folder=tmp_path / "inner")


def test_a_host_can_watch_and_limit_one_instance() -> None:
    effect = motes.Effect("emitter p { spawn rate(100) { lifetime = 9 }; draw sprite }")
    world = motes.World()
    turned = world.spawn(effect, rotation=(0, 1, 0, 0), scale=(2, 3, 4))
    still = world.spawn(effect)
    assert (turned.rotation, turned.scale) == ((0, 1, 0, 0), (2, 3, 4))
    world.set_limits({"instance_particles": 5})
    turned.update(0.1)
    assert (turned.counts().alive, turned.overruns, still.age, still.overruns) == (5, 1, 0, 0)
    assert world.simulation_bytes > 0
    world.quality = 0.5
    assert still.detail == 0.5
    world.draw_offset = (1, 0, 0)
    assert world.draw(CAMERA)[0].instances["position"][0, 0] == world.draw_offset[0] == 1


def test_options_of_loading_hold_through_a_pickle() -> None:
    with pytest.raises(motes.CompileError, match=r"mod/a\.motes:1"):
        motes.Effect.parse("?", name="mod/a.motes")
    files = {"gravity.pex": (HERE / "gravity.pex").read_bytes()}
    for y_down in [False, True]:
        effect = motes.Effect.load("gravity.pex", files=files, pex_y_down=y_down)
        assert pickle.loads(pickle.dumps(effect)).source == effect.source
        opposite = motes.Effect.load("gravity.pex", files=files, pex_y_down=not y_down)
        assert (opposite.source != effect.source, effect.blend_space) == (True, "srgb")


def test_a_pickle_of_the_first_release_opens() -> None:
    stored = (
        b"c__builtin__\ngetattr\n(cmotes\nEffect\nV_restore\ntR((Va\nVemitter p {}\n(d(lI00\nttR."
    )
    assert list(pickle.loads(stored).emitters) == ["p"]


def test_a_style_names_what_its_material_is_sent() -> None:
    source = "emitter p { spawn burst(1); draw sprite(material: m, send: [velocity, age]) }"
    world, _ = running(motes.Effect(source))
    values = world.draw(CAMERA)[0].style.material_values
    assert list(values.items()) == [("velocity", 3), ("age", 1)]
