// Chooses how wide a program's tiles are, cuts a row into them, and lays out scratch.
#pragma once

#include "backends/cpu/program.hpp"

namespace pixmill::cpu {

Program lay_out_tiles(Program program);

}  // namespace pixmill::cpu
