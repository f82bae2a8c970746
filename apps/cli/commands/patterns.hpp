// The pictures of pixmill generate.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "flags/values.hpp"

namespace pixmill::apps {

// A pixel of this format. Patterns are drawn unrounded, so the output's codes are rounded once, by the library.
constexpr const char* kPatternFormat = "rgbf32le";
struct Pixel {
    float red;
    float green;
    float blue;
};

struct Scene {
    Size size;
    int64_t frame = 0;
    int64_t seed = 0;
};

// May be called for several rows at once.
using RowPainter = std::function<void(int y, std::span<Pixel> row)>;

struct Pattern {
    std::string_view name;
    bool moves;
    RowPainter (*painter)(const Scene& scene);
};

std::span<const Pattern> patterns();

}  // namespace pixmill::apps
