/* A variant is the caller's lease, narrowed to one instruction set or one accelerator. */
#include "runtime/accelerators.h"
#include "runtime/buffer.h"
#include "runtime/clock.h"
#include "runtime/lease.h"
#include "runtime/snapshot.h"
#include "runtime/table.h"
#include "support/error.h"
#include "support/sized.h"

#include <pointcell/checker.h>

#include <stdio.h>
#include <string.h>

enum { NAME_BYTES = 160, POISON = 0xa5 };

struct variant {
    char name[NAME_BYTES];
    pcell_lease lease;
};

struct check {
    struct round round; /* Describes the call. It never runs. */
    pcell_check_options options;
    struct snapshot beginning;
    struct snapshot reference;
    const char *reference_name; /* NULL until a round has succeeded. */
    pcell_status status;        /* That of the first failure. */
    char error[ERROR_MESSAGE_BYTES];
};

static const pcell_check_options default_options = {.rounds = 5};

void(pcell_check_options_init)(pcell_check_options *options, size_t size)
{
    sized_init(options, size, &default_options, sizeof default_options);
}

/* ---- The variants ---- */

enum { MOST_VARIANTS = PCELL_ISA_AVX512 + 1 + MOST_ACCELERATORS };

struct variants {
    size_t count;
    struct variant each[MOST_VARIANTS];
};

static void add_instruction_sets(const pcell_lease *lease, struct variants *variants)
{
    for (pcell_isa isa = PCELL_ISA_GENERIC; isa <= lease->options.isa; isa++) {
        struct variant *variant = &variants->each[variants->count++];
        variant->lease = lease_narrowed(lease, PCELL_DEVICE_CPU, 0);
        variant->lease.options.isa = isa;
        snprintf(variant->name, sizeof variant->name, "%s", pcell_isa_name(isa));
    }
}

static void add_accelerators(const pcell_lease *lease, unsigned kinds, struct variants *variants)
{
    for (size_t i = 0; i < accelerator_count(); i++) {
        const struct accelerator *accelerator = accelerator_at(i);
        const struct backend *backend = accelerator->backend;
        if (!(backend->kind & kinds))
            continue;
        struct variant *variant = &variants->each[variants->count++];
        variant->lease = lease_narrowed(lease, backend->kind, accelerator->index);
        snprintf(variant->name, sizeof variant->name, "%s on %s", backend->name,
                 accelerator->facts.description.name);
    }
}

static pcell_status list_variants(const pcell_lease *lease, const pcell_codelet *codelet,
                                  struct variants *variants)
{
    const unsigned named = lease->options.devices;
    const unsigned kinds = codelet_kernel_kinds(codelet) & (named ? named : ACCELERATOR_KINDS);
    variants->count = 0;
    if (codelet->cpu)
        add_instruction_sets(lease, variants);
    if (kinds)
        add_accelerators(lease, kinds, variants);
    if (variants->count == 0)
        return FAIL(PCELL_ERROR_DEVICE, "codelet %s: the lease has no device for its kernel",
                    codelet->name);
    return PCELL_OK;
}

/* ---- One round ---- */

/* An output may hold the right values from an earlier call, which would hide an item that a
 * variant leaves out. */
static void poison_outputs(const struct round *round)
{
    for (size_t i = 0; i < round->buffer_count; i++) {
        const pcell_role role = round->codelet->roles[i];
        pcell_buffer *buffer = round->bindings[i].buffer;
        const size_t bytes = round_offset(round, i, pcell_segment_count(round->range));
        if (role_is_output(role) && bytes > 0 && !round_reads(round, buffer))
            memset(pcell_buffer_write(buffer), POISON, bytes);
    }
}

static pcell_status compare(struct check *check, const pcell_mail *mail,
                            pcell_variant_report *report)
{
    if (!check->reference_name) {
        TRY(snapshot_take(&check->round, mail, &check->reference));
        check->reference_name = report->name;
        return PCELL_OK;
    }
    struct difference difference;
    if (!snapshot_differs(&check->reference, &check->round, mail, &difference))
        return PCELL_OK;

    report->differs = true;
    report->binding = difference.binding;
    report->offset = difference.offset;
    const bool is_reference = report->name == check->reference_name;
    return FAIL(PCELL_ERROR_CODELET, "codelet %s differs from %s in %s", check->round.codelet->name,
                is_reference ? "its own first round" : check->reference_name, pcell_last_error());
}

static pcell_status run_round(struct check *check, pcell_call *call, pcell_variant_report *report,
                              double *seconds)
{
    const struct round *round = &check->round;
    snapshot_restore(&check->beginning, round);
    poison_outputs(round);

    const pcell_mail *mail = NULL;
    const int64_t began = clock_now();
    TRY(pcell_call_param(call, round->params, round->bindings));
    TRY(pcell_call_mailbox(call, PCELL_WAIT_FOREVER, &mail));
    *seconds = clock_seconds(clock_now() - began);
    return compare(check, mail, report);
}

/* ---- One variant ---- */

static pcell_status run_rounds(struct check *check, pcell_call *call, pcell_variant_report *report)
{
    double seconds = 0;
    TRY(run_round(check, call, report, &seconds));

    double fastest = 0;
    for (unsigned i = 0; i < check->options.rounds; i++) {
        TRY(run_round(check, call, report, &seconds));
        if (i == 0 || seconds < fastest)
            fastest = seconds;
    }
    report->seconds = fastest;
    return PCELL_OK;
}

static pcell_status run_variant(struct check *check, pcell_lease *lease,
                                pcell_variant_report *report)
{
    pcell_call *call = NULL;
    TRY(pcell_call_open(lease, check->round.code, check->round.range, &call));
    const pcell_status status = run_rounds(check, call, report);
    pcell_call_free(call);
    return status;
}

static void check_variant(struct check *check, struct variant *variant)
{
    char error[ERROR_MESSAGE_BYTES] = "";
    pcell_variant_report report = {
        .name = variant->name,
        .device = variant->lease.only_device,
        .isa = variant->lease.options.isa,
        .error = error,
    };
    report.status = run_variant(check, &variant->lease, &report);
    if (report.status != PCELL_OK)
        snprintf(error, sizeof error, "%s", pcell_last_error());
    if (report.status == PCELL_CANCELLED ||
        (report.status != PCELL_OK && check->status == PCELL_OK)) {
        check->status = FAIL(report.status, "%s: %s", variant->name, error);
        snprintf(check->error, sizeof check->error, "%s", pcell_last_error());
    }
    if (check->options.report)
        check->options.report(check->options.context, &report);
}

/* ---- The whole check ---- */

static pcell_status check_variants(struct check *check, const pcell_lease *lease)
{
    struct variants variants;
    TRY(list_variants(lease, check->round.codelet, &variants));
    TRY(snapshot_take(&check->round, NULL, &check->beginning));

    check_variant(check, &variants.each[0]);
    const bool has_reference = check->status == PCELL_OK;
    for (size_t i = 1; i < variants.count && has_reference && check->status != PCELL_CANCELLED; i++)
        check_variant(check, &variants.each[i]);

    snapshot_restore(&check->beginning, &check->round);
    snapshot_free(&check->beginning);
    snapshot_free(&check->reference);
    return check->status == PCELL_OK ? PCELL_OK : FAIL(check->status, "%s", check->error);
}

pcell_status pcell_codelet_check(pcell_lease *lease, pcell_code code, pcell_range range,
                                 const void *params, const pcell_binding *bindings,
                                 const pcell_check_options *options)
{
    /* There the CPU would stand in for every device. */
    if (round_is_nested())
        return FAIL(PCELL_ERROR_ARGUMENT, "a codelet cannot be checked from inside a codelet");
    struct check check = {.options = default_options};
    TRY(sized_read(options, &check.options, sizeof check.options, "pcell_check_options"));
    TRY(round_check(code, range));
    round_open(&check.round, code, range);
    TRY(round_prepare(&check.round, params, bindings));

    pcell_lease unnamed;
    if (!lease)
        TRY(lease_default(&unnamed));
    return check_variants(&check, lease ? lease : &unnamed);
}
