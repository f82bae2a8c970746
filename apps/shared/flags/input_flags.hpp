// The flags that describe an input, for the commands that read one.
#pragma once

#include "clips/sequence.hpp"
#include "clips/source.hpp"
#include "flags/conversion_flags.hpp"
#include "flags/values.hpp"

namespace pixmill::apps {

inline Flag start_number_flag(std::string name, std::string help, std::optional<int64_t>& number) {
    return {std::move(name), "N", std::move(help),
            [&number](const std::string& typed) { number = parse_integer(typed, 0, Sequence::kLargestStart); }};
}

inline Flags source_flags(InputSettings& input) {
    return Flags{format_flag("--from", "A raw input's pixel format.", input.image.format),
                 size_flag("A raw input's size: 1920x1080, or a name such as 720p, 1080p, uhd, 4k (4096x2160) or 8k "
                           "(8192x4320). 1080i also means --interlaced.",
                           input.image, &input.interlaced)} +
           padding_flags("in", input.padding) +
           Flags{
               {"--offset", "BYTES", "Skip this many bytes before a raw input's first frame, in each file.",
                [&input](const std::string& typed) { input.offset = parse_byte_count(typed, 0); }},
               {"--frame-bytes", "BYTES",
                "Bytes from the start of one raw frame to the next, where headers or padding lie between them.",
                [&input](const std::string& typed) { input.frame_bytes = parse_byte_count(typed, 1); }},
               start_number_flag("--start-number",
                                 "The number of the first numbered file. Default: the lowest for input, 1 for output.",
                                 input.start_number),
               switch_flag("--raw", "Read raw frames even if they start like some kind of file.", input.raw),
               count_flag("--start", "Skip this many frames.", 0, input.start),
           };
}

inline Flags input_flags(InputSettings& input, int64_t& frames) {
    return source_flags(input) + Flags{count_flag("--frames", "Stop after this many frames.", 1, frames)};
}

}  // namespace pixmill::apps
