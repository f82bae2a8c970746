// Turns frames of one format into what the viewer shows of them. The library does the decoding.
#pragma once

#include "clips/samples.hpp"

namespace pixmill::view {

class Decoder {
public:
    // Throws where the library refuses the tags.
    Decoder(const apps::ClipInfo& clip, bool interlaced);

    // With the defaults filled in, and no tags that do not apply.
    [[nodiscard]] Image image() const { return to_rgba_.source(); }
    [[nodiscard]] const std::vector<apps::Component>& components() const { return samples_.components(); }

    // The bytes must last until the next one is set.
    void set_frame(const std::byte* frame);

    // Writes rgba: the picture, or one component's codes as grey, from zero to the largest.
    void decode(std::optional<size_t> component, std::span<std::byte> rgba);

    // "Y 81  Cb 90  Cr 240"
    std::string values_at(int x, int y);

private:
    const std::vector<float>& row_of(size_t component, int y);
    [[nodiscard]] int column_of(size_t component, int x) const;

    apps::ClipInfo clip_;
    FormatInfo info_;
    bool interlaced_;
    Converter to_rgba_;
    apps::Samples samples_;
    const std::byte* frame_ = nullptr;
    bool unpacked_ = false;
    std::vector<float> row_;
};

}  // namespace pixmill::view
