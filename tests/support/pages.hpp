// Address space whose pages fault until they are opened.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace pixmill::test {

using Pages = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

int64_t page_bytes();

// Null if the system refuses.
Pages reserve_pages(int64_t bytes);

// Makes whole pages readable and writable.
void open_pages(std::byte* start, int64_t bytes);

}  // namespace pixmill::test
