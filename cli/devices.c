/* pointcell devices: the processors that can compute. */
#include "cli/program.h"
#include "commands/json.h"
#include "commands/option_values.h"

#include <inttypes.h>
#include <stdlib.h>

static json_t *describe(const pcell_device *device)
{
    const bool is_cpu = device->kind == PCELL_DEVICE_CPU;
    json_t *caches = json_array();
    for (size_t level = 0; is_cpu && level < 3; level++)
        caches = json_appended(caches, json_of_count(device->cache_bytes[level]));

    const struct json_member members[] = {
        {"kind", json_string(device_word(device->kind))},
        {"name", json_of_text(device->name)},
        {"threads", json_of_count(device->threads)},
        {"memory_bytes", json_of_count(device->memory_bytes)},
        {"cache_bytes", caches},
        {"isa", is_cpu ? json_string(pcell_isa_name(device->isa)) : json_null()},
        {"unused_because", json_of_text_or_null(device->unused_because)},
        {0},
    };
    return json_of_members(members);
}

static const pcell_device_kind accelerator_kinds[] = {PCELL_DEVICE_CUDA, PCELL_DEVICE_OPENCL};
enum { ACCELERATOR_KINDS = sizeof accelerator_kinds / sizeof accelerator_kinds[0] };

/* Fails, and so leaves the reason, unless there are devices of these kinds. */
static pcell_status try_kinds(unsigned kinds)
{
    pcell_lease_options options;
    pcell_lease_options_init(&options);
    options.devices = kinds;
    pcell_lease *lease = NULL;
    const pcell_status status = pcell_lease_allocate(&options, &lease);
    pcell_lease_free(lease);
    return status;
}

static json_t *json_of_missing_kinds(void)
{
    struct json_member members[ACCELERATOR_KINDS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < ACCELERATOR_KINDS; i++)
        if (try_kinds(accelerator_kinds[i]) != PCELL_OK)
            members[count++] = (struct json_member){device_word(accelerator_kinds[i]),
                                                    json_of_text(pcell_last_error())};
    return json_of_members(members);
}

static enum exit_status print_json(const pcell_device *devices, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = json_appended(list, describe(&devices[i]));
    const struct json_member members[] = {
        {"devices", list}, {"missing", json_of_missing_kinds()}, {0}};
    return json_print(stdout, json_of_members(members));
}

static void print_device(const pcell_device *device)
{
    const bool is_cpu = device->kind == PCELL_DEVICE_CPU;
    printf("%-8s%s\n        %u %s%s", device_word(device->kind), device->name, device->threads,
           is_cpu ? "thread" : "compute unit", device->threads == 1 ? "" : "s");
    if (is_cpu)
        printf(", %s", pcell_isa_name(device->isa));
    if (device->memory_bytes > 0)
        printf(", %.1f GiB of memory", (double)device->memory_bytes / 0x1p30);
    for (size_t level = 0; level < 3; level++) {
        if (device->cache_bytes[level] > 0)
            printf(", L%zu %" PRIu64 " KiB", level + 1, device->cache_bytes[level] / 1024);
    }
    putchar('\n');
    if (device->unused_because[0])
        printf("        not used by default: %s\n", device->unused_because);
}

/* Keeps the `*count` devices' descriptions whose kind is among `kinds`; 0 keeps all. */
static enum exit_status find_devices(unsigned kinds, pcell_device *devices, size_t *count)
{
    size_t kept = 0;
    RETURN_IF_FAILED(checked(try_kinds(kinds)));
    for (size_t i = 0; i < *count; i++) {
        pcell_device *device = &devices[kept];
        pcell_device_init(device);
        RETURN_IF_FAILED(checked(pcell_device_describe(i, device)));
        if (kinds == 0 || (kinds & device->kind))
            kept++;
    }
    *count = kept;
    return STATUS_SUCCESS;
}

static enum exit_status list_devices(const struct arguments *arguments, pcell_device *devices,
                                     size_t count)
{
    RETURN_IF_FAILED(find_devices(arguments->lease.devices, devices, &count));
    if (arguments->json)
        return print_json(devices, count);
    for (size_t i = 0; i < count; i++)
        print_device(&devices[i]);
    for (size_t i = 0; i < ACCELERATOR_KINDS && !arguments->lease.devices; i++)
        if (try_kinds(accelerator_kinds[i]) != PCELL_OK)
            printf("missing %s: %s\n", device_word(accelerator_kinds[i]), pcell_last_error());
    return STATUS_SUCCESS;
}

static enum exit_status run_devices(const struct arguments *arguments)
{
    size_t count = 0;
    RETURN_IF_FAILED(checked(pcell_device_count(&count)));
    pcell_device *devices = calloc(count, sizeof *devices);
    if (!devices)
        return fail_out_of_memory();
    const enum exit_status status = list_devices(arguments, devices, count);
    free(devices);
    return status;
}

const struct command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "list the processors that can compute",
    .run = run_devices,
};
