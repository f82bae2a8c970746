// Memory of each storage, aligned to 256 bytes and freed by its last owner.
#pragma once

#include <cstddef>
#include <memory>

#include "pixmill/pixmill.hpp"

namespace pixmill::stream {

std::shared_ptr<std::byte> allocate_pageable(size_t bytes);

std::shared_ptr<std::byte> allocate(Storage storage, int device, size_t bytes);

}  // namespace pixmill::stream
