#if defined(__AVX512F__)
#define LANE_COUNT (64 / LANE_BYTES)
#elif defined(__AVX2__)
#define LANE_COUNT (32 / LANE_BYTES)
#else
#define LANE_COUNT (16 / LANE_BYTES)
#endif
