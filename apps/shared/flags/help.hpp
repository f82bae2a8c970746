// The help that --help prints. No text here ends with a new line.
#pragma once

#include <string_view>

#include "flags/command.hpp"

namespace pixmill::apps {

// "pixmill convert IN OUT [FLAGS]"
std::string usage(const Command& command);

// "--size WxH"
std::string heading(const Flag& flag);

std::string program_help(const Commands& commands);
std::string command_help(const Command& command);

// Breaks each paragraph into lines. The first line's indent is left to the caller.
std::string wrapped(std::string_view paragraphs, size_t indent);

}  // namespace pixmill::apps
