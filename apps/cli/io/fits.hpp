// Guesses at what a raw file holds, from its length.
#pragma once

#include "io/footage.hpp"

namespace pixmill::cli {

// Lines of flags that would make `length` bytes a whole number of frames, each line led by a line feed; or nothing.
// They stay close to `stated`, whose format or size may be missing.
std::string what_would_fit(int64_t length, const Image& stated);

}  // namespace pixmill::cli
