#include "tests/compiler/reference.h"

#include <math.h>
#include <string.h>

static const double GREATEST_TAME = 1e50;

/* A slope such as 1 - tanh^2 has an error that does not shrink with it. */
static const double LEAST_SLOPE = 1e-3;

static struct dual constant(double value)
{
    return (struct dual){.value = value, .is_wild = !(fabs(value) < GREATEST_TAME)};
}

static struct dual parameter(double value, unsigned index)
{
    struct dual dual = constant(value);
    dual.gradient[index] = 1;
    dual.steepness = 1;
    return dual;
}

static void chain(struct dual *result, double slope, const struct dual *argument)
{
    result->is_wild |= argument->is_wild;
    if (argument->steepness == 0)
        return;
    for (unsigned i = 0; i < MOST_PARAMETERS; i++)
        result->gradient[i] += slope * argument->gradient[i];
    result->steepness += (fabs(slope) + LEAST_SLOPE) * argument->steepness;
}

/* A zero may lose its sign, zero times or over anything may be zero, and the first and second
 * powers may be exact. */
static bool leaves_room(const char *name, double a, double b, double result)
{
    if (strcmp(name, "*") == 0)
        return (a == 0 || b == 0) && isnan(result);
    if (strcmp(name, "/") == 0)
        return b == 0 || (a == 0 && isnan(result));
    if (strcmp(name, "pow") == 0)
        return (a == 0 && b < 0) || (b == 1 && result != a) || (b == 2 && result != a * a);
    return strcmp(name, "atan2") == 0 && a == 0;
}

static struct dual choose(const struct dual *condition, struct dual yes, struct dual no)
{
    struct dual chosen = condition->value != 0 ? yes : no;
    chosen.is_open |= condition->is_open;
    return chosen;
}

static struct dual call(const struct statement *statement, const struct dual *values)
{
    const struct rule *rule = statement->rule;
    const struct dual *a = &values[statement->arguments[0]];
    const struct dual *b = &values[statement->arguments[1]];
    if (!rule->apply)
        return choose(a, *b, values[statement->arguments[2]]);

    const struct outcome outcome = rule->apply(a->value, b->value);
    struct dual result = constant(outcome.value);
    result.is_open = leaves_room(rule->name, a->value, b->value, result.value);
    for (unsigned i = 0; rule->takes[i]; i++) {
        const struct dual *argument = &values[statement->arguments[i]];
        result.is_open |= argument->is_open;
        if (rule->gives == NUMBER)
            chain(&result, outcome.slopes[i], argument);
    }
    return result;
}

/* The else or endif that ends the branch which begins at `place`. */
static unsigned end_of_branch(const struct program *program, unsigned place)
{
    for (unsigned depth = 0;;) {
        const enum verb verb = program->statements[++place].verb;
        if (depth == 0 && (verb == ELSE || verb == ENDIF))
            return place;
        depth += verb == IF;
        depth -= verb == ENDIF;
    }
}

void run_plainly(const struct program *program, const double *inputs, const double *parameters,
                 struct dual residuals[MOST_RESIDUALS])
{
    static struct dual values[MOST_STATEMENTS];
    bool path_is_open = false;
    for (unsigned place = 0; place < program->length; place++) {
        const struct statement *statement = &program->statements[place];
        struct dual *first = &values[statement->arguments[0]];
        switch (statement->verb) {
        case CONSTANT:
        case SETTING:
            values[place] = constant(statement->number);
            break;
        case INPUT:
            values[place] = constant(inputs[statement->index]);
            break;
        case PARAMETER:
            values[place] = parameter(parameters[statement->index], statement->index);
            break;
        case CALL:
            values[place] = call(statement, values);
            break;
        case ASSIGN:
            *first = values[statement->arguments[1]];
            break;
        case IF:
            path_is_open |= first->is_open;
            if (first->value == 0)
                place = end_of_branch(program, place);
            break;
        case ELSE:
            place = end_of_branch(program, place);
            break;
        case RESIDUAL:
            residuals[statement->index] = *first;
            break;
        case VARIABLE:
        case ENDIF:
            break;
        }
    }
    for (unsigned i = 0; i < program->residuals; i++)
        residuals[i].is_open |= path_is_open;
}
