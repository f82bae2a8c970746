// Values as people type them. Each parser throws UsageError with what it expected.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clips/sizes.hpp"
#include "pixmill/types.hpp"

namespace pixmill::apps {

int64_t parse_integer(std::string_view typed, int64_t least, int64_t most);

// 4096, or 0x1000 as a hex editor shows it.
int64_t parse_byte_count(std::string_view typed, int64_t least);

// 1920x1080, 1920X1080, 1920*1080, 1920:1080, 1080p, uhd
Size parse_size(std::string_view typed);

// The same, or Wx or xH, where the side that is left out is 0. FFmpeg's -1 and -2 also leave a side out.
Size parse_new_size(std::string_view typed);

// 1080i, 720x576i
bool is_interlaced_size(std::string_view typed);

// X,Y,720p as X,Y,1280x720. Any other text stays as it is.
std::string with_plain_size(const std::string& rectangle);

// 25, 30000/1001, 30000:1001, 12.5; 23.976, 29.97 and their kind mean the NTSC ratios.
Ratio parse_rate(std::string_view typed);

// One to four byte counts.
std::vector<int64_t> parse_strides(std::string_view typed);

// One to four counts of rows.
std::vector<int64_t> parse_rows(std::string_view typed);

// A name, #RGB[A], #RRGGBB[AA] (the # may be 0x or left out), or R,G,B[,A] with 1 for white.
Colour parse_colour(std::string_view typed);
std::vector<std::string> colour_names();

// The index of a choice, in any letter case and under its usual other spellings (tff).
size_t parse_choice(std::string_view typed, const std::vector<std::string>& choices);

// The one choice that `typed` can only be a typing error for, if there is one.
std::optional<std::string> intended_word(std::string_view typed, std::vector<std::string> choices);

}  // namespace pixmill::apps
