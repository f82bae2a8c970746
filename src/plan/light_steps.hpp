// Lowers what is done to light and alpha to pixel steps.
#pragma once

#include "plan/light.hpp"
#include "plan/pixel_steps.hpp"

namespace pixmill {

// Empty where there is nothing to do. No R, G or B that comes in has a magnitude beyond `largest`, which then becomes
// that of the results.
std::vector<PixelStep> make_pixel_steps(const Light& light, const Format& source, const Format& destination,
                                        const Options& options, double& largest);

}  // namespace pixmill
