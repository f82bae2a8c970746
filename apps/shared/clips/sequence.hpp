// Numbered file names, such as frame%04d.png.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clips/clip_info.hpp"

namespace pixmill::apps {

class Sequence {
public:
    static constexpr int64_t kFirstWritten = 1;  // As FFmpeg numbers them.
    static constexpr int64_t kLargestStart = 999'999'999'999'999'999;

    // Nothing unless the file's name, not a folder's, holds exactly one %d or %0Nd. There, %% is a percent sign.
    static std::optional<Sequence> parse(std::string_view pattern);

    // The same for the name of a file in this container. Y4M is never numbered. Raw files have names of every sort, so
    // there a letter after the d makes it part of a word, as in 50%done.yuv and my%20dump.raw.
    static std::optional<Sequence> parse(std::string_view pattern, Container container);

    [[nodiscard]] std::string path(int64_t number) const;

    // The number that gives this name to a file in the folder, if any does.
    [[nodiscard]] std::optional<int64_t> number_of(std::string_view name) const;

    // The numbers of the files that exist, in order.
    [[nodiscard]] std::vector<int64_t> existing() const;

private:
    std::string folder_;
    std::string before_;
    std::string after_;
    int digits_ = 1;
};

// In lower case and without the dot; empty if there is none.
std::string extension_of(std::string_view path);

}  // namespace pixmill::apps
