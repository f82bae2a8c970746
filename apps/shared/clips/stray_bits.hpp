// Bits that a format does not use. The library ignores them, but where they are set the format is usually wrong.
#pragma once

#include "clips/clip_info.hpp"

namespace pixmill::apps {

// Checks formats that keep each sample in a 16-bit word with room to spare, and passes all others.
class StrayBits {
public:
    explicit StrayBits(const ClipInfo& clip);

    // A warning that names the likely format, or empty if the frame looks right.
    [[nodiscard]] std::string check(const std::byte* frame) const;

    // For comparing frames that fail the check: a copy of the frame whose samples are what the library leaves out of
    // each word. A word's value is its sample plus lost_weight() times that.
    [[nodiscard]] std::vector<std::byte> lost_parts(const std::byte* frame) const;
    [[nodiscard]] float lost_weight() const;

private:
    enum class Alignment { none, low, low_big_endian, high, premiere };

    [[nodiscard]] uint16_t lost_part(uint16_t word) const;
    [[nodiscard]] uint16_t bits_seen(const std::byte* frame) const;

    Image image_;
    Layout planes_;
    int depth_;
    uint16_t used_;
    Alignment alignment_ = Alignment::none;
};

}  // namespace pixmill::apps
