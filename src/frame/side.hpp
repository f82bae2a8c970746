// The format, size and tags of a frame.
#pragma once

#include "format/format.hpp"

namespace pixmill {

// One end of a conversion, with every default resolved. A tag that does not apply is unspecified.
struct Side {
    const Format* format = nullptr;
    int width = 0;
    int height = 0;
    Matrix matrix = Matrix::unspecified;
    Range range = Range::unspecified;
    Siting siting = Siting::unspecified;
    int assumed = 0;  // PIXMILL_TAG_ bits.
    PixelAspect aspect{1, 1};

    // These have their defaults only where light is converted.
    LightTags light{};
    float peak = 0;
    bool transfer_is_named = false;  // By the format's name.
};

}  // namespace pixmill
