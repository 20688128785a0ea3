from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._types import Batch, Counts, Diagnostic, Event, Param, Value

__all__ = [
    "Animation",
    "Camera",
    "Collider",
    "Effect",
    "Instance",
    "Mesh",
    "Shape",
    "Snapshot",
    "World",
    "presets",
]

_Vector: TypeAlias = Sequence[float] | NDArray[np.floating[Any]]
_Triple: TypeAlias = tuple[float, float, float]
_Path: TypeAlias = str | PathLike[str]
_Setting: TypeAlias = ArrayLike | Mesh | None
_Axes: TypeAlias = Literal["y_up", "y_down", "z_up", "y_up_left_handed", "z_up_left_handed"]

def presets() -> list[str]: ...

@final
class Effect:
    def __new__(
        cls,
        source: str,
        *,
        keep: Sequence[str] = ...,
        interpolate: bool = False,
        files: dict[str, bytes] = ...,
        folder: _Path | None = None,
        name: str = "effect.motes",
    ) -> Effect: ...
    @staticmethod
    def parse(
        source: str,
        *,
        keep: Sequence[str] = ...,
        interpolate: bool = False,
        files: dict[str, bytes] = ...,
        folder: _Path | None = None,
        name: str = "effect.motes",
    ) -> Effect: ...
    @staticmethod
    def load(
        path: _Path,
        *,
        keep: Sequence[str] = ...,
        interpolate: bool = False,
        folder: _Path | None = None,
        files: dict[str, bytes] = ...,
        pex_y_down: bool | None = None,
    ) -> Effect: ...
    @staticmethod
    def preset(name: str, *, keep: Sequence[str] = ..., interpolate: bool = False) -> Effect: ...
    @property
    def name(self) -> str: ...
    @property
    def source(self) -> str: ...
    @property
    def y_down(self) -> bool: ...
    @property
    def blend_space(self) -> Literal["linear", "srgb"]: ...
    @property
    def params(self) -> dict[str, Param]: ...
    @property
    def emitters(self) -> dict[str, dict[str, str]]: ...
    @property
    def events(self) -> dict[str, dict[str, Param]]: ...
    @property
    def warnings(self) -> list[Diagnostic]: ...
    def render(
        self,
        seconds: float | None = None,
        *,
        fps: float = 30.0,
        size: tuple[int, int] = ...,
        seed: int = 0,
        params: dict[str, _Setting] | None = None,
        frames: Sequence[int] | None = None,
        camera: Camera | None = None,
        transparent: bool = False,
    ) -> Animation: ...

@final
class Animation:
    @property
    def frames(self) -> NDArray[np.uint8]: ...
    @property
    def fps(self) -> float: ...
    def apng(self) -> bytes: ...
    def __len__(self) -> int: ...

@final
class Camera:
    @staticmethod
    def perspective(
        eye: _Vector, target: _Vector, *, fov: float = 0.9, aspect: float = ..., up: _Vector = ...
    ) -> Camera: ...
    @staticmethod
    def orthographic(
        eye: _Vector, target: _Vector, height: float, *, aspect: float = ..., up: _Vector = ...
    ) -> Camera: ...
    @staticmethod
    def screen(width: float, height: float) -> Camera: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Mesh:
    def __new__(
        cls,
        positions: ArrayLike,
        triangles: ArrayLike,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
    ) -> Mesh: ...

@final
class Shape:
    @staticmethod
    def plane(normal: _Vector) -> Shape: ...
    @staticmethod
    def sphere(radius: float) -> Shape: ...
    @staticmethod
    def box(size: _Vector) -> Shape: ...
    @staticmethod
    def capsule(radius: float, start: _Vector, end: _Vector) -> Shape: ...
    @staticmethod
    def height_field(heights: ArrayLike, spacing: tuple[float, float]) -> Shape: ...
    @staticmethod
    def mesh(mesh: Mesh) -> Shape: ...

@final
class Collider:
    def move_to(
        self, position: _Vector, *, rotation: _Vector | None = None, scale: _Vector | None = None
    ) -> None: ...
    def teleport(
        self, position: _Vector, *, rotation: _Vector | None = None, scale: _Vector | None = None
    ) -> None: ...
    def remove(self) -> None: ...

@final
class Snapshot:
    def to_bytes(self) -> bytes: ...
    @staticmethod
    def from_bytes(data: bytes, effects: Sequence[Effect]) -> Snapshot: ...

@final
class World:
    quality: float
    draw_offset: _Triple
    def __new__(
        cls,
        *,
        axes: _Axes | None = None,
        unit: float = 1.0,
        threads: int | None = None,
        jit: bool = True,
        limits: dict[str, float] = ...,
    ) -> World: ...
    def spawn(
        self,
        effect: Effect,
        position: _Vector = ...,
        *,
        rotation: _Vector | None = None,
        scale: _Vector | None = None,
        seed: int | None = None,
        params: dict[str, _Setting] | None = None,
        kept: bool = False,
        stopped: bool = False,
    ) -> Instance: ...
    def update(self, dt: float) -> None: ...
    def snapshot(self) -> Snapshot: ...
    def restore(self, snapshot: Snapshot) -> None: ...
    @property
    def instances(self) -> list[Instance]: ...
    @property
    def colliders(self) -> list[Collider]: ...
    @property
    def events(self) -> list[Event]: ...
    @property
    def overruns(self) -> int: ...
    @property
    def simulation_bytes(self) -> int: ...
    def set_limits(self, limits: dict[str, float]) -> None: ...
    def counts(self) -> Counts: ...
    def set_cameras(self, cameras: Sequence[Camera]) -> None: ...
    def reload(self, old: Effect, new: Effect) -> None: ...
    def shift(self, offset: _Vector) -> None: ...
    def kill_all(self) -> None: ...
    def add_collider(
        self,
        shape: Shape,
        position: _Vector = ...,
        *,
        rotation: _Vector | None = None,
        scale: _Vector | None = None,
        mask: int = 1,
        tag: int = 0,
    ) -> Collider: ...
    def draw(
        self,
        camera: Camera,
        *,
        triangles: bool = False,
        pixel_height: float = 1080.0,
        layers: tuple[int, int] | None = None,
        fraction: float = 1.0,
        cull: bool = True,
    ) -> list[Batch]: ...
    def render(
        self,
        camera: Camera,
        size: tuple[int, int] = ...,
        *,
        background: _Vector = ...,
        bloom: float | None = None,
        blend_space: Literal["linear", "srgb"] | None = None,
        hdr: bool = False,
    ) -> NDArray[Any]: ...

@final
class Instance:
    seed: int
    speed: float
    kept: bool
    visible: bool
    tint: tuple[float, float, float, float]
    layer: int
    order: int
    draw_scale: float
    draw_offset: _Triple
    priority: int
    sleep_radius: float | None
    detail_range: tuple[float, float] | None
    min_detail: float
    @property
    def alive(self) -> bool: ...
    @property
    def asleep(self) -> bool: ...
    @property
    def state(self) -> Literal["playing", "stopped", "finished"]: ...
    @property
    def age(self) -> float: ...
    @property
    def position(self) -> _Triple: ...
    @property
    def rotation(self) -> tuple[float, float, float, float]: ...
    @property
    def scale(self) -> _Triple: ...
    @property
    def overruns(self) -> int: ...
    @property
    def detail(self) -> float: ...
    def __getitem__(self, name: str, /) -> Value: ...
    def __setitem__(self, name: str, value: _Setting, /) -> None: ...
    def __delitem__(self, name: str, /) -> None: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def update(self, dt: float) -> None: ...
    def seek(self, seconds: float, dt: float = ...) -> None: ...
    def start(self) -> None: ...
    def stop(self) -> None: ...
    def clear(self) -> None: ...
    def kill(self) -> None: ...
    def duplicate(self) -> Instance: ...
    def move_to(
        self, position: _Vector, *, rotation: _Vector | None = None, scale: _Vector | None = None
    ) -> None: ...
    def teleport(self, position: _Vector) -> None: ...
    def carry_to(self, position: _Vector) -> None: ...
    def send(self, event: str, /, **fields: ArrayLike) -> None: ...
    def attribute(self, emitter: str, name: str, *, drawn: bool = False) -> NDArray[Any]: ...
    def counts(self, emitter: str | None = None) -> Counts: ...
    def bounds(self) -> tuple[_Triple, _Triple] | None: ...
    def hash(self) -> str: ...
