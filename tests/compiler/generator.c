#include "tests/compiler/generator.h"

#include "tests/common/harness.h"

#include <stdbool.h>

enum { DEEPEST = 3, MOST_VISIBLE = 256, RECENT = 4, LONG_ENOUGH = 400 };

/* The values of one kind that a statement may use. */
struct pool {
    unsigned count;
    unsigned places[MOST_VISIBLE];
};

/* A branch gets a copy, so what it makes is forgotten at its end. */
struct scope {
    struct program *program;
    uint64_t *seed;
    unsigned depth;
    struct pool numbers;
    struct pool truths;
};

static unsigned below(const struct scope *scope, unsigned limit)
{
    return (unsigned)random_below(scope->seed, limit);
}

static bool one_in(const struct scope *scope, unsigned cases)
{
    return below(scope, cases) == 0;
}

static struct pool *pool_of(struct scope *scope, enum kind kind)
{
    return kind == NUMBER ? &scope->numbers : &scope->truths;
}

static unsigned remember(struct scope *scope, enum kind kind, unsigned place)
{
    struct pool *pool = pool_of(scope, kind);
    if (pool->count < MOST_VISIBLE)
        pool->places[pool->count++] = place;
    return place;
}

/* Recent values make long chains, and the others make shared subexpressions. */
static unsigned pick(struct scope *scope, enum kind kind)
{
    const struct pool *pool = pool_of(scope, kind);
    const unsigned reach = pool->count > RECENT && one_in(scope, 2) ? RECENT : pool->count;
    return pool->places[pool->count - 1 - below(scope, reach)];
}

static unsigned add_constant(struct scope *scope)
{
    static const double simplifiable[] = {0, -0.0, 1, -1, 2, 0.5, 3, -2};
    const double number = one_in(scope, 2) ? simplifiable[below(scope, COUNT_OF(simplifiable))]
                                           : random_between(scope->seed, -2, 2);
    return append(scope->program, (struct statement){CONSTANT, .number = number});
}

static unsigned add_call(struct scope *scope, const struct rule *rule)
{
    struct statement call = {.verb = CALL, .rule = rule};
    for (unsigned i = 0; rule->takes[i]; i++) {
        const enum kind kind = (enum kind)rule->takes[i];
        const bool is_constant = kind == NUMBER && one_in(scope, 6);
        call.arguments[i] = is_constant ? add_constant(scope) : pick(scope, kind);
    }
    return remember(scope, rule->gives, append(scope->program, call));
}

/* Arithmetic comes more often than its share, since most of the optimiser's rules are about it. */
static unsigned add_value(struct scope *scope, enum kind kind)
{
    static const char *const arithmetic[] = {"+", "-", "*", "/"};
    if (kind == NUMBER && one_in(scope, 2))
        return add_call(scope, find_rule(arithmetic[below(scope, COUNT_OF(arithmetic))], "nn"));
    for (;;) {
        const struct rule *rule = &rules[below(scope, rule_count)];
        if (rule->gives == kind)
            return add_call(scope, rule);
    }
}

static void assign(struct scope *scope, unsigned variable, enum kind kind)
{
    const unsigned value = one_in(scope, 5) ? pick(scope, kind) : add_value(scope, kind);
    append(scope->program, (struct statement){ASSIGN, .arguments = {variable, value}});
}

static void reassign_some(struct scope *scope, enum kind kind)
{
    const struct pool *pool = pool_of(scope, kind);
    for (unsigned i = 0, count = pool->count; i < count; i++)
        if (scope->program->statements[pool->places[i]].verb == VARIABLE && one_in(scope, 4))
            assign(scope, pool->places[i], kind);
}

static void set_residual(struct scope *scope, unsigned index)
{
    const unsigned value = add_value(scope, NUMBER);
    append(scope->program, (struct statement){RESIDUAL, .arguments = {value}, .index = index});
}

static void add_statements(struct scope *scope, unsigned count);

static void add_branch(struct scope inner, unsigned variable, enum kind kind)
{
    inner.depth++;
    add_statements(&inner, below(&inner, 5));
    reassign_some(&inner, one_in(&inner, 4) ? TRUTH : NUMBER);
    assign(&inner, variable, kind);
    if (one_in(&inner, 4))
        set_residual(&inner, below(&inner, inner.program->residuals));
}

/* It assigns a new variable on both paths, or else before the if and on one path. */
static void add_if(struct scope *scope, enum kind kind)
{
    const unsigned variable = append(scope->program, (struct statement){.verb = VARIABLE});
    const bool has_else = !one_in(scope, 3);
    if (!has_else)
        assign(scope, variable, kind);
    const unsigned condition = one_in(scope, 3) ? pick(scope, TRUTH) : add_value(scope, TRUTH);

    append(scope->program, (struct statement){IF, .arguments = {condition}});
    add_branch(*scope, variable, kind);
    if (has_else) {
        append(scope->program, (struct statement){.verb = ELSE});
        add_branch(*scope, variable, kind);
    }
    append(scope->program, (struct statement){.verb = ENDIF});
    remember(scope, kind, variable);
}

static void add_statements(struct scope *scope, unsigned count)
{
    for (unsigned i = 0; i < count && scope->program->length < LONG_ENOUGH; i++) {
        const enum kind kind = one_in(scope, 5) ? TRUTH : NUMBER;
        if (scope->depth < DEEPEST && one_in(scope, 3))
            add_if(scope, kind);
        else if (one_in(scope, 6))
            reassign_some(scope, kind);
        else
            add_value(scope, kind);
    }
}

static void add_source(struct scope *scope, struct statement source)
{
    remember(scope, NUMBER, append(scope->program, source));
}

static void add_sources(struct scope *scope)
{
    struct program *program = scope->program;
    for (unsigned blocks = 1 + below(scope, MOST_BLOCKS); blocks > 0; blocks--)
        add_block(program, 1 + below(scope, MOST_PARAMETERS / MOST_BLOCKS));

    add_source(scope, (struct statement){SETTING, .number = random_between(scope->seed, -2, 2)});
    for (unsigned i = 0, inputs = below(scope, 4); i < inputs; i++)
        add_source(scope, (struct statement){INPUT, .index = i});
    for (unsigned i = 0; i < program->parameters; i++)
        add_source(scope, (struct statement){PARAMETER, .index = i});
}

void generate_program(uint64_t seed, struct program *program)
{
    memset(program, 0, sizeof *program);
    struct scope scope = {.program = program, .seed = &seed};
    add_sources(&scope);
    add_call(&scope, find_rule("<", "nn"));

    program->residuals = 1 + below(&scope, 6);
    for (unsigned i = 0; i < program->residuals; i++)
        set_residual(&scope, i);
    add_statements(&scope, 4 + below(&scope, 16));
    for (unsigned i = 0; i < program->residuals; i++)
        if (!one_in(&scope, 3))
            set_residual(&scope, i);
}
