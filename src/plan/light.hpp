// Decides what a conversion does to light and alpha, from the tags of its sides.
#pragma once

#include "frame/side.hpp"
#include "plan/transfers.hpp"

namespace pixmill {

struct Light {
    Encoding source;
    Encoding target;  // The destination's or, with a LUT, what that expects.
    Encoding destination;
    bool converts = false;  // From `source` to `target`.
    ToneMapping tone_map = ToneMapping::bt2390;
    AlphaMode source_alpha = AlphaMode::straight;
    AlphaMode destination_alpha = AlphaMode::straight;
};

// The sides have their formats, and the light's tags that the caller or a format's name gave. They get those that are
// inherited and, where light is converted, the defaults too. Throws Error where the request is refused.
Light resolve_light(Side& source, Side& destination, const Options& options);

// A border or background, as the destination's R'G'B'.
Colour destination_colour(const Light& light, Colour colour);

}  // namespace pixmill
