#include "peers.hpp"

#include "pixmill/pixmill.hpp"

namespace pixmill::bench {
namespace {

Entries one_step_peers([[maybe_unused]] const Case& job) {
    const std::vector<Entries> offers{
#ifdef PIXMILL_HAVE_SWSCALE
        swscale_entries(job),
#endif
#ifdef PIXMILL_HAVE_LIBAVCODEC
        libavcodec_entries(job),
#endif
#ifdef PIXMILL_HAVE_ZIMG
        zimg_entries(job),
#endif
#ifdef PIXMILL_HAVE_LIBYUV
        libyuv_entries(job),
#endif
    };
    Entries all;
    for (const Entries& offer : offers) all.insert(all.end(), offer.begin(), offer.end());
    return all;
}

Entry chain(const Case& job, const Entry& first, const Entry& second) {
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

// Others reach v210's further formats by decoding it first.
Entries two_step_peers(const Case& job) {
    constexpr const char* kDecoded = "yuv422p10le";
    if (job.source.format != "v210" || job.destination.format == kDecoded) return {};
    Entries chains;
    for (const Entry& first : one_step_peers(pair_case(job, "v210", kDecoded))) {
        for (const Entry& second : one_step_peers(pair_case(job, kDecoded, job.destination.format))) {
            if (is_pair(second.job, kDecoded, job.destination.format)) chains.push_back(chain(job, first, second));
        }
    }
    return chains;
}

}  // namespace

Entries cpu_peers(const Case& job) {
    if (job.is_fill()) return {};
    Entries all = one_step_peers(job);
    for (Entry& entry : two_step_peers(job)) all.push_back(std::move(entry));
    return all;
}

Entries cuda_peers([[maybe_unused]] const Case& job, [[maybe_unused]] const CudaRig& rig) {
#ifdef PIXMILL_HAVE_NPP
    return npp_entries(job, rig);
#else
    return {};
#endif
}

}  // namespace pixmill::bench
