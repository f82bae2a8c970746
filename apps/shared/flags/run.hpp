// Picks a command, runs it and turns its failure into a message and a status.
#pragma once

#include "flags/command.hpp"

namespace pixmill::apps {

// `arguments` follow the program's name.
int run_program(Commands (*make_commands)(), const std::vector<std::string>& arguments);

// What to tell the user about an exception.
std::string message_of(const std::exception& error);

}  // namespace pixmill::apps
