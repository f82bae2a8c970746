// Matrices between sets of primaries.
#pragma once

#include "plan/colour.hpp"

namespace pixmill {

// For linear light. White maps to white by Bradford's adaptation, except to and from xyz.
Mix primaries_mix(ColourPrimaries source, ColourPrimaries destination);

// For a side that neither names a matrix nor inherits one.
Matrix usual_matrix(ColourPrimaries primaries);

}  // namespace pixmill
