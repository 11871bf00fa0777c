#include "runtime/machine.h"

#include "runtime/quota.h"

#include <hwloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static struct machine machine = {.name = "CPU", .threads = 1};
static hwloc_topology_t topology;
static hwloc_bitmap_t allowed; /* NULL if hwloc failed, which leaves one thread. */

static bool load_topology(void)
{
    if (hwloc_topology_init(&topology) != 0)
        return false;
    /* The x86 back end moves the calling thread across every core, allowed or not. */
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    if (hwloc_topology_load(topology) == 0)
        return true;
    hwloc_topology_destroy(topology);
    return false;
}

static unsigned count_threads(void)
{
    const hwloc_const_cpuset_t usable = hwloc_topology_get_allowed_cpuset(topology);
    if (hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_PROCESS) != 0)
        hwloc_bitmap_fill(allowed);
    hwloc_bitmap_and(allowed, allowed, usable);

    const int in_mask = hwloc_bitmap_weight(allowed);
    const unsigned in_quota = quota_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    unsigned threads = in_mask > 0 ? (unsigned)in_mask : 1;
    threads = in_quota < threads ? in_quota : threads;
    return threads < MACHINE_MOST_THREADS ? threads : MACHINE_MOST_THREADS;
}

static uint64_t cache_bytes(hwloc_obj_type_t level)
{
    const struct hwloc_obj *cache = hwloc_get_obj_by_type(topology, level, 0);
    return cache ? cache->attr->cache.size : 0;
}

static void discover(void)
{
    if (!load_topology())
        return;
    allowed = hwloc_bitmap_alloc();
    if (allowed)
        machine.threads = count_threads();

    machine.memory_bytes = hwloc_get_root_obj(topology)->total_memory;
    machine.cache_bytes[0] = cache_bytes(HWLOC_OBJ_L1CACHE);
    machine.cache_bytes[1] = cache_bytes(HWLOC_OBJ_L2CACHE);
    machine.cache_bytes[2] = cache_bytes(HWLOC_OBJ_L3CACHE);

    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *model = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
    if (model)
        snprintf(machine.name, sizeof machine.name, "%s", model);
}

const struct machine *machine_get(void)
{
    pthread_once(&once, discover);
    return &machine;
}

void machine_bind_thread(pthread_t thread, int busy_cpu)
{
    hwloc_bitmap_t cpus = machine_get()->threads > 1 ? hwloc_bitmap_dup(allowed) : NULL;
    if (!cpus)
        return;
    if (busy_cpu >= 0)
        hwloc_bitmap_clr(cpus, (unsigned)busy_cpu);
    /* Where binding is refused, the thread keeps the mask it inherited. */
    hwloc_set_thread_cpubind(topology, thread, cpus, 0);
    hwloc_bitmap_free(cpus);
}

void machine_bind_thread_here(pthread_t thread)
{
    const int cpu = sched_getcpu();
    hwloc_bitmap_t cpus = machine_get()->threads > 1 && cpu >= 0 ? hwloc_bitmap_alloc() : NULL;
    if (cpus && hwloc_bitmap_only(cpus, (unsigned)cpu) == 0)
        hwloc_set_thread_cpubind(topology, thread, cpus, 0);
    hwloc_bitmap_free(cpus);
}
