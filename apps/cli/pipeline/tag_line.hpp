// The line that keeps colour from being a silent guess.
#pragma once

#include "clips/clip_info.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps {

// Names each tag that was assumed, and the flags that make ffmpeg read `output` rightly. May be empty.
// `input` has only the tags that a flag or a header gave.
std::string tag_line(const Converter& converter, const Image& input, const ClipInfo& output);

}  // namespace pixmill::apps
