"""Run against an installed library: python -m unittest discover python/tests"""

import ctypes
import json
import os
import signal
import subprocess
import tempfile
import threading
import tracemalloc
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pointcell
from pointcell import _library, _structs


def hills(count: int, seed: int) -> NDArray[np.float64]:
    x, y = np.random.default_rng(seed).uniform(0, 10, (2, count))
    return np.column_stack([x, y, np.sin(x) * np.cos(0.7 * y)])


def random_bytes(rows: int, seed: int) -> NDArray[np.uint8]:
    return np.random.default_rng(seed).integers(256, size=(rows, 32), dtype=np.uint8)


def squared_distances(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.float64]:
    return np.array(((first[:, None].astype(float) - second[None]) ** 2).sum(axis=2))


class WithFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)


class Registering(WithFolder):
    def test_it_gives_the_bits_of_the_program(self) -> None:
        clouds = [hills(5000, 1) + np.array([0.1, 0, 0]), hills(5000, 2)]
        paths = [self.folder / "source.npy", self.folder / "target.npy"]
        for path, cloud in zip(paths, clouds, strict=True):
            np.save(path, cloud)
        options = ["--method", "plane", "--free", "x,y,yaw", "--kernel", "huber", "--json"]
        report = json.loads(subprocess.check_output(["pointcell", "register", *paths, *options]))
        result = pointcell.register(*clouds, method="plane", free="x,y,yaw", kernel="huber")
        self.assertTrue(result.converged)
        self.assertAlmostEqual(result.transform[0, 3], -0.1, 2)
        for key, value in vars(result).items():
            if key in report:
                self.assertEqual(np.asarray(value).tolist(), report[key], key)

    def test_an_outcome_is_a_field_and_bad_input_an_exception(self) -> None:
        cloud = hills(500, 1)
        result = pointcell.register(cloud + 100, cloud, max_distance=1)
        self.assertEqual((result.status, result.rmse), ("no_correspondences", None))
        with self.assertRaisesRegex(pointcell.ArgumentError, "mirror"):
            pointcell.register(cloud, cloud, init=np.diag([1, 1, -1, 1]))
        with self.assertRaisesRegex(ValueError, "x, y and z"):
            pointcell.register(cloud[:, :2], cloud)
        with self.assertRaisesRegex(ValueError, "seed"):
            pointcell.register(cloud, cloud, seed=-1)

    def test_any_layout_gives_the_same_bits(self) -> None:
        source, target = hills(2000, 1), hills(2000, 2)
        expected = pointcell.register(source, target).transform
        wider = np.column_stack([source, source])[:, :3]
        for same in (wider, np.asfortranarray(source), source.astype(">f8"), source.tolist()):
            np.testing.assert_array_equal(pointcell.register(same, target).transform, expected)

    def test_rows_are_not_copied(self) -> None:
        cloud = np.column_stack([hills(100_000, 1), np.ones(100_000)])[:, :3]
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        pointcell.register(cloud, np.asarray(cloud[::2]))
        self.assertLess(tracemalloc.get_traced_memory()[1], cloud.nbytes / 10)


class Searching(unittest.TestCase):
    def test_neighbours_are_those_of_brute_force(self) -> None:
        base, queries = random_bytes(300, 1), random_bytes(50, 2)
        distances = squared_distances(queries, base)
        found = pointcell.knn(base, queries.astype(np.float32), 4)
        np.testing.assert_array_equal(found.indices, distances.argsort(kind="stable")[:, :4])
        np.testing.assert_array_equal(found.squared_distances, np.sort(distances)[:, :4])

    def test_missing_neighbours_are_padded(self) -> None:
        indices, distances = pointcell.knn([[0], [3]], [[1]], 3, radius=1)
        self.assertEqual(indices.tolist(), [[0, -1, -1]])
        self.assertEqual(distances.tolist(), [[1, np.inf, np.inf]])

    def test_a_cross_check_keeps_mutual_pairs(self) -> None:
        matches = pointcell.match([[0], [3]], [[1], [10]], norm="l2", cross_check=True)
        self.assertEqual(matches.tolist(), [(0, 0, 1.0)])

    def test_k_may_be_a_small_numpy_integer(self) -> None:
        rows = random_bytes(200, 1)
        k: Any = np.uint8(64)
        self.assertEqual(len(pointcell.match(rows, rows, norm="l2", k=k)), 200 * 64)
        with self.assertRaisesRegex(pointcell.ArgumentError, "from 1 to 64"):
            pointcell.match(rows, rows, norm="l2", k=2**31)

    def test_hamming_counts_bits(self) -> None:
        zeros = np.zeros((1, 4), np.uint16)
        self.assertEqual(pointcell.match(zeros, ~zeros, norm="hamming")["distance"], 64)
        with self.assertRaisesRegex(pointcell.ArgumentError, "integer"):
            pointcell.match([[0.5]], [[0.5]], norm="hamming")

    def test_another_thread_can_run_and_interrupt_a_long_call(self) -> None:
        rows = random_bytes(1_000_000, 1)
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt) as caught:
            pointcell.match(rows, rows, norm="l1")
        self.assertIn("cancelled while", str(caught.exception.__context__))
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)


class Files(WithFolder):
    def test_points_and_colours_come_back_and_outlive_their_cloud(self) -> None:
        points, colors = hills(100, 1), random_bytes(100, 1)[:, :3]
        pointcell.write(self.folder / "a.ply", points, colors=colors)
        cloud = pointcell.read(self.folder / "a.ply")
        self.assertEqual(cloud.fields, ["x", "y", "z", "red", "green", "blue"])
        views = cloud.points, cloud.colors
        del cloud
        np.testing.assert_array_equal(views[0], points)
        np.testing.assert_array_equal(views[1], colors)
        self.assertFalse(views[0].flags.writeable)

    def test_a_cloud_is_moved_with_its_fields(self) -> None:
        (self.folder / "a.csv").write_text("x,y,z,time\n1,2,3,4\n")
        shift = np.eye(4)
        shift[0, 3] = 10
        cloud = pointcell.read(self.folder / "a.csv")
        self.assertEqual(pointcell.knn(cloud, [[1, 2, 5]]).squared_distances, 4)
        pointcell.write(self.folder / "b.csv", cloud, transform=shift)
        self.assertEqual((self.folder / "b.csv").read_text(), "x,y,z,time\n11,2,3,4\n")
        with self.assertWarnsRegex(pointcell.LeftOutWarning, "time"):
            pointcell.write(self.folder / "b.pts", cloud)

    def test_a_missing_file_is_named(self) -> None:
        with self.assertRaisesRegex(OSError, "absent"):
            pointcell.read(self.folder / "absent.ply")


class Layouts(WithFolder):
    def test_each_member_is_where_c_has_it(self) -> None:
        lines = ["#include <pointcell/pointcell.h>"]
        for kind in ctypes.Structure.__subclasses__():
            if kind.__module__ != _structs.__name__:
                continue
            name = _library.c_name(kind)
            lines.append(f'_Static_assert(sizeof({name}) >= {ctypes.sizeof(kind)}, "");')
            for member, *_ in kind._fields_:
                offset = getattr(kind, member).offset
                lines.append(f'_Static_assert(offsetof({name}, {member}) == {offset}, "");')
        self.assertGreater(len(lines), 50)
        flags = subprocess.check_output(["pkg-config", "--cflags", "pointcell"], text=True).split()
        command = ["cc", "-fsyntax-only", "-x", "c", "-", *flags]
        subprocess.run(command, input="\n".join(lines), text=True, check=True)
