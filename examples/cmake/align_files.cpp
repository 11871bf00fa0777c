// Aligns two files of points, from C++. Once pointcell is installed:
//
//     cmake -S . -B build && cmake --build build && build/align_files source.ply target.ply
#include <pointcell/pointcell.h>

#include <cstdio>
#include <memory>
#include <stdexcept>

using Cloud = std::unique_ptr<pcell_cloud, void (*)(pcell_cloud *)>;

static void check(pcell_status status)
{
    if (status != PCELL_OK)
        throw std::runtime_error(pcell_last_error());
}

static Cloud read_cloud(const char *path)
{
    pcell_cloud *cloud = nullptr;
    check(pcell_cloud_read(path, &cloud));
    return Cloud(cloud, pcell_cloud_free);
}

static pcell_registration align(const Cloud &source, const Cloud &target)
{
    pcell_registration result;
    pcell_registration_init(&result);
    check(pcell_register(nullptr, pcell_cloud_points(source.get()),
                         pcell_cloud_points(target.get()), nullptr, &result));
    return result;
}

int main(int argc, char **argv)
{
    try {
        if (argc != 3)
            throw std::runtime_error("usage: align_files SOURCE TARGET");
        const pcell_registration result = align(read_cloud(argv[1]), read_cloud(argv[2]));
        const double *shift = result.center_motion;
        std::printf("%s: the centre moves by (%.3f, %.3f, %.3f)\n",
                    pcell_outcome_name(result.outcome), shift[0], shift[1], shift[2]);
        return result.outcome == PCELL_CONVERGED ? 0 : 1;
    } catch (const std::runtime_error &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
