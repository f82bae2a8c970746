// The CPU back end, as the engine sees it.
#pragma once

#include "backends/backend.hpp"

namespace pixmill::cpu {

const backends::Provider& provider();

}  // namespace pixmill::cpu
