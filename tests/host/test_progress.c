/* Following a registration, and cancelling it. */
#include "tests/host/scenes.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>

struct watch {
    unsigned calls;
    unsigned most_calls;
    const char *activity;
    double share;
    char activities[256];
};

static bool follow(void *context, const char *activity, double share)
{
    struct watch *watch = context;
    if (watch->activity && strcmp(watch->activity, activity) == 0) {
        ck_assert_double_ge(share, watch->share);
    } else if (strcmp(activity, "surveying") !=
               0) { /* Only a pulse tells of that, if one is due. */
        const size_t used = strlen(watch->activities);
        snprintf(watch->activities + used, sizeof watch->activities - used, "%s;", activity);
    }
    ck_assert(share >= 0 && share <= 1);
    watch->activity = activity;
    watch->share = share;
    return ++watch->calls < watch->most_calls;
}

static pcell_status register_rooms(pcell_registration *result)
{
    pcell_registration_init(result);
    return pcell_register(NULL, room_corner(3000, 0.01, 1), room_corner(3000, 0.01, 2), NULL,
                          result);
}

START_TEST(watching_changes_nothing)
{
    pcell_registration plain;
    pcell_registration watched;
    struct watch watch = {.most_calls = UINT_MAX};
    pcell_progress_watch(follow, &watch);
    assert_ok(register_rooms(&watched));
    ck_assert_str_eq(watch.activities, "indexing the target;indexing the source;aligning;");

    const unsigned calls = watch.calls;
    pcell_progress_watch(NULL, NULL);
    assert_ok(register_rooms(&plain));
    ck_assert_uint_eq(watch.calls, calls);
    assert_same_bits(&plain, &watched);
}
END_TEST

START_TEST(each_report_can_cancel)
{
    pcell_registration result;
    for (unsigned most_calls = 1;; most_calls++) {
        struct watch watch = {.most_calls = most_calls};
        pcell_progress_watch(follow, &watch);
        const pcell_status status = register_rooms(&result);
        pcell_progress_watch(NULL, NULL);
        if (watch.calls < most_calls) {
            assert_ok(status);
            break;
        }
        assert_error(status, PCELL_CANCELLED, "cancelled while");
        assert_outcome(result, "not_run");
        ck_assert_uint_eq(watch.calls, most_calls);
    }
}
END_TEST

static void *begin_watching(void *watch)
{
    pcell_progress_watch(follow, watch);
    return NULL;
}

START_TEST(a_watcher_sees_only_its_own_thread)
{
    struct watch watch = {0};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, begin_watching, &watch), 0);
    pthread_join(thread, NULL);
    pcell_registration result;
    assert_ok(register_rooms(&result));
    ck_assert_uint_eq(watch.calls, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("progress");
    TCase *tests = add_case(suite, "registration");
    tcase_add_test(tests, watching_changes_nothing);
    tcase_add_test(tests, each_report_can_cancel);
    tcase_add_test(tests, a_watcher_sees_only_its_own_thread);
    return suite;
}
