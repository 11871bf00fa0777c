/* The progress bar. A pipe that holds its rows back makes a command slow enough to show one. */
#include "tests/cli/program.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DELAY_MICROSECONDS = 400000 };

static int convert_slowly(const char *rows, const char *flag, const char *error_path)
{
    const char *pipe = scratch_path("slow.xyz");
    ck_assert_int_eq(mkfifo(pipe, S_IRUSR | S_IWUSR), 0);
    const char *const words[] = {"convert", pipe, scratch_path("out.ply"), flag, NULL};
    const pid_t child = start_program(words, scratch_path("report"), error_path);
    FILE *feed = fopen(pipe, "w");
    ck_assert_ptr_nonnull(feed);
    usleep(DELAY_MICROSECONDS);
    fputs(rows, feed);
    fclose(feed);
    return wait_for_program(child);
}

static const char *shown_on_a_terminal(const char *rows, const char *flag, int status)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    ck_assert_int_eq(convert_slowly(rows, flag, ptsname(terminal)), status);

    static char shown[4096];
    size_t length = 0;
    for (ssize_t more; (more = read(terminal, shown + length, sizeof shown - 1 - length)) > 0;)
        length += (size_t)more;
    shown[length] = '\0';
    close(terminal);
    return shown;
}

START_TEST(a_terminal_gets_a_bar_that_is_erased_at_the_end)
{
    const char *shown = shown_on_a_terminal("1 2 3\n", NULL, 0);
    assert_contains(shown, "\r[##############################] 100% writing");
    ck_assert_ptr_null(strchr(shown, '\n'));
    ck_assert_str_eq(shown + strlen(shown) - 4, "   \r");
}
END_TEST

START_TEST(a_message_starts_on_an_empty_line)
{
    assert_contains(shown_on_a_terminal("1 2 3\n4 5\n", NULL, 2), "   \rpointcell: ");
}
END_TEST

START_TEST(quiet_shows_none)
{
    ck_assert_str_eq(shown_on_a_terminal("1 2 3\n", "--quiet", 0), "");
}
END_TEST

START_TEST(a_log_gets_none)
{
    const char *log = scratch_path("log");
    ck_assert_int_eq(convert_slowly("1 2 3\n", NULL, log), 0);
    char *logged = load_file(log, NULL);
    ck_assert_str_eq(logged, "");
    free(logged);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("progress bar");
    TCase *tests = add_case(suite, "progress bar");
    tcase_add_test(tests, a_terminal_gets_a_bar_that_is_erased_at_the_end);
    tcase_add_test(tests, a_message_starts_on_an_empty_line);
    tcase_add_test(tests, quiet_shows_none);
    tcase_add_test(tests, a_log_gets_none);
    return suite;
}
