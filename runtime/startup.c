#include "runtime/startup.h"

#include "runtime/accelerators.h"
#include "runtime/calibration.h"
#include "runtime/environment.h"
#include "runtime/guest.h"
#include "runtime/history.h"
#include "support/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static struct calibration calibration;
static struct starpu_conf conf;
static unsigned kinds_started;

static void initialize(void *context)
{
    int *error = context;
    *error = starpu_init(&conf);
    if (*error == 0 && kinds_started)
        history_open();
}

static void shut_down(void *unused)
{
    (void)unused;
    starpu_shutdown();
}

pcell_status startup_as_guest(void (*step)(void *context), void *context)
{
    /* StarPU names its files after the host, though it is the devices that they describe.
     * Listing those also ends the drivers' own turn with the environment. */
    char host[48];
    snprintf(host, sizeof host, "devices-%u-%016" PRIx64, kinds_started,
             accelerators_fingerprint());

    struct setting settings[] = {
        {.name = "STARPU_SILENT", .value = "1"},
        {.name = "STARPU_PERF_MODEL_DIR", .value = calibration.folder},
        {.name = "STARPU_HOSTNAME", .value = host},
        /* Each of our samples sums up a whole run. */
        {.name = "STARPU_CALIBRATE_MINIMUM", .value = "1"},
        /* That takes 32 MB for any small buffer, and waits for ever where they are not free. */
        {.name = "STARPU_SUBALLOCATOR", .value = "0"},
        /* Its own binding ignores the affinity mask. */
        {.name = "STARPU_WORKERS_NOBIND", .value = "1"},
        {.name = "STARPU_MPI_NOBIND", .value = "1"},
        /* It lists OpenCL devices once a process, whether or not they are wanted yet. */
        {.name = "STARPU_OPENCL_ON_CPUS", .value = "1"},
        /* Unbound workers need no map of the buses. Making one takes time, moves this thread
         * outside its mask (x86), and connects to X displays (gl). */
        {.name = "HWLOC_COMPONENTS", .value = "-x86,-gl,-opencl,-pci,-linux:io,-linux:pci"},
    };
    const size_t count = sizeof settings / sizeof settings[0];
    TRY(environment_apply(settings, count));

    struct saved_signals signals;
    guest_save_signals(&signals);
    step(context);
    guest_restore_signals(&signals);
    environment_restore(settings, count);
    return PCELL_OK;
}

static void configure(unsigned cpu_workers, unsigned devices)
{
    starpu_conf_init(&conf);
    conf.precedence_over_environment_variables = 1;
    conf.catch_signals = 0;
    conf.ncpus = cpu_workers < STARPU_MAXCPUS ? (int)cpu_workers : STARPU_MAXCPUS;
    conf.ncpus = conf.ncpus > 0 ? conf.ncpus : 1;
    if (!(devices & PCELL_DEVICE_CUDA))
        conf.ncuda = 0;
    if (!(devices & PCELL_DEVICE_OPENCL))
        conf.nopencl = 0;
}

pcell_status startup_begin(unsigned cpu_workers, unsigned devices)
{
    TRY(environment_check());
    TRY(calibration_open(&calibration));
    configure(cpu_workers, devices);
    kinds_started = devices;
    int error = 0;
    const pcell_status status = startup_as_guest(initialize, &error);
    calibration_close(&calibration);
    if (error != 0)
        return FAIL(PCELL_ERROR_SYSTEM, "StarPU did not start: %s", strerror(-error));
    return status;
}

void startup_end(void)
{
    const bool saves_history = history_is_open() && calibration_reopen(&calibration);
    history_close(saves_history);
    if (!saves_history || startup_as_guest(shut_down, NULL) != PCELL_OK)
        shut_down(NULL);
    if (saves_history)
        calibration_close(&calibration);
}
