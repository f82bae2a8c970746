// One function per command; main.cpp lists them.
#pragma once

#include "flags/command.hpp"

namespace pixmill::apps {

Command convert_command();
Command generate_command();
Command compare_command();
Command probe_command();
Command formats_command();
Command devices_command();
Command explain_command();
Command check_command();
Command bench_command();

// These two describe all the commands, themselves included.
Command manual_command(Commands (*all_commands)());
Command completion_command(Commands (*all_commands)());

}  // namespace pixmill::apps
