/* The files that generated code is made of, as the build embeds them. */
#ifndef COMPILER_PASTED_H
#define COMPILER_PASTED_H

extern const char gpu_text[];
extern const char lane_math_text[]; /* With lanes_text inside it. */
extern const char lanes_text[];
extern const char objective_pairs_text[];
extern const char objective_step_text[];
extern const char planes_text[];
extern const char rows_text[];
extern const char segment_rows_text[];
extern const char unfused_text[];
extern const char vector_width_text[];

#endif
