"""Aligning two clouds."""

import math
from collections.abc import Iterable
from ctypes import byref, c_char_p
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs
from ._errors import ArgumentError
from ._files import Cloud, view_cloud
from ._interrupts import POINTS_OF_A_LONG_CALL, interruptible
from ._library import Device, check, choose, choose_bits, initialised, leased, library, unsigned
from ._views import as_transform

Method = Literal["gicp", "plane", "point", "color", "photogeometric"]
Kernel = Literal["default", "none", "huber", "cauchy", "tukey", "geman-mcclure"]
Status = Literal[
    "converged", "iteration_limit", "degenerate", "no_correspondences", "too_few_points"
]

AUTOMATIC = -1.0

library.pcell_outcome_name.restype = c_char_p


@dataclass(frozen=True, eq=False)
class Registration:
    """How a run ended. The members mean what the same keys do in `pointcell register --json`."""

    status: Status
    transform: NDArray[np.float64]
    scale: float
    iterations: int
    correspondences: int
    fitness: float
    rmse: float | None
    weak_directions: list[str]
    center: NDArray[np.float64]
    center_motion: NDArray[np.float64]
    rotation_degrees: float
    skipped_points: int
    voxel: float
    max_distance: float
    coarse_resolution: float
    feature_inliers: int
    information: NDArray[np.float64] = field(repr=False)
    covariance: NDArray[np.float64] = field(repr=False)

    @property
    def converged(self) -> bool:
        return self.status == "converged"


def _from_struct(result: _structs.Registration) -> Registration:
    weak = result.weak_directions[: result.weak_direction_count]
    return Registration(
        status=library.pcell_outcome_name(result.outcome).decode(),
        transform=np.array(result.transform).reshape(4, 4),
        scale=result.scale,
        iterations=result.iterations,
        correspondences=result.correspondences,
        fitness=result.fitness,
        rmse=None if math.isnan(result.rmse) else result.rmse,
        weak_directions=[direction.name.decode() for direction in weak],
        center=np.array(result.center),
        center_motion=np.array(result.center_motion),
        rotation_degrees=result.rotation_degrees,
        skipped_points=result.skipped_source_points + result.skipped_target_points,
        voxel=result.voxel,
        max_distance=result.max_distance,
        coarse_resolution=result.coarse_resolution,
        feature_inliers=result.feature_inliers,
        information=np.array(result.information).reshape(6, 6),
        covariance=np.array(result.covariance).reshape(6, 6),
    )


def _length(argument: str, value: float | None) -> float:
    if value is not None and value < 0:
        raise ArgumentError(f"{argument} cannot be {value}")
    return AUTOMATIC if value is None else value


def _set_start(options: _structs.RegistrationOptions, init: ArrayLike | None) -> None:
    if isinstance(init, str):
        choose("init, unless it is a matrix,", init, ["global"])
        options.is_global = True
    elif init is not None:
        options.initial = as_transform("init", init)


def register(
    source: Cloud | ArrayLike,
    target: Cloud | ArrayLike,
    *,
    method: Method = "gicp",
    init: ArrayLike | Literal["global"] | None = None,
    seed: int = 0,
    voxel: float | None = None,
    max_distance: float | None = None,
    max_iterations: int | None = None,
    neighbors: int | None = None,
    scale: bool = False,
    free: str | Iterable[str] = _structs.COMPONENT_BITS,
    about_center: bool = False,
    kernel: Kernel = "default",
    kernel_scale: float | None = None,
    trim: float = 0,
    source_colors: ArrayLike | None = None,
    target_colors: ArrayLike | None = None,
    color_weight: float = 1,
    workers: int = 0,
    devices: str | Iterable[Device] = (),
) -> Registration:
    """Finds the transform that lays `source` on `target`. The options are the command line's.

    A run that does not converge is no error: look at the result's `status`.
    """
    options = initialised(_structs.RegistrationOptions)
    options.method = choose("method", method, _structs.METHODS)
    _set_start(options, init)
    options.seed = unsigned("seed", seed, bits=64)
    options.voxel = _length("voxel", voxel)
    options.max_distance = _length("max_distance", max_distance)
    if max_iterations is not None:
        options.max_iterations = unsigned("max_iterations", max_iterations)
    if neighbors is not None:
        options.neighbors = unsigned("neighbors", neighbors)
    options.estimates_scale = scale
    options.free_components = choose_bits("free", free, _structs.COMPONENT_BITS)
    options.locks_center = about_center
    options.robust_kernel = choose("kernel", kernel, _structs.KERNELS)
    options.robust_scale = _length("kernel_scale", kernel_scale)
    options.trim = trim
    options.color_weight = color_weight

    moving = view_cloud("the source", source, source_colors)
    fixed = view_cloud("the target", target, target_colors)
    result = initialised(_structs.Registration)
    is_long = moving.count + fixed.count >= POINTS_OF_A_LONG_CALL
    with leased(workers, devices) as lease, interruptible(is_long=is_long):
        check(library.pcell_register(lease, moving, fixed, byref(options), byref(result)))
    return _from_struct(result)
