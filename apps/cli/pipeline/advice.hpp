// The notes that keep colour from being a silent guess.
#pragma once

#include "clips/clip_info.hpp"
#include "messages/notice.hpp"

namespace pixmill::apps {

// Names the defaults that changed the result and may be wrong, and the flags that make ffmpeg read the output rightly.
// `input` has only the tags that a flag or a header gave, and `output` the converter's destination.
Notices advice(const Converter& converter, const ClipInfo& input, const ClipInfo& output);

// The end of a sentence about assumed tags, if the assumed matrix is likely to be wrong; else empty.
std::string matrix_hint(const Converter& converter);

}  // namespace pixmill::apps
