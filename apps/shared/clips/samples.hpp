// A frame's samples as numbers, component by component, whatever its layout.
#pragma once

#include "clips/clip_info.hpp"
#include "clips/frame_memory.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps {

struct Component {
    std::string name;
    Size size;
    int depth = 0;
    double peak = 0;  // The largest code, or 1 for floats.
    bool operator==(const Component&) const = default;
};

// The library unpacks each frame into the planar format with the same samples.
class Samples {
public:
    explicit Samples(const ClipInfo& clip);

    [[nodiscard]] const std::vector<Component>& components() const { return components_; }

    void load(const std::byte* frame);

    // Rows count from the top of the upright picture. The values are codes, or a float format's own numbers.
    void read_row(size_t component, int y, std::vector<float>& values) const;

private:
    ClipInfo clip_;
    FormatInfo info_;
    std::vector<Component> components_;
    Converter unpack_;
    Layout planes_;
    FrameBuffer buffer_;
    const std::byte* unpacked_ = nullptr;
};

}  // namespace pixmill::apps
