"""The C API's structs and enums. Each name is its C type's, without the prefix."""

from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint,
    c_uint64,
    c_void_p,
)

import numpy as np

# An enum's value is its place in the tuple, or for bits, that of the bit.
TYPES = tuple(map(np.dtype, ("f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8")))
DEVICE_BITS = ("cpu", "opencl", "cuda")
COMPONENT_BITS = ("x", "y", "z", "roll", "pitch", "yaw")
METHODS = ("gicp", "plane", "point", "color", "photogeometric")
KERNELS = ("default", "none", "huber", "cauchy", "tukey", "geman-mcclure")
NORMS = ("l2", "l1", "hamming")

MATCH = np.dtype([("index1", np.int32), ("index2", np.int32), ("distance", np.float64)])

Transform = c_double * 16


class Colors(Structure):
    _fields_ = (("data", c_void_p), ("stride", c_size_t), ("type", c_int), ("channels", c_uint))


class Points(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("count", c_size_t),
        ("stride", c_size_t),
        ("type", c_int),
        ("memory", c_int),
        ("colors", Colors),
        ("width", c_size_t),
        ("reserved", c_void_p),
    )


class Vectors(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("count", c_size_t),
        ("dimensions", c_size_t),
        ("stride", c_size_t),
        ("type", c_int),
        ("memory", c_int),
    )


class Neighbors(Structure):
    _fields_ = (
        ("indices", c_void_p),
        ("distances", c_void_p),
        ("counts", c_void_p),
        ("index_type", c_int),
        ("distance_type", c_int),
    )


class LeaseOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("devices", c_uint),
        ("workers", c_uint),
        ("isa", c_int),
        ("is_exclusive", c_bool),
        ("timeout_ms", c_int),
        ("device_memory_bytes", c_uint64),
        ("is_traced", c_bool),
    )


class MatchOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("norm", c_int),
        ("k", c_uint),
        ("cross_check", c_bool),
        ("ratio", c_double),
        ("max_distance", c_double),
        ("memory_bytes", c_size_t),
    )


class RegistrationOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("method", c_int),
        ("initial", Transform),
        ("voxel", c_double),
        ("max_distance", c_double),
        ("max_iterations", c_uint),
        ("neighbors", c_uint),
        ("translation_tolerance", c_double),
        ("rotation_tolerance", c_double),
        ("robust_kernel", c_int),
        ("robust_scale", c_double),
        ("trim", c_double),
        ("free_components", c_uint),
        ("locks_center", c_bool),
        ("estimates_scale", c_bool),
        ("is_global", c_bool),
        ("seed", c_uint64),
        ("color_weight", c_double),
        ("landmarks", c_uint),
        ("representatives", c_uint),
        ("is_one_shot", c_bool),
        ("objective", c_void_p),
    )


class Direction(Structure):
    _fields_ = (("name", c_char * 8), ("is_rotation", c_bool), ("axis", c_double * 3))


class Registration(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("outcome", c_int),
        ("transform", Transform),
        ("scale", c_double),
        ("iterations", c_uint),
        ("correspondences", c_size_t),
        ("fitness", c_double),
        ("rmse", c_double),
        ("weak_direction_count", c_uint),
        ("weak_directions", Direction * 7),
        ("information", c_double * 36),
        ("covariance", c_double * 36),
        ("feature_matches", c_size_t),
        ("feature_inliers", c_size_t),
        ("center", c_double * 3),
        ("center_motion", c_double * 3),
        ("rotation_degrees", c_double),
        ("skipped_source_points", c_size_t),
        ("skipped_target_points", c_size_t),
        ("voxel", c_double),
        ("max_distance", c_double),
        ("translation_tolerance", c_double),
        ("rotation_tolerance", c_double),
        ("coarse_resolution", c_double),
        ("undefined_pairs", c_size_t),
    )


class WriteOptions(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("transform", POINTER(Transform)),
        ("rows", c_void_p),
        ("row_count", c_size_t),
        ("format", c_char_p),
        ("as_text", c_bool),
    )


class WriteReport(Structure):
    _fields_ = (("size", c_size_t), ("points", c_size_t), ("left_out", c_char * 1024))
