// Numbered file names, such as frame%04d.png.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pixmill::apps {

class Sequence {
public:
    static constexpr int64_t kFirstWritten = 1;  // As FFmpeg numbers them.

    // Nothing unless the file's name, not a folder's, holds exactly one %d or %0Nd. There, %% is a percent sign.
    static std::optional<Sequence> parse(std::string_view pattern);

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
