// The loader wants every symbol. Those that no other file defines answer CUDA_ERROR_NOT_SUPPORTED.
#include "drivers/cuda/driver.hpp"

namespace pixmill::cuda {

// NOLINTBEGIN(bugprone-macro-parentheses): a name and a parameter list
#define PIXMILL_STAND_IN_FALLBACK(member, symbol, parameters) \
    extern "C" [[gnu::weak, gnu::visibility("default")]] Result symbol parameters { return 801; }
// NOLINTEND(bugprone-macro-parentheses)
PIXMILL_CUDA_CALLS(PIXMILL_STAND_IN_FALLBACK)

}  // namespace pixmill::cuda
