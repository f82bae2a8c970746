#include "bench/cases.hpp"

#include <algorithm>
#include <random>

#include "pixmill/pixmill.hpp"

namespace pixmill::bench {
namespace {

struct Pair {
    std::string_view from;
    std::string_view to;
    int width = kUsualWidth;
    int height = kUsualHeight;
};

constexpr auto kHeadline = std::to_array<Pair>({
    {"vuya_4444_32f", "ayuv64le", 2048, 1152},
    {"vuya_4444_32f", "yuv420p10le", 2048, 1152},
    {"uyvy422", "yuyv422"},
    {"uyvy422", "nv12"},
    {"r12l", "rgb12msble", 4096, 2160},
    {"rgb12msble", "r12l", 4096, 2160},
    {"v210", "yuv422p10le"},
    {"yuv422p10le", "v210"},
    {"v210", "p010le"},
    {"yuv420p10le", "p010le"},
    {"nv12", "bgra"},
    {"nv12", "rgb24"},
    {"bgra", "nv12"},
    {"p010le", "rgb48le"},
    {"rgb48le", "yuv444p12le"},
    {"gbrpf32le", "yuv420p10le"},
    {"nv12", "rgbpf16le"},
    {kFill, "p010le"},
});

Case make_case(Case model, const Pair& pair) {
    model.source.format = pair.from;
    model.destination.format = pair.to;
    if (model.source.width == 0) {
        model.source.width = pair.width;
        model.source.height = pair.height;
    }
    if (model.unaligned && model.source.width % 2 == 0) --model.source.width;
    model.destination.width = model.source.width;
    model.destination.height = model.source.height;
    return model;
}

std::vector<std::string> shuffled_formats(uint32_t seed) {
    auto formats = format_names();
    std::sort(formats.begin(), formats.end());
    // std::shuffle differs between standard libraries.
    std::mt19937 random(seed);
    for (size_t left = formats.size(); left > 1; --left) std::swap(formats[left - 1], formats[random() % left]);
    return formats;
}

}  // namespace

Case pair_case(Case model, std::string_view from, std::string_view to) {
    return make_case(std::move(model), {from, to});
}

std::vector<Case> headline_cases(const Case& model) {
    std::vector<Case> cases;
    cases.reserve(kHeadline.size());
    for (const Pair& pair : kHeadline) cases.push_back(make_case(model, pair));
    return cases;
}

std::vector<Case> sweep_cases(const Case& model, int pairs, uint32_t seed) {
    const auto formats = shuffled_formats(seed);
    const size_t count = formats.size();
    if (pairs < 1 || static_cast<size_t>(pairs) > count * (count - 1)) {
        throw Error(Status::invalid_argument, "a sweep has 1 to " + std::to_string(count * (count - 1)) + " pairs");
    }
    std::vector<Case> cases;
    cases.reserve(pairs);
    for (size_t index = 0; index < static_cast<size_t>(pairs); ++index) {
        const size_t lap = index / count;
        cases.push_back(make_case(model, {formats[index % count], formats[(index + lap + 1) % count]}));
    }
    return cases;
}

std::vector<Case> slice(const std::vector<Case>& cases, int part, int parts) {
    if (part < 1 || part > parts || static_cast<size_t>(parts) > cases.size()) {
        throw Error(Status::invalid_argument, "there is no slice " + std::to_string(part) + "/" +
                                                  std::to_string(parts) + " of " + std::to_string(cases.size()) +
                                                  " cases; slices count from 1");
    }
    std::vector<Case> share;
    for (size_t index = part - 1; index < cases.size(); index += parts) share.push_back(cases[index]);
    return share;
}

}  // namespace pixmill::bench
