// The line that keeps colour from being a silent guess.
#pragma once

#include "io/footage.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::cli {

// Names each tag that was assumed, and the flags that make ffmpeg read `output` rightly. May be empty.
// `input` has only the tags that a flag or a header gave.
std::string tag_line(const Converter& converter, const Image& input, const Footage& output);

}  // namespace pixmill::cli
