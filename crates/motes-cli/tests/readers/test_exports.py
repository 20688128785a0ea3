"""Other tools read what `motes bake` and `motes render` write. `scripts/check-exports` runs this."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from plyfile import PlyData
from pxr import Usd, UsdGeom

EFFECT = """
emitter drops {
    spawn rate(40) { velocity = in_cone(axis: UP, angle: 30deg) * 5; lifetime = random(0.2, 0.6) }
    update { gravity() }
    draw sprite() { size = 0.1 + life; color = vec4(1, life, 0.25, 1 - life); brightness = 3 }
}
emitter étoile {
    spawn burst(2) { position = in_sphere(1); lifetime = 0.35 }
    draw point() {}
}
"""
SQUARE = """
view { ortho: 2, target: vec3(0), bloom: 0 }
emitter dot {
    spawn burst(1) {}
    draw sprite(texture: square) { size = 1; color = vec4(1, 0.2, 0.05, 0.5); brightness = GLOW }
}
"""
SHOT = "--seconds 1 --fps 10"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("a.motes").write_text(EFFECT, encoding="utf-8")


def run(program: str, arguments: str) -> bytes:
    return subprocess.run([program, *arguments.split()], check=True, stdout=subprocess.PIPE).stdout


def motes(arguments: str) -> bytes:
    return run(os.environ["MOTES"], arguments)


def simulated(frame: int, emitter: str) -> dict[str, np.ndarray]:
    """What `motes sim` says of a frame, by attribute."""
    widths = {"id": 1, "position": 3, "velocity": 3, "size": 1, "color": 4, "brightness": 1}
    options = f"--dt 1/10 --drawn --json --attrs {','.join(widths)}"
    report = json.loads(motes(f"sim a.motes --steps {frame + 1} {options}"))
    particles = report["emitters"][emitter]["particles"]
    return {
        name: np.array([it[name] for it in particles], np.float32).reshape(-1, width)
        for name, width in widths.items()
    }


def decoded(codes: np.ndarray) -> np.ndarray:
    srgb = codes / 255
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def test_openusd_reads_every_sample() -> None:
    motes(f"bake a.motes -o a.usda {SHOT}")
    stage = Usd.Stage.Open("a.usda")
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode()) == (0, 9)
    assert (stage.GetTimeCodesPerSecond(), UsdGeom.GetStageUpAxis(stage)) == (10, "Y")
    prims = stage.GetDefaultPrim().GetChildren()
    for prim, emitter in zip(prims, ["drops", "étoile"], strict=True):
        points = UsdGeom.Points(prim)
        assert points.GetWidthsInterpolation() == "vertex"
        assert points.GetDisplayColorPrimvar().GetInterpolation() == "vertex"
        for frame in range(10):
            wanted = simulated(frame, emitter)
            for attribute, values in [
                (points.GetIdsAttr(), wanted["id"]),
                (points.GetPointsAttr(), wanted["position"]),
                (points.GetVelocitiesAttr(), wanted["velocity"]),
                (points.GetWidthsAttr(), wanted["size"]),
                (points.GetDisplayColorAttr(), wanted["color"][:, :3] * wanted["brightness"]),
                (points.GetDisplayOpacityAttr(), wanted["color"][:, 3]),
            ]:
                assert_array_equal(np.ravel(attribute.Get(frame)), values.ravel())
    drops = UsdGeom.Points(prims[0])
    assert len(drops.GetIdsAttr().Get(9)) > 10
    extent = UsdGeom.Boundable.ComputeExtentFromPlugins(drops, 9)
    assert_allclose(drops.GetExtentAttr().Get(9), extent, atol=1e-6)


def test_openusd_sees_a_y_down_effect_upright() -> None:
    effect = "effect { y_down: true }\nemitter dot { spawn burst(1) { position = vec3(1, 5, 0) } }"
    Path("a.motes").write_text(effect)
    motes(f"bake a.motes -o a.usda {SHOT}")
    stage = Usd.Stage.Open("a.usda")
    points = UsdGeom.Points.Get(stage, "/effect/dot")
    place = points.ComputeLocalToWorldTransform(0).Transform(points.GetPointsAttr().Get(0)[0])
    assert_allclose(place, [1, -5, 0], atol=1e-6)


def test_plyfile_reads_every_frame() -> None:
    motes(f"bake a.motes -o f%04d.ply {SHOT}")
    for frame in range(10):
        vertices = PlyData.read(f"f{frame:04}.ply")["vertex"].data
        assert len(vertices) > 0
        for number, emitter in enumerate(["drops", "étoile"]):
            own, wanted = vertices[vertices["emitter"] == number], simulated(frame, emitter)
            got = {
                names: np.stack([own[name] for name in names.split()], axis=1)
                for names in ["id", "x y z", "vx vy vz", "width", "red green blue", "brightness"]
            }
            assert_array_equal(got["id"], wanted["id"])
            assert_array_equal(got["x y z"], wanted["position"])
            assert_array_equal(got["vx vy vz"], wanted["velocity"])
            assert_array_equal(got["width"], wanted["size"])
            light = decoded(got["red green blue"]) * got["brightness"]
            assert_allclose(light, wanted["color"][:, :3] * wanted["brightness"], atol=0.015)
            assert_allclose(own["alpha"] / 255, wanted["color"][:, 3], atol=0.002)


def through_ffmpeg(name: str, pixels: str) -> bytes:
    return run("ffmpeg", f"-v error -i {name} -f rawvideo -pix_fmt {pixels} -")


def test_ffmpeg_reads_a_transparent_exr_as_premultiplied_light() -> None:
    Path("a.motes").write_text(SQUARE.replace("GLOW", "6"))
    motes("render a.motes -o a.exr --size 32x32 --transparent --motion-blur 1 --supersample 2")
    planes = np.frombuffer(through_ffmpeg("a.exr", "gbrapf32le"), "<f4").reshape(4, 32, 32)
    assert_allclose(planes[[2, 0, 1, 3], 16, 16], [3, 0.6, 0.15, 0.5], rtol=2e-3)
    assert_array_equal(planes[:, 2, 2], 0)


def test_ffmpeg_reads_a_sequence_and_a_sheet_with_straight_alpha() -> None:
    Path("a.motes").write_text(SQUARE.replace("GLOW", "0.5"))
    motes(f"render a.motes -o f%04d.png --size 32x32 --transparent {SHOT}")
    frames = np.frombuffer(through_ffmpeg("f%04d.png", "rgba"), np.uint8).reshape(10, 32, 32, 4)
    motes(f"bake a.motes -o sheet.png --size 32x32 {SHOT}")
    description = json.loads(Path("sheet.json").read_text())
    size, last = description["meta"]["size"], description["frames"]["sheet_0009"]["frame"]
    sheet = np.frombuffer(through_ffmpeg("sheet.png", "rgba"), np.uint8)
    sheet = sheet.reshape(size["h"], size["w"], 4)
    for pixel in [frames[9, 16, 16], sheet[last["y"] + 8, last["x"] + 8]]:
        assert_allclose(decoded(pixel[:3]), [0.5, 0.1, 0.025], atol=0.01)
        assert pixel[3] == pytest.approx(128, abs=1)
    assert frames[9, 2, 2, 3] == 0
