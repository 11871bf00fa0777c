/* What the text form of a residual refuses, where it says the mistake is, and its limits. */
#include "tests/formats/samples.h"

#include <pointcell/graph.h>

#include <stdlib.h>

static void assert_accepted(const char *text)
{
    pcell_graph *graph = NULL;
    assert_ok(pcell_graph_parse(text, NULL, &graph));
    pcell_graph_free(graph);
}

static void assert_mistake(const char *text, const char *words)
{
    pcell_graph *graph = NULL;
    assert_error(pcell_graph_parse(text, NULL, &graph), PCELL_ERROR_FILE, words);
    ck_assert_ptr_null(graph);
}

static const struct refusal mistakes[] = {
    /* Letters and numbers. */
    {"residual p.x ^ 2", "text:1:14: there is no '^'"},
    {"residual p.x;", "text:1:13: ';' has no meaning here"},
    {"residual p.x \xE2\x88\x92 1", "text:1:14: the byte 0xE2 is not printable ASCII"},
    {"\xFF\xFEr", "text:1:1: UTF-16"},
    {"residual 2x", "text:1:10: '2x' is not a number"},
    {"residual 1.2.3", "text:1:10: '1.2.3' is not a number"},
    {"residual 0x10", "text:1:10: '0x10' is not a number"},
    {"residual 1e999", "text:1:10: '1e999' is too large"},
    {"residual 0,5 * p.x", "text:1:11: expected the end of the line, not ','"},

    /* Lines end in three ways. */
    {"# one\n\n  residual a", "text:3:12: 'a' has not been given a value"},
    {"# one\r\n\r\n  residual a", "text:3:12: 'a'"},
    {"# one\r\r  residual a", "text:3:12: 'a'"},

    /* Statements. */
    {"", "text:1:1: the text ends without a 'residual' line"},
    {"d = p.x\n", "text:2:1: the text ends without a 'residual' line"},
    {"3 = a", "text:1:1: expected a name or a keyword, not '3'"},
    {"Residual p.x", "text:1:1: 'Residual' has no '=' after it"},
    {"r = 1\nr *= 2", "text:2:3: there is no '*=': write r = r * ..."},
    {"v = p\nv.z = 0", "text:2:2: a vector is assigned whole"},
    {"residual", "text:1:9: expected a value, but the text ends"},
    {"residual p.x p.y", "text:1:14: expected the end of the line, not 'p'"},
    {"residual p.x < 0", "text:1:1: a residual is a number or a vector, not a truth"},
    {"residual = 1", "text:1:1: 'residual' is a keyword"},
    {"pi = 3", "text:1:1: 'pi' is a keyword"},
    {"q = p", "text:1:1: 'q' belongs to the ICP pair"},
    {"a = 1\na = p", "text:2:1: 'a' is a number since line 1, and cannot be a vector"},
    {"a = a + 1", "text:1:5: 'a' has not been given a value"},

    /* Expressions. */
    {"residual p.x +\n1", "text:1:15: expected a value, but the line ends"},
    {"a = (1 + 2\nresidual a", "text:2:1: expected ')' for the '(' at 1:5, not 'residual'"},
    {"residual p.x)", "text:1:13: expected the end of the line, not ')'"},
    {"residual p + 1", "text:1:12: '+' cannot take a vector and a number"},
    {"residual 1 / p", "text:1:12: '/' cannot take a number and a vector"},
    {"residual p * q", "text:1:12: two vectors multiply by dot(a, b) or cross(a, b)"},
    {"a = 0 < p.x < 1", "text:1:13: '<' cannot take a truth and a number"},
    {"a = p.x && p.y", "text:1:9: '&&' cannot take a number and a number"},
    {"a = !p.x", "text:1:5: '!' cannot take a number"},
    {"a = -(1 < 2)", "text:1:5: '-' cannot take a truth"},
    {"residual p.w", "text:1:12: expected x, y or z, not 'w'"},
    {"residual p.", "text:1:12: expected x, y or z, but the text ends"},
    {"residual p.x.y", "text:1:13: a number has no .x, .y or .z"},
    {"residual p[0]", "text:1:11: only a block or an input takes an index"},

    /* Functions. */
    {"residual system(1)", "text:1:10: there is no function 'system'"},
    {"residual sin()", "text:1:10: sin takes 1 argument, not 0"},
    {"residual max(1, 2, 3, 4, 5)", "text:1:10: max takes 2 arguments, not 5"},
    {"residual sqrt(p)", "text:1:10: argument 1 of sqrt must be a number, not a vector"},
    {"residual dot(p, 1)", "text:1:10: argument 2 of dot must be a vector, not a number"},
    {"residual select(1, 2, 3)", "text:1:10: argument 1 of select must be a truth"},
    {"residual select(1 < 2, p, 3)", "text:1:10: argument 3 of select must be a vector"},

    /* Branches. */
    {"if p.x\nend", "text:1:4: 'if' takes a truth, such as a > 0, not a number"},
    {"if p.x = 0\nend", "text:1:8: write '==' to compare"},
    {"a = 1\nif p.x > 0\nresidual 1", "text:2:1: this 'if' has no 'end'"},
    {"else", "text:1:1: this 'else' has no 'if'"},
    {"residual p.x\nend", "text:2:1: this 'end' has no 'if'"},
    {"if p.x > 0\nelse\nelse\nend", "text:3:1: the 'if' of line 1 already has an 'else'"},
    {"if p.x > 0\nresidual p\nelse\nresidual 0\nend", "text:1:1: both ways through an 'if' need"},
    {"if p.x > 0\nresidual p\nend", "here they have 3 and 0"},
    {"if p.x > 0\na = 1\nend\nresidual a", "text:4:10: 'a': a variable is used before every path"},
    {"if p.x > 0\na = 1\nelse\nb = a\nend", "text:4:5: 'a': a variable is used before every path"},

    /* Declarations. */
    {"param 1", "text:1:7: expected a name, not '1'"},
    {"param a", "text:1:8: expected '=', but the text ends"},
    {"param a = pi", "text:1:11: expected a number, not 'pi'"},
    {"param a = 0,05", "text:1:12: a param takes one plain number"},
    {"param a = 1\na = 2", "text:2:1: 'a' is already a param, since line 1"},
    {"block a\ninput a", "text:2:7: 'a' is already a block, since line 1"},
    {"if p.x > 0\nparam a = 1\nend", "text:2:1: a param cannot be declared inside an 'if'"},
    {"block a[0]", "text:1:9: the size must be from 1 to 256"},
    {"block a[4294967297]", "text:1:9: the size must be from 1 to 256"},
    {"input a[1.5]", "text:1:9: expected a size in digits, not '1.5'"},
    {"block a[200]\nblock b[57]", "text:2:1: a graph has at most 256 parameters"},
    {"input a[200]\ninput b[57]", "text:2:1: a graph has at most 256 inputs"},
    {"block a[2]\nresidual a", "text:2:10: 'a' has 2 numbers, so it needs an index"},
    {"block a[2]\nresidual a[2]", "text:2:12: 'a' goes from [0] to [1], so it has no [2]"},
    {"block a[2]\nresidual a[-1]", "text:2:12: expected an index in digits, not '-'"},
    {"block a\nresidual p.x", "text:2:10: a text with a block or an input has no ICP pair"},
    {"residual p.x\nblock a", "text:2:1: a text that reads the ICP pair cannot have a block"},
};

START_TEST(a_mistake_has_a_place_and_a_cause)
{
    assert_mistake(mistakes[_i].text, mistakes[_i].words);
}
END_TEST

/* A text that can grow: the head, `opening` many times, the middle, and `closing` as many times. */
static const struct limit {
    size_t most;
    const char *words;
    const char *head;
    const char *opening; /* Each '@' in it becomes the number of its turn. */
    const char *middle;
    const char *closing;
} limits[] = {
    {64, "nested more than 64 deep", "residual ", "(", "1", ")"},
    {64, "nested more than 64 deep", "residual ", "sin(", "1", ")"},
    {64, "nested more than 64 deep", "residual ", "-", "1", ""},
    {32, "'if' is nested more than 32 deep", "", "if p.x > 0\n", "residual p.x\n",
     "else\nresidual 0\nend\n"},
    {31, "counting each 'else if'", "if p.x > 0\n", "else if p.x > -@\n", "end\nresidual p", ""},
    {63, "a name has at most 63 letters", "", "a", " = 1\nresidual p", ""},
    {1024, "more than 1024 names", "", "a@ = p\n", "residual p", ""},
    {32, "at most 32 settings", "", "param a@ = 1\n", "residual p", ""},
    {64, "more than 64 residuals", "", "residual p.x\n", "", ""},
    {32767, "at most 65536 expressions", "residual -1", "+1", "", ""},
    {(1 << 20) - 10, "longer than 1048576 bytes", "residual 1", " ", "", ""},
};

static void put_opening(FILE *stream, const char *opening, size_t turn)
{
    for (const char *letter = opening; *letter; letter++) {
        if (*letter == '@')
            fprintf(stream, "%zu", turn);
        else
            fputc(*letter, stream);
    }
}

static char *grow(const struct limit *limit, size_t turns)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    ck_assert_ptr_nonnull(stream);
    fputs(limit->head, stream);
    for (size_t turn = 0; turn < turns; turn++)
        put_opening(stream, limit->opening, turn);
    fputs(limit->middle, stream);
    for (size_t turn = 0; turn < turns; turn++)
        fputs(limit->closing, stream);
    ck_assert_int_eq(fclose(stream), 0);
    return text;
}

START_TEST(each_limit_is_where_it_is_stated)
{
    const struct limit *limit = &limits[_i];
    char *largest = grow(limit, limit->most);
    char *too_large = grow(limit, limit->most + 1);
    assert_accepted(largest);
    assert_mistake(too_large, limit->words);
    free(largest);
    free(too_large);
}
END_TEST

START_TEST(a_flood_of_parentheses_does_not_exhaust_the_stack)
{
    char *text = grow(&limits[0], 500000);
    assert_mistake(text, "text:1:75: the expression is nested");
    free(text);
}
END_TEST

static void assert_file_refused(const char *path, const char *words)
{
    pcell_graph *graph = NULL;
    assert_error(pcell_graph_read(path, &graph), PCELL_ERROR_FILE, words);
    ck_assert_ptr_nonnull(strstr(pcell_last_error(), path));
    ck_assert_ptr_null(graph);
}

START_TEST(a_file_is_named_in_its_mistakes)
{
    assert_file_refused(save_text("a.residual", "\nresidual r"), "a.residual:2:10: 'r'");
    assert_file_refused(scratch_path("missing.residual"), "cannot open it");
}
END_TEST

START_TEST(a_file_is_never_cut_short_in_silence)
{
    const char *path = scratch_path("a.residual");
    static const char with_nul[] = "residual p.x\0 + 1";
    write_file(path, with_nul, sizeof with_nul - 1);
    assert_file_refused(path, ":1:13: the byte 0x00");

    char *text = grow(&limits[COUNT_OF(limits) - 1], 1 << 21);
    write_file(path, text, strlen(text));
    assert_file_refused(path, "longer than");
    free(text);
}
END_TEST

START_TEST(null_arguments_are_refused)
{
    pcell_graph *graph = NULL;
    assert_error(pcell_graph_parse(NULL, "name", &graph), PCELL_ERROR_ARGUMENT, "NULL");
    assert_error(pcell_graph_parse("residual p", "name", NULL), PCELL_ERROR_ARGUMENT, "NULL");
    assert_error(pcell_graph_read(NULL, &graph), PCELL_ERROR_ARGUMENT, "NULL");
    assert_error(pcell_graph_read("path", NULL), PCELL_ERROR_ARGUMENT, "NULL");
}
END_TEST

static void damage(char *text, uint64_t *seed)
{
    static const char letters[] = "()[].,=<!&-+*/# \n\r019epqx\xFF";
    const size_t length = strlen(text);
    for (size_t left = 1 + random_below(seed, 3); left > 0; left--)
        text[random_below(seed, length)] = letters[random_below(seed, sizeof letters)];
}

static void assert_accepted_or_placed(const char *text)
{
    pcell_graph *graph = NULL;
    const pcell_status status = pcell_graph_parse(text, "damaged", &graph);
    if (status == PCELL_OK)
        assert_ok(pcell_graph_status(graph));
    else
        assert_error(status, PCELL_ERROR_FILE, "damaged:");
    pcell_graph_free(graph);
}

static const char *const examples[] = {"huber.residual", "intensity.residual", "snavely.residual",
                                       "symmetric.residual"};

START_TEST(a_damaged_example_is_accepted_or_has_a_placed_mistake)
{
    char *example = load_file(example_path(examples[_i]), NULL);
    assert_accepted(example);
    uint64_t seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        char *text = strdup(example);
        ck_assert_ptr_nonnull(text);
        damage(text, &seed);
        assert_accepted_or_placed(text);
        free(text);
    }
    free(example);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("residual mistakes");
    TCase *tests = add_case(suite, "residual mistakes");
    tcase_add_loop_test(tests, a_mistake_has_a_place_and_a_cause, 0, COUNT_OF(mistakes));
    tcase_add_loop_test(tests, each_limit_is_where_it_is_stated, 0, COUNT_OF(limits));
    tcase_add_test(tests, a_flood_of_parentheses_does_not_exhaust_the_stack);
    tcase_add_test(tests, a_file_is_named_in_its_mistakes);
    tcase_add_test(tests, a_file_is_never_cut_short_in_silence);
    tcase_add_test(tests, null_arguments_are_refused);
    tcase_add_loop_test(tests, a_damaged_example_is_accepted_or_has_a_placed_mistake, 0,
                        COUNT_OF(examples));
    return suite;
}
