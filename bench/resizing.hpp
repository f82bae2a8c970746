// The cases that resize or turn, and what the peers' code for them shares.
#pragma once

#include "implementation.hpp"

namespace pixmill::bench {

// Usual jobs, and a range of ratios for each kind of filter.
std::vector<Case> resizing_jobs();

bool has_geometry(const Case& job);

// Whether its filter widens as the picture shrinks. Area and nearest do the same either way.
bool antialiases(const Case& job);

// "from 3840x2160, bicubic"
std::string geometry_name(const Case& job);

// For libraries that take one plane at a time.
struct PlaneShape {
    int width;
    int height;
    int channels;
};

// Empty unless each plane has pixels of bytes.
std::vector<PlaneShape> plane_shapes(const Image& image);

// A peer that resizes in the source's format, followed by pixmill's conversion.
Implementation then_convert(const Case& job, const Implementation& resizer);

}  // namespace pixmill::bench
