/* Every operation of graph.h, with its value and its slopes, as a textbook has them. */
#ifndef TESTS_COMPILER_CALCULUS_H
#define TESTS_COMPILER_CALCULUS_H

enum { MOST_ARGUMENTS = 3 };

/* The kinds of value, as the letters of a signature. */
enum kind { NUMBER = 'n', TRUTH = 't' };

struct outcome {
    double value; /* A truth is 1 or 0. */
    double slopes[MOST_ARGUMENTS];
};

struct rule {
    const char *name;
    const char *takes; /* A kind for each argument. */
    enum kind gives;
    struct outcome (*apply)(double a, double b); /* NULL for select. */
};

extern const struct rule rules[];
extern const unsigned rule_count;

const struct rule *find_rule(const char *name, const char *takes);

#endif
