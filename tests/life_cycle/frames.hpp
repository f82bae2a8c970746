// What the programs of this folder share.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "pixmill/pixmill.hpp"

namespace pixmill::test {

// The status of a program whose back end this machine lacks.
constexpr int kSkipped = 77;

// Ends the process at once, from any thread and also during exit.
inline void require(bool condition, const std::string& otherwise) {
    if (condition) return;
    std::fprintf(stderr, "%s\n", otherwise.c_str());
    _exit(1);
}

inline Backend backend_named(std::string_view text) {
    const auto all = names(Backend{});
    return static_cast<Backend>(std::ranges::find(all, text) - all.begin());
}

inline Converter byte_reverser(int width, int height, const Options& options) {
    return {{"rgba", width, height}, {"abgr"}, options};
}

// A source of one colour, and a destination for a byte_reverser.
class Frames {
public:
    Frames(const Converter& converter, uint32_t colour)
        : image_(converter.source()), source_(frame_bytes(image_) / 4, colour), destination_(source_.size()) {}

    [[nodiscard]] Frame source() const { return wrap(image_, source_.data()); }
    [[nodiscard]] Frame destination() { return wrap(image_, destination_.data()); }

    [[nodiscard]] bool is_converted() const {
        return destination_ == std::vector<uint32_t>(source_.size(), __builtin_bswap32(source_[0]));
    }

private:
    Image image_;
    std::vector<uint32_t> source_;
    std::vector<uint32_t> destination_;
};

}  // namespace pixmill::test
