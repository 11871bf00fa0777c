/* Odometry on a local map: predict, register, add and drop. */
#include "host/map.h"
#include "host/operation.h"
#include "support/error.h"
#include "support/sized.h"

enum { SURPRISES_PER_REACH = 3, MISFITS_BEFORE_RESTART = 10 };

/* A large surprise counts at once, and fades by this factor with each scan. */
static const double SURPRISE_FADING = 0.8;

/* A fit that keeps less than this share of the previous one's fitness may have lacked reach. */
static const double LEAST_FITNESS_KEPT = 0.95;

static const double ZERO[3] = {0, 0, 0};

static pcell_transform predict(const struct track *track)
{
    const struct pose latest = pose_from_transform(&track->latest, ZERO, ZERO);
    const struct pose next = pose_compose(&latest, &track->motion);
    return pose_to_transform(&next, ZERO, ZERO);
}

static bool has_converged(const pcell_registration *result)
{
    return result->outcome == PCELL_CONVERGED || result->outcome == PCELL_DEGENERATE;
}

static pcell_status locate(pcell_lease *lease, const pcell_map *map, const struct sweep *sweep,
                           const pcell_transform *prior, pcell_registration *result)
{
    const struct track *track = &map->track;
    if (track->fitness == 0)
        return map_fit(lease, map, sweep, prior, PCELL_AUTOMATIC, result);

    pcell_registration wider = *result;
    TRY(map_fit(lease, map, sweep, prior, SURPRISES_PER_REACH * track->surprise, result));
    if (has_converged(result) && result->fitness >= LEAST_FITNESS_KEPT * track->fitness)
        return PCELL_OK;
    TRY(map_fit(lease, map, sweep, prior, PCELL_AUTOMATIC, &wider));
    const unsigned iterations = result->iterations + wider.iterations;
    if (has_converged(&wider) && (!has_converged(result) || wider.fitness > result->fitness))
        *result = wider;
    result->iterations = iterations;
    return PCELL_OK;
}

/* How far the prior put the scan's points from their places, at about its radius. */
static double surprise_of(const struct sweep *sweep, const pcell_transform *prior,
                          const pcell_transform *found)
{
    const struct pose expected = pose_from_transform(prior, sweep->centre, ZERO);
    const struct pose actual = pose_from_transform(found, sweep->centre, ZERO);
    double step[MOTIONS] = {0};
    pose_step_between(&expected, &actual, step);
    return length3(step + TURN) * sweep->radius + length3(step + SHIFT);
}

/* After a gap, the correction has built up over all of its scans. */
static void learn_motion(struct track *track, const pcell_transform *found)
{
    const struct pose latest = pose_from_transform(&track->latest, ZERO, ZERO);
    const struct pose now = pose_from_transform(found, ZERO, ZERO);
    const struct pose back = pose_inverse(&latest);
    const struct pose seen = pose_compose(&back, &now);
    double step[MOTIONS] = {0};
    pose_step_between(&track->motion, &seen, step);
    for (int i = 0; i < MOTIONS; i++)
        step[i] /= (double)track->gap + 1;
    pose_advance(&track->motion, step);
}

static void note_fit(struct track *track, const struct sweep *sweep, const pcell_transform *prior,
                     const pcell_registration *result)
{
    const double surprise = surprise_of(sweep, prior, &result->transform);
    const double faded = SURPRISE_FADING * track->surprise;
    track->surprise = surprise > faded ? surprise : faded;
    if (track->has_begun)
        learn_motion(track, &result->transform);
    track->fitness = result->fitness;
    track->gap = 0;
    track->misfits = 0;
}

static pcell_status update_map(pcell_lease *lease, pcell_map *map, const struct sweep *sweep,
                               const pcell_transform *pose)
{
    const struct pose placed = pose_from_transform(pose, sweep->centre, map->tree.origin);
    tiled_tree_drop_beyond(&map->tree, placed.translation, sweep->scales.range);
    tiled_tree_enclose(&map->tree);
    return map_absorb(lease, map, sweep, pose);
}

static pcell_status start_map(pcell_lease *lease, pcell_map *map, const struct sweep *sweep,
                              const pcell_transform *prior, pcell_registration *result)
{
    map->track.gap = 0;
    map->track.misfits = 0;
    result->outcome = PCELL_NOT_RUN;
    return map_absorb(lease, map, sweep, prior);
}

static pcell_status take_sweep(pcell_lease *lease, pcell_map *map, const struct sweep *sweep,
                               const pcell_transform *prior, pcell_registration *result)
{
    struct track *track = &map->track;
    TRY(locate(lease, map, sweep, prior, result));
    if (has_converged(result)) {
        TRY(update_map(lease, map, sweep, &result->transform));
        note_fit(track, sweep, prior, result);
        return PCELL_OK;
    }
    track->fitness = 0;
    track->gap++;
    if (sweep_is_usable(sweep) && map->tree.points == 0)
        return start_map(lease, map, sweep, prior, result);
    /* A covered scanner says nothing against the map, but a scan that dwarfs it does. */
    track->misfits += sweep_is_usable(sweep) || sweep->exceeds_range;
    return PCELL_OK;
}

static pcell_status take_scan(pcell_lease *lease, pcell_map *map, pcell_points scan,
                              const pcell_transform *prior, pcell_registration *result)
{
    pcell_registration_init(result);
    struct sweep sweep;
    pcell_status status = map_prepare(lease, map, scan, &sweep);
    if (status == PCELL_OK)
        status = take_sweep(lease, map, &sweep, prior, result);
    sweep_free(&sweep);
    return status;
}

/* The scales go with the points, since they may be why nothing fits. A scan that cannot start a map
 * on its own scales either leaves the old one. */
static pcell_status restart(pcell_lease *lease, pcell_map *map, pcell_points scan,
                            const pcell_transform *prior, pcell_registration *result)
{
    struct sweep sweep;
    pcell_status status = sweep_prepare(lease, scan, &map->options, NULL, &sweep);
    if (status == PCELL_OK && sweep_is_usable(&sweep)) {
        tiled_tree_free(&map->tree);
        pcell_registration_init(result);
        status = take_sweep(lease, map, &sweep, prior, result);
        result->outcome = PCELL_RESTARTED;
    } else {
        map->track.misfits = MISFITS_BEFORE_RESTART - 1;
    }
    sweep_free(&sweep);
    return status;
}

static pcell_status advance(pcell_lease *lease, pcell_map *map, pcell_points scan,
                            const pcell_transform *given, pcell_registration *result)
{
    if (!map)
        return FAIL(PCELL_ERROR_ARGUMENT, "the map is NULL");
    const pcell_transform prior = given ? *given : predict(&map->track);
    TRY(map_check_pose(&prior, "prior"));
    TRY(take_scan(lease, map, scan, &prior, result));
    if (map->track.misfits >= MISFITS_BEFORE_RESTART)
        TRY(restart(lease, map, scan, &prior, result));
    map->track.latest = result->transform;
    map->track.has_begun = true;
    return PCELL_OK;
}

pcell_status pcell_map_track(pcell_lease *lease, pcell_map *map, pcell_points scan,
                             const pcell_transform *prior, pcell_registration *result)
{
    TRY(sized_check(result, sizeof *result, "pcell_registration"));
    pcell_registration found;
    const struct operation operation = operation_begin("tracking");
    const pcell_status status = advance(lease, map, scan, prior, &found);
    operation_end(operation);
    if (status != PCELL_OK)
        pcell_registration_init(&found);
    sized_write(result, &found, sizeof found);
    return status;
}
