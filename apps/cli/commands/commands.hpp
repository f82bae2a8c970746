// One function per command; main.cpp lists them.
#pragma once

#include "args/command.hpp"

namespace pixmill::cli {

Command bench_command();
Command devices_command();

}  // namespace pixmill::cli
