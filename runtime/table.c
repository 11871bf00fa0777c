#include "runtime/table.h"

#include "support/error.h"
#include "support/memory.h"
#include "support/sized.h"

#include <stdatomic.h>
#include <string.h>

/* Filled from 1 upwards, with no gaps. */
static _Atomic(const pcell_codelet *) table[TABLE_SIZE];

static const pcell_codelet default_codelet = {.group_size = 64};

void(pcell_codelet_init)(pcell_codelet *codelet, size_t size)
{
    sized_init(codelet, size, &default_codelet, sizeof default_codelet);
}

const pcell_codelet *table_lookup(pcell_code code)
{
    return code < TABLE_SIZE ? table[code] : NULL;
}

pcell_code pcell_codelet_find(const char *name)
{
    for (pcell_code code = 1; name && table_lookup(code); code++)
        if (strcmp(table_lookup(code)->name, name) == 0)
            return code;
    return 0;
}

static pcell_status check_codelet(const pcell_codelet *codelet)
{
    const char *name = codelet->name;
    if (!name || !name[0])
        return FAIL(PCELL_ERROR_ARGUMENT, "a codelet needs a name");
    if (!codelet->cpu && !codelet_kernel_kinds(codelet))
        return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s has no CPU function and no kernel", name);
    if (codelet->param_bytes > PCELL_MAX_PARAM_BYTES)
        return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s: a parameter block holds at most %d bytes",
                    name, PCELL_MAX_PARAM_BYTES);
    if (codelet_kernel_kinds(codelet) && codelet->group_size == 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s has a group size of 0", name);

    for (size_t i = 0; i < codelet_buffer_count(codelet); i++) {
        if (codelet->roles[i] > PCELL_MINIMUM)
            return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s: buffer %zu has no known role", name, i);
        if (codelet->roles[i] == PCELL_SHARED_OUTPUT && codelet_kernel_kinds(codelet))
            return FAIL(PCELL_ERROR_ARGUMENT, "codelet %s: a shared output is for the CPU only",
                        name);
    }
    return PCELL_OK;
}

/* One allocation holds the codelet and its texts. */
static pcell_codelet *copy_codelet(const pcell_codelet *codelet)
{
    const size_t name_bytes = strlen(codelet->name) + 1;
    const size_t kernel_bytes = codelet->gpu ? strlen(codelet->gpu) + 1 : 0;
    pcell_codelet *copy = memory_zeroed(1, sizeof *copy + name_bytes + kernel_bytes);
    if (!copy)
        return NULL;
    char *texts = (char *)(copy + 1);
    *copy = *codelet;
    copy->name = memcpy(texts, codelet->name, name_bytes);
    if (codelet->gpu)
        copy->gpu = memcpy(texts + name_bytes, codelet->gpu, kernel_bytes);
    return copy;
}

static bool are_the_same(const pcell_codelet *a, const pcell_codelet *b)
{
    return a->cpu == b->cpu && a->param_bytes == b->param_bytes &&
           memcmp(a->roles, b->roles, sizeof a->roles) == 0 && a->cuda_image == b->cuda_image &&
           a->group_size == b->group_size && a->gpu_replies == b->gpu_replies &&
           strcmp(a->gpu ? a->gpu : "", b->gpu ? b->gpu : "") == 0;
}

static pcell_status append(const pcell_codelet *codelet, pcell_code *code)
{
    for (pcell_code place = 1; place < TABLE_SIZE; place++) {
        const pcell_codelet *present = NULL;
        if (atomic_compare_exchange_strong(&table[place], &present, codelet)) {
            *code = place;
            return PCELL_OK;
        }
        if (strcmp(present->name, codelet->name) != 0)
            continue;
        if (!are_the_same(present, codelet))
            return FAIL(PCELL_ERROR_ARGUMENT, "there already is a codelet named %s", present->name);
        *code = place;
        return PCELL_OK;
    }
    return FAIL(PCELL_ERROR_ARGUMENT, "the table is full: it holds %d codelets", TABLE_SIZE - 1);
}

pcell_status pcell_codelet_register(const pcell_codelet *codelet, pcell_code *code)
{
    if (!codelet || !code)
        return FAIL(PCELL_ERROR_ARGUMENT, "the codelet, or the place for its code, is NULL");
    *code = 0;
    pcell_codelet wanted = default_codelet;
    TRY(sized_read(codelet, &wanted, sizeof wanted, "pcell_codelet"));
    TRY(check_codelet(&wanted));

    pcell_codelet *copy = copy_codelet(&wanted);
    if (!copy)
        return PCELL_ERROR_MEMORY;
    const pcell_status status = append(copy, code);
    if (table_lookup(*code) != copy)
        memory_free(copy);
    return status;
}
