/* OpenCL and nvcc take C's compound literals, but NVRTC does not. */
#ifndef RUNTIME_LITERALS_H
#define RUNTIME_LITERALS_H

/* A copy of a kernel text in which each `(type){` has become `PCELL_LITERAL(type){`, which gpu.h
 * turns into C++. Lines keep their numbers. For memory_free(); NULL if memory runs out. */
char *literals_mark(const char *text);

#endif
