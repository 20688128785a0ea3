"""The records and errors that the extension module makes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ._motes import Instance

Value = float | int | bool | tuple[float, ...]

_POSITION, _COLOR, _FRAME = ("position", "f4", 3), ("color", "f2", 4), ("frame", "f4")
_UV_CHANGE = [("uv_offset", "f4", 2), ("uv_scale", "f4", 2)]
SPRITE = np.dtype([_POSITION, ("size", "f4"), ("rotation", "f4"), _COLOR, _FRAME])
STRIP_POINT = np.dtype([_POSITION, ("width", "f4"), ("u", "f4"), _COLOR, _FRAME])
SPRITE_SHAPE = np.dtype([("up", "f4", 3), ("right", "f4", 3), ("stretch", "f4", 2), *_UV_CHANGE])
MESH_SHAPE = np.dtype([("axes", "f4", (3, 3)), *_UV_CHANGE])
MESH_VERTEX = np.dtype([_POSITION, ("normal", "f4", 3), ("uv", "f4", 2)])
VERTEX = np.dtype([_POSITION, ("uv", "f4", 2), ("color", "f4", 4), ("srgb", "u1", 4)])


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning about an effect. `text` is all of it, with the line it is about."""

    message: str
    file: str
    line: int | None
    column: int | None
    text: str


@dataclass(frozen=True)
class Param:
    """A parameter or a field. `type` is as the effect language spells it."""

    type: str
    default: Value | None
    range: tuple[float, float] | None
    doc: str


@dataclass(frozen=True)
class Counts:
    """Counts of particles. `dropped` are births that found no room."""

    alive: int
    born: int
    dropped: int


@dataclass(frozen=True)
class Event:
    """An event that an effect exports, such as "spark.hit"."""

    name: str
    instance: "Instance"
    values: dict[str, Value]


@dataclass(frozen=True, eq=False)
class Style:
    """The settings of a `draw` block. A texture is (row, column, channel), with straight alpha."""

    texture: NDArray[np.uint8]
    region: tuple[float, float, float, float] | None
    frames: tuple[int, int]
    filter: str
    wrap: str
    blend: str
    factors: tuple[str, str] | None
    blend_space: str
    facing: str
    pivot: tuple[float, float]
    soft: float
    y_down: bool
    mesh: tuple[NDArray[np.void], NDArray[np.uint32]] | None
    """Its vertices, and its triangles."""
    lit: bool
    material: str | None
    material_textures: list[NDArray[np.uint8]]
    material_values: dict[str, int] = field(default_factory=dict)
    """The attributes in each row of a batch's `values`, in order, and the floats of each."""


@dataclass(frozen=True, eq=False)
class Batch:
    """One draw call. Its arrays of records have named fields; those that do not apply are empty."""

    kind: Literal["sprites", "points", "strips", "meshes"]
    style: Style
    layer: int
    order: int
    depth: float
    instances: NDArray[np.void]
    shapes: NDArray[np.void]
    lengths: NDArray[np.uint32]
    """How many of the instances each strip has."""
    values: NDArray[np.float32]
    """What its material is sent, with a row for each instance."""
    vertices: NDArray[np.void]
    indices: NDArray[np.uint32]
    """A row of three for each triangle."""


class MotesError(Exception):
    """A call failed, and changed nothing."""


class CompileError(MotesError, ValueError):
    """An effect's text has errors."""

    def __init__(self, message: str, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


class LoadError(MotesError, OSError):
    """A file could not be read, or is not what its name says."""


class StaleError(MotesError):
    """The instance or the collider is gone."""


class UnknownNameError(MotesError, LookupError):
    """Nothing has that name. The message lists the names that exist."""


class WrongTypeError(MotesError, TypeError):
    """A parameter or a field has another type."""


class NotKeptError(MotesError, LookupError):
    """The attribute was not in the effect's `keep`."""


class InvalidArgumentError(MotesError, ValueError):
    """An argument is not finite, or is out of range."""


class LimitError(MotesError):
    """The call would pass one of the world's limits."""
