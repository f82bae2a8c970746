// Turns the program's arguments into a command with its flags set.
#pragma once

#include <span>

#include "flags/command.hpp"

namespace pixmill::apps {

// `arguments` follow the program's name. Returns null if they asked for help or the version, which is then printed.
const Command* parse_arguments(const Commands& commands, std::span<const std::string> arguments);

}  // namespace pixmill::apps
