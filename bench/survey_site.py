"""Where the simulated surveys lie, and by how much the source is out of place."""

import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

CORNER = np.array([512_000.0, 5_403_000.0, 300.0])
DENSITY = 20  # Points on a square metre.
OVERLAP = 0.6
SHIFT = np.array([1.8, -1.1, 0.6])  # Metres.
YAW = math.radians(0.2)


def moved(points: Array, transform: Array) -> Array:
    return np.asarray(points @ transform[:3, :3].T + transform[:3, 3])


def source_corners(side: float) -> Array:
    west = (1 - OVERLAP) * side
    corners = [[west + east, north, 0] for east in (0, side) for north in (0, side)]
    return np.asarray(CORNER + corners)


def misplacement(side: float) -> Array:
    """It turns the source about its middle."""
    transform = np.eye(4)
    transform[:2, :2] = [[math.cos(YAW), -math.sin(YAW)], [math.sin(YAW), math.cos(YAW)]]
    middle = source_corners(side).mean(axis=0)
    transform[:3, 3] = middle + SHIFT - moved(middle, transform)
    return transform


def largest_error(transform: Array, points: int) -> float:
    """How far from its true place a registration leaves any point of the source."""
    side = math.sqrt(points / DENSITY)
    corners = source_corners(side)
    restored = moved(moved(corners, misplacement(side)), transform)
    return float(np.linalg.norm(restored - corners, axis=1).max())
