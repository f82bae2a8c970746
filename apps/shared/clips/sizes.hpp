// Frame sizes and ratios.
#pragma once

#include <string_view>
#include <vector>

namespace pixmill::apps {

struct Size {
    int width = 0;
    int height = 0;
    bool operator==(const Size&) const = default;
};

struct Ratio {
    int numerator = 0;
    int denominator = 0;
};

struct NamedSize {
    std::string_view name;
    Size size;
};

const std::vector<NamedSize>& named_sizes();

}  // namespace pixmill::apps
