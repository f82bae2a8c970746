// Reads a LUT from a .cube file.
#pragma once

#include <string>

#include "pixmill/types.hpp"

namespace pixmill::apps {

// Throws Failure, which names the file and, for a fault in its text, the line.
ColourLut read_cube_file(const std::string& path);

}  // namespace pixmill::apps
