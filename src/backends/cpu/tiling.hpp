// Chooses the width of a program's tile and gives every buffer its place in scratch.
#pragma once

#include "backends/cpu/program.hpp"

namespace pixmill::cpu {

Program lay_out_tile(Program program);

}  // namespace pixmill::cpu
