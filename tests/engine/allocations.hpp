// Counts what the whole process takes with `new`.
#pragma once

#include <cstdint>

namespace pixmill::test {

int64_t allocations_so_far();

}  // namespace pixmill::test
