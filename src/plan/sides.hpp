// Checks the images that a caller describes and resolves their defaults.
#pragma once

#include <string_view>

#include "plan/light.hpp"
#include "plan/plan.hpp"

namespace pixmill {

// `role` names the image in the message: "source", "destination" or "image".
void check_size(int width, int height, std::string_view role);

struct Sides {
    Side source;
    Side destination;
    Light light;
};

// Each tag that neither the caller nor the name gave is marked as assumed, whether or not it matters.
// The destination's size and aspect stay as given, for the geometry to complete.
Sides resolve_sides(const Image& source, const Image& destination, const Options& options);

Side resolve_fill_side(const Image& destination);

}  // namespace pixmill
