// The reference back end, as the engine sees it.
#pragma once

#include "backends/backend.hpp"

namespace pixmill::reference {

const backends::Provider& provider();

}  // namespace pixmill::reference
