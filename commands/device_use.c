#include "commands/device_use.h"

#include "commands/option_values.h"

#include <stdlib.h>

pcell_device description_of(size_t device)
{
    pcell_device description;
    pcell_device_init(&description);
    pcell_device_describe(device, &description);
    return description;
}

pcell_usage lease_usage(const pcell_lease *lease)
{
    pcell_usage usage;
    pcell_usage_init(&usage);
    pcell_lease_usage(lease, &usage);
    return usage;
}

pcell_device_usage part_of(const pcell_lease *lease, size_t device)
{
    pcell_device_usage usage;
    pcell_device_usage_init(&usage);
    pcell_lease_device_usage(lease, device, &usage);
    return usage;
}

/* StarPU loads every driver and hwloc plug-in as it starts, which can take longer than the job.
 * A library must leave them to its host, but this process knows what it needs. */
void hide_unused_drivers(unsigned devices, bool is_small_job)
{
    const bool stays_on_cpu = devices == PCELL_DEVICE_CPU || (devices == 0 && is_small_job);
    if (!stays_on_cpu)
        return;
    setenv("OCL_ICD_VENDORS", "/nonexistent", 1);
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    setenv("HWLOC_PLUGINS_PATH", "/nonexistent", 0);
}

static void warn_if_idle(unsigned devices, pcell_device_kind kind, uint64_t segments)
{
    if ((devices & kind) && segments == 0)
        warn_user("--devices names %s, but none of the work ran there", device_word(kind));
}

void warn_about_devices(const pcell_lease *lease, unsigned devices)
{
    for (size_t device = 0; device < pcell_lease_device_count(lease); device++) {
        const pcell_device_usage part = part_of(lease, device);
        if (part.warning[0] && device == 0)
            warn_user("%s", part.warning);
        else if (part.warning[0])
            warn_user("%s: %s", description_of(device).name, part.warning);
    }
    const pcell_usage usage = lease_usage(lease);
    warn_if_idle(devices, PCELL_DEVICE_OPENCL, usage.opencl_segments);
    warn_if_idle(devices, PCELL_DEVICE_CUDA, usage.cuda_segments);
}

json_t *json_of_segments(pcell_usage usage)
{
    const struct json_member members[] = {
        {"cpu", json_of_count(usage.cpu_segments)},
        {"opencl", json_of_count(usage.opencl_segments)},
        {"cuda", json_of_count(usage.cuda_segments)},
        {"cpu_workers", json_of_count(usage.cpu_worker_segments)},
        {0},
    };
    return json_of_members(members);
}

static json_t *json_of_part(size_t device, const pcell_device_usage *part)
{
    const pcell_device description = description_of(device);
    const struct json_member members[] = {
        {"index", json_of_count(device)},
        {"kind", json_string(device_word(description.kind))},
        {"name", json_of_text(description.name)},
        {"segments", json_of_count(part->segments)},
        {"seconds", json_of_number(part->seconds)},
        {"bytes_sent", json_of_count(part->bytes_sent)},
        {"bytes_received", json_of_count(part->bytes_received)},
        {"failed_segments", json_of_count(part->failed_segments)},
        {"warning", json_of_text_or_null(part->warning)},
        {0},
    };
    return json_of_members(members);
}

json_t *json_of_devices(const pcell_lease *lease)
{
    json_t *parts = json_array();
    for (size_t device = 0; device < pcell_lease_device_count(lease); device++) {
        const pcell_device_usage part = part_of(lease, device);
        if (part.segments > 0 || part.warning[0])
            parts = json_appended(parts, json_of_part(device, &part));
    }
    return parts;
}
