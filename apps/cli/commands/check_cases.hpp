// The seeded conversions of pixmill check.
#pragma once

#include "clips/clip_info.hpp"

namespace pixmill::apps {

struct CheckCase {
    Image from;
    Image to;
    Strides from_strides{};
    Strides to_strides{};
    Options options;
    std::vector<std::byte> source;

    // The flags that make pixmill convert do the same.
    [[nodiscard]] std::string flags() const;
};

// Each run of as many cases as there are formats has every format once as a source and once as a destination.
CheckCase make_check_case(int64_t seed, size_t index);

}  // namespace pixmill::apps
