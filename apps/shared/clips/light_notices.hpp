// Notes on light and alpha that may not come out as the user expects.
#pragma once

#include "clips/clip_info.hpp"
#include "messages/notice.hpp"

namespace pixmill::apps {

// Flags that do nothing, and HDR that seems meant to become SDR. The arguments are as for geometry_notices.
Notices light_notices(const ClipInfo& input, const Image& asked, const ClipInfo& output, const Options& options,
                      const Converter& converter);

// Tags that a completed output cannot hold, and a PNG that will not look ordinary.
Notices tag_notices(const ClipInfo& output);

}  // namespace pixmill::apps
