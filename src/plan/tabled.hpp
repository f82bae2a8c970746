// Plans a conversion that resizes, turns or places the picture.
#pragma once

#include "plan/plan.hpp"

namespace pixmill {

// False if views of the two frames give the geometry, so that a periodic stage can do the rest.
bool needs_tables(const Plan& plan, const Options& options);

// Adds the resampling, less its border, and the stage that follows it and writes `made`. The plan has its sides, its
// geometry and any rules for boxes.
void add_tabled_steps(Plan& plan, const Side& made, const Options& options);

}  // namespace pixmill
