// A batch of boxes, as the API hands it to a back end.
#pragma once

#include "frame/view.hpp"
#include "pixmill/geometry.h"

namespace pixmill {

struct BoxSource {
    FrameView view;
    int width = 0;
    int height = 0;
};

// Checked whole. Sources are made as they are asked for, so that no list has to be allocated.
class BoxJob {
public:
    [[nodiscard]] virtual BoxSource source(size_t index) const = 0;

    [[nodiscard]] FrameView destination(size_t box) const {
        FrameView view = first_destination;
        for (PlaneView& plane : view) {
            if (plane.data != nullptr) plane.data += static_cast<int64_t>(box) * destination_step;
        }
        return view;
    }

    size_t source_count = 0;
    const pixmill_box* boxes = nullptr;
    size_t box_count = 0;
    FrameView first_destination{};
    int64_t destination_step = 0;
    Memory frame_memory = Memory::host;
    Memory box_memory = Memory::host;

protected:
    ~BoxJob() = default;
};

}  // namespace pixmill
