// Picks a command, runs it and turns its failure into a message and a status.
#pragma once

#include "flags/command.hpp"

namespace pixmill::apps {

// `arguments` follow the program's name.
int run_program(Commands (*make_commands)(), const std::vector<std::string>& arguments);

}  // namespace pixmill::apps
