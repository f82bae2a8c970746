// The CUDA back end, as the engine sees it.
#pragma once

#include "backends/backend.hpp"

namespace pixmill::cuda {

const backends::Provider& provider();

}  // namespace pixmill::cuda
