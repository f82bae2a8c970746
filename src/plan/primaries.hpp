// Matrices between sets of primaries.
#pragma once

#include "plan/colour.hpp"

namespace pixmill {

// For linear light. White maps to white by Bradford's adaptation, except to and from xyz.
Mix primaries_mix(ColourPrimaries source, ColourPrimaries destination);

}  // namespace pixmill
