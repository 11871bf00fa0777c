#include "compat/cv/originals.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

bool is_preloaded(void)
{
    const char *libraries = getenv("LD_PRELOAD");
    return libraries && strstr(libraries, "libpointcell-cv");
}

/* The search for one of the loaded libraries that are OpenCV's. */
struct module_search {
    size_t left_to_skip;
    char path[PATH_MAX];
};

static int note_module(struct dl_phdr_info *library, size_t info_bytes, void *data)
{
    (void)info_bytes;
    struct module_search *search = data;
    if (!strstr(library->dlpi_name, "libopencv_") || search->left_to_skip-- > 0)
        return 0;
    snprintf(search->path, sizeof search->path, "%s", library->dlpi_name);
    return 1;
}

static void *find_in_module(const char *path, const char *function)
{
    void *module = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!module)
        return NULL;
    void *found = dlsym(module, function);
    dlclose(module);
    return found;
}

/* dlopen() inside the walk could deadlock, so each module takes a walk of its own. */
static void *find_in_any_module(const char *function)
{
    void *found = NULL;
    for (size_t tried = 0; !found; tried++) {
        struct module_search search = {.left_to_skip = tried};
        if (!dl_iterate_phdr(note_module, &search))
            return NULL;
        found = find_in_module(search.path, function);
    }
    return found;
}

/* A plugin's calls come to a preloaded library, but RTLD_NEXT does not see the plugin's OpenCV. */
any_function *original_of(const char *function)
{
    void *found = dlsym(RTLD_NEXT, function);
    if (!found && is_preloaded())
        found = find_in_any_module(function);
    return (any_function *)found;
}

/* A program that was built for OpenCV does not look at our status. So when we are preloaded, even
 * its mistakes go to OpenCV, which treats them as it always has. */
any_function *report_or_pass_on(CVStatus status, const char *function)
{
    if (status == CV_StsOk)
        return NULL;
    const bool is_for_opencv = status == CV_StsUnsupportedFormat || is_preloaded();
    any_function *original = is_for_opencv ? original_of(function) : NULL;
    if (!original)
        failure_report(status, function);
    return original;
}
