#include "codelets/generated.h"

#include "runtime/hash.h"
#include "runtime/table.h"
#include "support/error.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdio.h>

/* The rest of the table stays free for built-in codelets and the user's own. */
enum { MOST_GENERATED = TABLE_SIZE / 2 };

static _Atomic unsigned enrolled;

static pcell_status register_as(const char *name, const pcell_codelet *plain, const char *text,
                                pcell_code *code)
{
    const size_t bytes = sizeof "#define " GENERATED_KERNEL " \n" + strlen(name) + strlen(text);
    char *renamed = memory_zeroed(bytes, 1);
    if (!renamed)
        return PCELL_ERROR_MEMORY;
    snprintf(renamed, bytes, "#define " GENERATED_KERNEL " %s\n%s", name, text);
    pcell_codelet codelet = *plain;
    codelet.size = sizeof codelet;
    codelet.name = name;
    codelet.gpu = renamed;
    const pcell_status status = pcell_codelet_register(&codelet, code);
    memory_free(renamed);
    return status;
}

/* Leaves the code 0 if there are too many. */
static pcell_status enrol(const pcell_codelet *plain, struct generated *generated)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%016" PRIx64, plain->name,
             hash_text(HASH_START, generated->text));
    if (!pcell_codelet_find(name)) {
        if (enrolled >= MOST_GENERATED)
            return PCELL_OK;
        enrolled++;
    }
    pcell_code code = 0;
    TRY(register_as(name, plain, generated->text, &code));
    generated->code = code;
    return PCELL_OK;
}

pcell_status generated_run(pcell_lease *lease, struct builtin *plain, struct generated *generated,
                           pcell_range range, const void *params, const pcell_binding *bindings)
{
    pcell_lease_options options;
    pcell_lease_options_init(&options);
    TRY(pcell_lease_describe(lease, &options));
    if (generated->code == 0 && options.devices != PCELL_DEVICE_CPU)
        TRY(enrol(&plain->codelet, generated));
    if (generated->code != 0)
        return pcell_run(lease, generated->code, range, params, bindings, NULL);
    if (options.devices > PCELL_DEVICE_CPU)
        return FAIL(PCELL_ERROR_DEVICE,
                    "one process can give accelerators at most %d generated kernels",
                    MOST_GENERATED);
    return builtin_run(lease, plain, range, params, bindings, NULL);
}
