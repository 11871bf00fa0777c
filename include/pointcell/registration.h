/* Registration of two point clouds by iterative closest points.
 *
 *     pcell_registration result;
 *     pcell_registration_init(&result);
 *     if (pcell_register(NULL, pcell_points_f32(source, n), pcell_points_f32(target, m), NULL,
 *                        &result) != PCELL_OK)
 *         puts(pcell_last_error());
 *     else if (result.outcome == PCELL_CONVERGED)
 *         use(result.transform);
 *
 * Lengths are in the clouds' own unit. Non-finite points are skipped, and so is (0, 0, 0) where a
 * cloud holds it more than once, which is how scanners mark a missed return.
 */
#ifndef POINTCELL_REGISTRATION_H
#define POINTCELL_REGISTRATION_H

#include <pointcell/compile.h>
#include <pointcell/points.h>
#include <pointcell/workers.h>

/* Lets the library take a length from the data. */
#define PCELL_AUTOMATIC (-1.0)

typedef enum pcell_method {
    PCELL_METHOD_GICP = 0,  /* Plane to plane: the default. */
    PCELL_METHOD_PLANE = 1, /* Point to plane. */
    PCELL_METHOD_POINT = 2, /* Point to point. */
    /* These need colours on both clouds. */
    PCELL_METHOD_COLOR = 3,         /* Point to plane, and brightness along the surface. */
    PCELL_METHOD_PHOTOGEOMETRIC = 4 /* Point to point, paired by position and colour. */
} pcell_method;

/* How a pair's weight falls with its residual. docs/registration.md has the formulas. */
typedef enum pcell_robust_kernel {
    PCELL_ROBUST_DEFAULT = 0, /* Geman-McClure at a share of the reach, or none in classic ICP. */
    PCELL_ROBUST_NONE = 1,
    PCELL_ROBUST_HUBER = 2,
    PCELL_ROBUST_CAUCHY = 3,
    PCELL_ROBUST_TUKEY = 4,
    PCELL_ROBUST_GEMAN_MCCLURE = 5
} pcell_robust_kernel;

/* The components of a pose, as bits. The first three are the transform's last column. The others
 * are turns about the target's axes, applied in this order after the first guess's rotation. */
enum {
    PCELL_FREE_X = 1,
    PCELL_FREE_Y = 2,
    PCELL_FREE_Z = 4,
    PCELL_FREE_ROLL = 8,
    PCELL_FREE_PITCH = 16,
    PCELL_FREE_YAW = 32,
    PCELL_FREE_ALL = 63
};

typedef struct pcell_registration_options {
    size_t size;
    pcell_method method;
    /* The first guess. A rotation that is off by rounding is snapped to the nearest true one;
     * a mirror, a shear or a transposed matrix is refused, and so is a scale unless
     * `estimates_scale` is set. Default: the identity. */
    pcell_transform initial;
    /* One level with cells of this size, or with every point if 0. Default: PCELL_AUTOMATIC,
     * which works from coarse to fine. */
    double voxel;
    /* Points farther apart than this are never paired. Default: PCELL_AUTOMATIC. With both this
     * and `voxel` given, the run is classic ICP: one stage, by default with no robust kernel. */
    double max_distance;
    unsigned max_iterations; /* Over all stages. 0 only measures the initial guess. */
    unsigned neighbors;      /* For normals: 3 to 256. */
    /* The run has converged when a step moves the source's centre by less than the first and
     * turns it by less than the second, in radians. Default: PCELL_AUTOMATIC. */
    double translation_tolerance;
    double rotation_tolerance;

    pcell_robust_kernel robust_kernel;
    /* The kernel's width, as a length. Default: PCELL_AUTOMATIC, from the residuals' median. */
    double robust_scale;
    /* The share of the pairs, those with the largest residuals, that each step leaves out: from 0,
     * the default, to 0.95. */
    double trim;

    /* PCELL_FREE_ bits. The other components stay as in `initial`. Default: PCELL_FREE_ALL. */
    unsigned free_components;
    /* Makes x, y and z those of the source's centre, in place of its (0, 0, 0). */
    bool locks_center;
    bool estimates_scale; /* Finds a uniform scale too, from half to twice the first guess's. */

    /* Finds the first guess from the clouds' shapes, in place of `initial`. */
    bool is_global;
    uint64_t seed; /* Of that search's random draws. Default: 0. */

    /* How much colour counts beside position, as a multiple of what the method takes from the
     * data. Default: 1. */
    double color_weight;

    /* For PCELL_METHOD_PHOTOGEOMETRIC: see photogeometric.h. */
    unsigned landmarks;       /* About how many points of each cloud it uses. Default: 16,384. */
    unsigned representatives; /* Of the Random Ball Cover. Default: 256. */
    bool is_one_shot;         /* Searches only the nearest representative's list: approximate. */

    /* The caller's own residuals, in place of `method`; or NULL. It must outlive a target that is
     * prepared with it. */
    const pcell_objective *objective;
} pcell_registration_options;

PCELL_API void pcell_registration_options_init(pcell_registration_options *options, size_t size);
#define pcell_registration_options_init(options)                                                   \
    pcell_registration_options_init(options, sizeof(pcell_registration_options))

/* Why a registration stopped. */
typedef enum pcell_outcome {
    PCELL_NOT_RUN = 0,
    PCELL_CONVERGED = 1,
    PCELL_ITERATION_LIMIT = 2,
    PCELL_DEGENERATE = 3, /* Converged, but the data leave `weak_directions` open. */
    PCELL_NO_CORRESPONDENCES = 4,
    PCELL_TOO_FEW_POINTS = 5, /* A cloud has under three usable points. */
    PCELL_RESTARTED = 6       /* Only in odometry: the map was given up. See map.h. */
} pcell_outcome;

/* Its name in lower case, without the prefix: "converged", say. */
PCELL_API const char *pcell_outcome_name(pcell_outcome outcome);

/* A motion that the data do not constrain, in the target's frame. */
typedef struct pcell_direction {
    char name[8];     /* The nearest of "x", "y", "z", "roll", "pitch" and "yaw"; or "scale". */
    bool is_rotation; /* A turn about `axis`, or else a shift along it. */
    double axis[3];   /* A unit vector, or zero for the scale. */
} pcell_direction;

typedef struct pcell_registration {
    size_t size;
    pcell_outcome outcome;
    pcell_transform transform; /* The initial guess, if no step was taken. */
    double scale;              /* What the transform multiplies lengths by. */
    unsigned iterations;

    /* These describe `transform`, on the points of the finest level. */
    size_t correspondences; /* Source points with a target point within `max_distance`. */
    double fitness;         /* Their share of the source points. */
    double rmse;            /* Their root mean square distance. NaN if there are none. */

    unsigned weak_direction_count;
    pcell_direction weak_directions[7];

    /* The uncertainty of `transform`, in the order x, y, z, roll, pitch, yaw: a shift along the
     * target's axes, and a turn in radians about them through `center` + `center_motion`. A weak
     * direction has no information and a huge variance, and a locked one has no variance. With no
     * pairs, all have the huge one. docs/uncertainty.md says what is assumed of the noise. */
    double information[6][6];
    double covariance[6][6];

    /* With `is_global`: the matches between features, and those that the first guess fits. */
    size_t feature_matches;
    size_t feature_inliers;

    /* How far `transform` moves the source's centre and turns it. Unlike the matrix's last
     * column, this stays small when the clouds are far from the origin. */
    double center[3];
    double center_motion[3];
    double rotation_degrees;

    size_t skipped_source_points;
    size_t skipped_target_points;

    /* The finest level's settings, whether given or automatic. */
    double voxel;
    double max_distance;
    double translation_tolerance;
    double rotation_tolerance;

    /* The gap between neighbouring float32 values at the input's coordinates, where that is
     * coarse enough to limit the result: a sign that they should be doubles. Otherwise 0. */
    double coarse_resolution;

    /* With an objective: the correspondences that were left out of the fit, because a residual or a
     * derivative was not finite there. */
    size_t undefined_pairs;
} pcell_registration;

PCELL_API void pcell_registration_init(pcell_registration *result, size_t size);
#define pcell_registration_init(result) pcell_registration_init(result, sizeof(pcell_registration))

/* Finds the transform that lays `source` on `target`. `options` may be NULL for the defaults.
 * PCELL_OK means that the run took place: `result->outcome` says how it ended. */
PCELL_API pcell_status pcell_register(pcell_lease *lease, pcell_points source, pcell_points target,
                                      const pcell_registration_options *options,
                                      pcell_registration *result);

/* A target with its levels, indexes and normals, ready for any number of sources. */
typedef struct pcell_target pcell_target;

/* Copies what it needs of `points`. Of the options, it is shaped by `method`, `voxel`,
 * `neighbors`, `is_global`, and those of the photogeometric method. */
PCELL_API pcell_status pcell_target_prepare(pcell_lease *lease, pcell_points points,
                                            const pcell_registration_options *options,
                                            pcell_target **target);

/* As pcell_register(), with the same bits. The options that shape the target must be those that
 * it was prepared with; NULL options stand for all that it was prepared with. */
PCELL_API pcell_status pcell_register_to(pcell_lease *lease, pcell_points source,
                                         const pcell_target *target,
                                         const pcell_registration_options *options,
                                         pcell_registration *result);

PCELL_API void pcell_target_free(pcell_target *target);

/* A source point's nearest target point. Without one, the row is -1 and the lengths are NaN. */
typedef struct pcell_correspondence {
    int32_t target_row;
    float distance;
    float residual; /* The part of that along the target point's normal, or 0 if it has none. */
} pcell_correspondence;

/* Moves every source point by `transform`, and pairs it with the nearest of all the target's points
 * within `max_distance`, which may be infinite. Writes `source.count` entries, in the rows' order.
 */
PCELL_API pcell_status pcell_correspond(pcell_lease *lease, pcell_points source,
                                        pcell_points target, const pcell_transform *transform,
                                        double max_distance, pcell_correspondence *pairs);

#endif
