// The flags that describe an input, for the commands that read one.
#pragma once

#include "clips/source.hpp"
#include "flags/conversion_flags.hpp"

namespace pixmill::apps {

inline Flags source_flags(InputSettings& input) {
    return Flags{format_flag("--from", "A raw input's pixel format.", input.image.format),
                 size_flag("A raw input's size: 1920x1080, or a name such as 720p, 1080p, uhd, 4k (4096x2160) or 8k "
                           "(8192x4320). 1080i also means --interlaced.",
                           input.image, &input.interlaced)} +
           padding_flags("in", input.padding) +
           Flags{
               switch_flag("--raw", "Read raw frames even if they start like some kind of file.", input.raw),
               count_flag("--start", "Skip this many frames.", 0, input.start),
           };
}

inline Flags input_flags(InputSettings& input, int64_t& frames) {
    return source_flags(input) + Flags{count_flag("--frames", "Stop after this many frames.", 1, frames)};
}

}  // namespace pixmill::apps
