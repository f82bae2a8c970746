// Plans' tables in device memory, shared by all converters.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "drivers/cuda/driver.hpp"

namespace pixmill::cuda {

// Uploads the words unless the current context, whose id is given, already has them. Dropping the result frees nothing
// and never waits, as work may still be reading them. Tables that nobody holds are freed by a later upload, once there
// are many; freeing waits for the context's work.
std::shared_ptr<const std::byte> upload_tables(ContextId context, std::vector<uint32_t> words);

}  // namespace pixmill::cuda
