#include "libraries.hpp"

#include <map>

#include "jobs.hpp"
#include "pixmill/pixmill.hpp"
#include "resizing.hpp"

namespace pixmill::bench {
namespace {

InstructionSet instruction_set(const std::string& cpu_target) {
    if (cpu_target == "portable") return InstructionSet::portable;
    if (cpu_target == "sse4") return InstructionSet::sse4;
    return cpu_target == "avx2" ? InstructionSet::avx2 : InstructionSet::all;
}

Implementations one_step_peers(const std::vector<Library>& libraries, const Case& job) {
    Implementations all;
    for (const Library& library : libraries) {
        const auto find = has_light(job) ? library.light_converters : library.implementations;
        if (find == nullptr) continue;
        const Implementations more = find(job, instruction_set(job.options.cpu_target));
        all.insert(all.end(), more.begin(), more.end());
    }
    return all;
}

Implementation chain(const Case& job, const Implementation& first, const Implementation& second) {
    // With room for the libraries' vectors to run past the end.
    struct alignas(4096) Page {
        std::array<std::byte, 4096> bytes;
    };
    const Image& between = first.job.destination;
    const auto memory = std::make_shared<std::vector<Page>>(frame_bytes(between) / sizeof(Page) + 2);
    const auto convert = [first = first.convert, second = second.convert, memory,
                          middle = wrap(between, memory->data())](const Frame& source, const Frame& destination) {
        first(source, middle);
        second(middle, destination);
    };
    const std::string versions = first.version + (first.version == second.version ? "" : " + " + second.version);
    return {first.program + " + " + second.program, versions, second.settings, job, convert};
}

// The other libraries convert v210 by decoding it first.
Implementations two_step_peers(const std::vector<Library>& libraries, const Case& job) {
    constexpr const char* kDecoded = "yuv422p10le";
    if (job.source.format != "v210" || job.destination.format == kDecoded) return {};
    Case decoding = job;
    Case converting = job;
    decoding.destination.format = converting.source.format = kDecoded;
    Implementations chains;
    for (const Implementation& first : one_step_peers(libraries, decoding)) {
        for (const Implementation& second : one_step_peers(libraries, converting)) {
            if (is_same_job(second.job, converting)) chains.push_back(chain(job, first, second));
        }
    }
    return chains;
}

Implementations resizing_peers(const std::vector<Library>& libraries, const Case& job) {
    Case unconverted = job;
    unconverted.destination = job.source;
    unconverted.destination.width = job.destination.width;
    unconverted.destination.height = job.destination.height;
    Implementations all;
    for (const Library& library : libraries) {
        if (library.resizers == nullptr) continue;
        const InstructionSet limit = instruction_set(job.options.cpu_target);
        const Implementations whole = library.resizers(job, limit);
        all.insert(all.end(), whole.begin(), whole.end());
        if (!whole.empty()) continue;
        for (const Implementation& resizer : library.resizers(unconverted, limit))
            all.push_back(then_convert(job, resizer));
    }
    return all;
}

}  // namespace

std::vector<Library> cpu_libraries() {
    std::vector<Library> all;
#ifdef PIXMILL_HAVE_LIBYUV
    all.push_back(libyuv_library());
#endif
#ifdef PIXMILL_HAVE_OPENCV
    all.push_back(opencv_library());
#endif
#ifdef PIXMILL_HAVE_SWSCALE
    all.push_back(swscale_library());
#endif
#ifdef PIXMILL_HAVE_ZIMG
    all.push_back(zimg_library());
#endif
#ifdef PIXMILL_HAVE_LIBAVCODEC
    all.push_back(libavcodec_library());
#endif
#ifdef PIXMILL_HAVE_LIBAVFILTER
    all.push_back(libavfilter_library());
#endif
#ifdef PIXMILL_HAVE_OPENCOLORIO
    all.push_back(opencolorio_library());
#endif
    return all;
}

std::vector<Case> listed_pairs(const std::vector<Library>& libraries) {
    std::map<std::string, Case> by_name;
    for (const Library& library : libraries) {
        if (library.pairs == nullptr) continue;
        for (const Case& job : library.pairs()) by_name.emplace(pair_name(job) + " " + tag_names(job), job);
    }
    std::vector<Case> cases;
    cases.reserve(by_name.size());
    for (const auto& [name, job] : by_name) cases.push_back(job);
    return cases;
}

Implementations cpu_peers(const std::vector<Library>& libraries, const Case& job) {
    if (job.is_fill()) return {};
    if (has_geometry(job)) return resizing_peers(libraries, job);
    Implementations all = one_step_peers(libraries, job);
    for (Implementation& peer : two_step_peers(libraries, job)) all.push_back(std::move(peer));
    return all;
}

Implementations cuda_peers([[maybe_unused]] const Case& job, [[maybe_unused]] const CudaPlatform& platform) {
#ifdef PIXMILL_HAVE_NPP
    return npp_implementations(job, platform);
#else
    return {};
#endif
}

}  // namespace pixmill::bench
