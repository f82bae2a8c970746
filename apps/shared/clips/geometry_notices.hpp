// Notes on resizing and placing that may not do what the user expects.
#pragma once

#include "clips/clip_info.hpp"
#include "messages/notice.hpp"

namespace pixmill::apps {

// `asked` is the destination that the converter was given, and `output` is from complete_output.
Notices geometry_notices(const ClipInfo& input, const Image& asked, const ClipInfo& output, const Options& options,
                         const Converter& converter);

}  // namespace pixmill::apps
