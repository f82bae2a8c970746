// Guesses at what a raw file holds, from its length.
#pragma once

#include "clips/clip_info.hpp"

namespace pixmill::apps {

// Lines of flags that would make `length` bytes a whole number of frames, each line led by a line feed; or nothing.
// They stay close to `stated`, whose format or size may be missing.
std::string layout_hints(int64_t length, const Image& stated);

}  // namespace pixmill::apps
