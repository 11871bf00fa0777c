/* The dispatch flow that every operation takes, open to codelets of your own.
 *
 *     pcell_lease_allocate()   lease workers
 *     pcell_call_open()        name a function code and a range to cut into segments
 *     pcell_call_param()       hand over the parameter block and buffers; work starts
 *     pcell_call_mailbox()     wait, poll or time out; read each segment's status and answer
 *     pcell_call_free(), pcell_lease_free()
 *
 * pcell_run() does all of that in one call.
 */
#ifndef POINTCELL_DISPATCH_H
#define POINTCELL_DISPATCH_H

#include <pointcell/workers.h>

#define PCELL_MAX_BUFFERS 12
#define PCELL_MAX_PARAM_BYTES 512

/* ---- Buffers ---- */

/* Host memory that workers can use. It becomes a StarPU data handle when a device first reads it,
 * and stays on that device, room permitting, until it is written. Of a wrapped buffer that is not
 * a whole input, a device gets only its own part, for one round. Calls in flight may read a buffer
 * together; one that writes it must have it alone. */
typedef struct pcell_buffer pcell_buffer;

/* Allocates a buffer, aligned to 64 bytes and not cleared. */
PCELL_API pcell_status pcell_buffer_create(size_t bytes, pcell_buffer **buffer);

/* Wraps the caller's memory, which must outlive the buffer. Only output roles write to it. */
PCELL_API pcell_status pcell_buffer_wrap(const void *data, size_t bytes, pcell_buffer **buffer);

/* The content, to read between calls. */
PCELL_API const void *pcell_buffer_read(const pcell_buffer *buffer);

/* The content, to change before the next call. Copies on devices are dropped. */
PCELL_API void *pcell_buffer_write(pcell_buffer *buffer);

PCELL_API void pcell_buffer_free(pcell_buffer *buffer);

/* How a codelet uses a buffer, which gives a binding's `bytes` its meaning. */
typedef enum pcell_role {
    PCELL_ROLE_NONE = 0,      /* Ends a codelet's list of roles. */
    PCELL_WHOLE_INPUT = 1,    /* Every segment may read all of it. `bytes` is unused. */
    PCELL_SPLIT_INPUT = 2,    /* A segment reads its own items, of `bytes` each. */
    PCELL_SPLIT_OUTPUT = 3,   /* A segment fills its own items, of `bytes` each. */
    PCELL_PARTIAL_INPUT = 4,  /* A segment reads one record of `bytes`. */
    PCELL_PARTIAL_OUTPUT = 5, /* A segment fills one record of `bytes`: its partial result. */
    PCELL_SHARED_OUTPUT = 6,  /* Segments write anywhere, but never to one place. CPU only. */
    PCELL_SPLIT_UPDATE = 7,   /* A segment reads and changes its own items, of `bytes` each. */
    PCELL_SCRATCH = 8,        /* `bytes` for each CPU worker, with no buffer. Kernels get none. */
    PCELL_CPU_INPUT = 9,      /* A whole input for the CPU function. Kernels get none. */
    PCELL_MINIMUM = 10        /* uint64_t keys that any segment may lower, by pcell_lower(). */
} pcell_role;

/* Lowers a key of a PCELL_MINIMUM buffer to at most `key`, and returns what it then is here. A
 * device sees what others have done only now and then, but the round ends with the least of all. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the built-in writes through it. */
static inline uint64_t pcell_lower(uint64_t *place, uint64_t key)
{
    uint64_t held = __atomic_load_n(place, __ATOMIC_RELAXED);
    while (key < held)
        if (__atomic_compare_exchange_n(place, &held, key, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return key;
    return held;
}

typedef struct pcell_binding {
    pcell_buffer *buffer;
    size_t bytes;
} pcell_binding;

/* ---- Codelets ---- */

/* What a segment leaves in the mailbox. */
typedef struct pcell_mail {
    uint64_t answer;
    int32_t status;  /* 0 for success; any other value fails the call. */
    uint32_t device; /* The pcell_device_kind that ran it. */
} pcell_mail;

/* One segment's work, as a CPU function sees it. */
typedef struct pcell_segment {
    const void *params;
    /* In the order of the roles. Split and partial buffers start at this segment's part. */
    void *buffers[PCELL_MAX_BUFFERS];
    size_t index; /* Which segment this is. */
    size_t first; /* Its first item. */
    size_t count; /* Its number of items. */
    pcell_isa isa;
    uint64_t answer; /* 0 until the function sets it. */
} pcell_segment;

typedef struct pcell_codelet {
    size_t size;
    const char *name;
    size_t param_bytes;
    pcell_role roles[PCELL_MAX_BUFFERS];

    /* Runs one segment, rounding to nearest with subnormals kept, and returns its status. A call
     * made from inside it runs on the same thread. NULL if there is no CPU variant. */
    int (*cpu)(pcell_segment *segment);

    /* Text in the dialect of gpu.h with a kernel called `name`, or NULL. A device's OpenCL driver
     * or NVRTC compiles it when it is first needed. */
    const char *gpu;
    /* The same text as nvcc compiled it (a fatbin, or PTX), so that CUDA needs no NVRTC; or NULL.
     * It is not copied, so it must last. */
    const void *cuda_image;
    size_t group_size; /* Threads in a work-group. Default: 64. */
    bool gpu_replies; /* The kernel takes the mail. Otherwise its segments succeed, and answer 0. */
} pcell_codelet;

PCELL_API void pcell_codelet_init(pcell_codelet *codelet, size_t size);
#define pcell_codelet_init(codelet) pcell_codelet_init(codelet, sizeof(pcell_codelet))

/* A function code: a codelet's place in the table. 0 is never one. */
typedef uint32_t pcell_code;

/* Copies a codelet into the table, for the life of the process. Its name must be new, but
 * the very same codelet may come again, and gets the same code. */
PCELL_API pcell_status pcell_codelet_register(const pcell_codelet *codelet, pcell_code *code);

/* The code of the codelet with this name, or 0. Built-in names start with "pcell_". */
PCELL_API pcell_code pcell_codelet_find(const char *name);

/* ---- Calls ---- */

/* The items 0 to count - 1, cut into segments of `segment_length`; the last may be shorter. */
typedef struct pcell_range {
    size_t count;
    size_t segment_length;
    /* Roughly what one item costs on a CPU, so that small work can stay on the calling thread.
     * 0 if unknown, which always brings in the workers. It never affects a result. */
    double item_nanoseconds;
} pcell_range;

static inline size_t pcell_segment_count(pcell_range range)
{
    return range.count == 0 ? 0 : (range.count - 1) / range.segment_length + 1;
}

/* One function code at work on one range. It belongs to one thread at a time. */
typedef struct pcell_call pcell_call;

PCELL_API pcell_status pcell_call_open(pcell_lease *lease, pcell_code code, pcell_range range,
                                       pcell_call **call);

/* Copies the parameter block, takes one binding for each of the codelet's roles, and starts the
 * workers. Once the mailbox has delivered, it may be called again for another round. */
PCELL_API pcell_status pcell_call_param(pcell_call *call, const void *params,
                                        const pcell_binding *bindings);

/* Waits for the round to end, for up to `timeout_ms`: 0 polls, and PCELL_WAIT_FOREVER puts the
 * calling thread to work too. Where no worker helps, every wait runs at least one segment.
 *
 * After PCELL_OK or PCELL_ERROR_CODELET, `*mail` (if `mail` is not NULL) holds each segment's
 * mail in order, until the next round. If any failed, the error names the first of them. After
 * PCELL_CANCELLED (see progress.h), some segments have not run. */
PCELL_API pcell_status pcell_call_mailbox(pcell_call *call, int timeout_ms,
                                          const pcell_mail **mail);

/* Frees a call. Segments that have begun are waited for, and the rest are dropped. */
PCELL_API void pcell_call_free(pcell_call *call);

/* Open, param, mailbox and free. `answers`, unless NULL, receives each segment's answer. */
PCELL_API pcell_status pcell_run(pcell_lease *lease, pcell_code code, pcell_range range,
                                 const void *params, const pcell_binding *bindings,
                                 uint64_t *answers);

/* Adds `segments` rows of `width` partial sums into `totals`, in double. The order is one binary
 * tree over the segments' positions, so the bits do not depend on who computed which. */
PCELL_API void pcell_merge_sums(const float *partials, size_t segments, size_t width,
                                double *totals);

#endif
