/* Running a codelet's variants against each other, and timing them.
 *
 * The variants are its CPU function with each instruction set as the segments' `isa`, narrowest
 * first, and then its kernel on each accelerator. The first is the reference.
 */
#ifndef POINTCELL_CHECKER_H
#define POINTCELL_CHECKER_H

#include <pointcell/dispatch.h>

/* In place of a binding's index: the answers in the mailbox, as an array of uint64_t. */
#define PCELL_ANSWERS (-1)

/* How one variant did. Later releases may add members at the end. */
typedef struct pcell_variant_report {
    const char *name; /* As "avx2", or "OpenCL on " and the device's name. */
    size_t device;    /* An index for pcell_device_describe(). */
    pcell_isa isa;    /* For the CPU. */

    pcell_status status; /* PCELL_OK if it ran, and always gave the reference's bits. */
    const char *error;   /* Why not; "" if it did. */
    double seconds;      /* Its fastest timed round, from param to mailbox. 0 after a failure. */

    /* If it ran but gave other bits, the first byte that differs: in which binding's buffer, and
     * how far from that buffer's start. */
    bool differs;
    int binding;
    size_t offset;
} pcell_variant_report;

typedef struct pcell_check_options {
    size_t size;
    /* How many timed rounds follow a variant's first, which may build and upload. All are compared,
     * so more of them catch more races. Default: 5. */
    unsigned rounds;
    /* Called on the calling thread after each variant, unless it is NULL. The report and its texts
     * last until it returns. */
    void (*report)(void *context, const pcell_variant_report *report);
    void *context;
} pcell_check_options;

PCELL_API void pcell_check_options_init(pcell_check_options *options, size_t size);
#define pcell_check_options_init(options)                                                          \
    pcell_check_options_init(options, sizeof(pcell_check_options))

/* Makes the call that pcell_run() would make, on one variant at a time, and compares the outputs
 * and answers bit for bit. The buffers end as they began. `options` may be NULL for the defaults.
 *
 * The CPU always takes part, within the lease's workers and instruction set. So do the kinds of
 * accelerator that the lease names; if it names no devices, every accelerator does.
 *
 * It fails as the first variant that failed, with PCELL_ERROR_CODELET for a difference. The
 * variants after that one still run, unless it is the reference. */
PCELL_API pcell_status pcell_codelet_check(pcell_lease *lease, pcell_code code, pcell_range range,
                                           const void *params, const pcell_binding *bindings,
                                           const pcell_check_options *options);

#endif
