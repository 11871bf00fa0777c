"""Writes an airborne survey of a hilly suburb as LAS, in map coordinates.

Usage: simulate_survey.py PATH POINTS source|target

The two surveys sample the ground independently, and share 60% of it. The source is out of place.
"""

import math
import sys
from pathlib import Path

import laspy  # type: ignore[import-not-found]
import numpy as np

from survey_site import CORNER, DENSITY, OVERLAP, Array, misplacement, moved

NOISE = np.array([0.05, 0.05, 0.02])  # Metres.
STRIP_POINTS = 500_000
LOT = 40  # Metres. Most lots have a house, and some a tree.
GROUND, TREE, BUILDING = 2, 5, 6  # As LAS numbers its classes.

# Each has a height, a length and a direction.
HILLS = [(9.0, 610.0, 0.4), (4.0, 230.0, 2.1), (1.2, 83.0, 1.2), (0.3, 31.0, 2.8)]


def ground_height(x: Array, y: Array) -> Array:
    height = np.zeros_like(x)
    for amplitude, length, direction in HILLS:
        along = x * math.cos(direction) + y * math.sin(direction)
        height += amplitude * np.sin(2 * math.pi * along / length)
    return height


class Lots:
    """The lot that each point lies in. What stands there depends on the lot alone."""

    def __init__(self, x: Array, y: Array) -> None:
        self.column, self.row = np.floor(x / LOT), np.floor(y / LOT)
        self.middle = ((self.column + 0.5) * LOT, (self.row + 0.5) * LOT)
        self.east, self.north = x - self.middle[0], y - self.middle[1]

    def trait(self, number: int, low: float, high: float) -> Array:
        scrambled = 9973 * np.sin(17.3 * self.column + 41.9 * self.row + 5.7 * number)
        return np.asarray(low + (high - low) * (scrambled % 1))

    def roof_height(self) -> Array:
        turn = self.trait(1, 0, math.pi)
        along = np.abs(self.east * np.cos(turn) + self.north * np.sin(turn))
        across = np.abs(self.north * np.cos(turn) - self.east * np.sin(turn))
        is_inside = (along < self.trait(2, 4, 10)) & (across < self.trait(3, 3, 6))
        ridge = ground_height(*self.middle) + self.trait(4, 7, 12)
        has_house = self.trait(5, 0, 1) < 0.7
        return np.where(is_inside & has_house, ridge - self.trait(6, 0, 0.8) * across, -np.inf)

    def crown_height(self) -> Array:
        """Above the ground."""
        distance = np.hypot(self.east - self.trait(7, -15, 15), self.north - 15)
        return np.where(distance < self.trait(8, -2, 5), 14 - distance, 0)


def scan_strip(x: Array, y: Array, random: np.random.Generator) -> tuple[Array, Array]:
    """The points and their classes. A pulse ends anywhere in a crown, or passes through it."""
    lots = Lots(x, y)
    ground = ground_height(x, y)
    leaves = lots.crown_height() * random.uniform(0.5, 1, len(x)) * (random.random(len(x)) < 0.7)
    roof = lots.roof_height()
    classes = np.select([roof > ground + leaves, leaves > 0], [BUILDING, TREE], GROUND)
    points = np.column_stack([x, y, np.maximum(ground + leaves, roof)])
    return points + CORNER + random.normal(0, NOISE, points.shape), classes


def write_survey(path: Path, count: int, is_source: bool) -> None:
    header = laspy.LasHeader(version="1.4", point_format=6)
    header.scales, header.offsets = np.full(3, 0.001), CORNER
    random = np.random.default_rng(int(is_source))
    side = math.sqrt(count / DENSITY)
    west = (1 - OVERLAP) * side if is_source else 0
    with laspy.open(path, "w", header=header) as writer:
        for first in range(0, count, STRIP_POINTS):
            pulses = np.arange(first, min(first + STRIP_POINTS, count))
            x = west + random.uniform(0, side, len(pulses))
            points, classes = scan_strip(x, side * pulses / count, random)
            if is_source:
                points = moved(points, misplacement(side))
            record = laspy.ScaleAwarePointRecord.zeros(len(pulses), header=header)
            record.x, record.y, record.z = points.T
            record.classification = classes.astype(np.uint8)
            record.intensity = random.integers(0, 4096, len(pulses))
            record.gps_time = 1e8 + 2e-6 * pulses
            record.return_number[:] = record.number_of_returns[:] = 1
            writer.write_points(record)


if __name__ == "__main__":
    write_survey(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "source")
