// Address space whose pages fault until they are opened.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace pixmill::test {

int64_t page_bytes();

// Null if the system refuses.
std::shared_ptr<std::byte> reserve_pages(int64_t bytes);

// Makes whole pages readable and writable.
void open_pages(std::byte* start, int64_t bytes);

}  // namespace pixmill::test
