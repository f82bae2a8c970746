// Guesses at what a raw file holds, from its length.
#pragma once

#include "clips/clip_info.hpp"

namespace pixmill::apps {

// Lines of settings that would make `length` bytes a whole number of frames, each led by a line feed; or nothing.
// They stay close to `stated`, whose format or size may be missing.
std::string layout_hints(int64_t length, const Image& stated, bool interlaced);

// How GStreamer lays out such frames in its buffers, and so in filesink's files. Empty where it adds no padding.
Padding gstreamer_padding(const Image& image, bool interlaced);

// "--in-stride 8,4,4 --in-rows 6,3,3", where `side` is "in" or "out".
std::string padding_settings(std::string_view side, const Padding& padding);

// A warning for a raw clip that has no padding, but a format name and a size that suggest GStreamer's; or empty.
// `length` is the file's, if that is known.
std::string gstreamer_warning(std::string_view side, const ClipInfo& clip, std::optional<int64_t> length);

}  // namespace pixmill::apps
