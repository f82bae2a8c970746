#include "support/pages.hpp"

#include <new>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace pixmill::test {

#ifdef _WIN32

int64_t page_bytes() {
    SYSTEM_INFO system{};
    GetSystemInfo(&system);
    return system.dwPageSize;
}

Pages reserve_pages(int64_t bytes) {
    void* pages = VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS);
    if (pages == nullptr) return nullptr;
    return {static_cast<std::byte*>(pages), [](std::byte* start) { VirtualFree(start, 0, MEM_RELEASE); }};
}

void open_pages(std::byte* start, int64_t bytes) {
    if (VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE) == nullptr) throw std::bad_alloc();
}

#else

int64_t page_bytes() { return sysconf(_SC_PAGESIZE); }

Pages reserve_pages(int64_t bytes) {
    void* pages = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return nullptr;
    return {static_cast<std::byte*>(pages), [bytes](std::byte* start) { munmap(start, bytes); }};
}

void open_pages(std::byte* start, int64_t bytes) {
    if (mprotect(start, bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
}

#endif

}  // namespace pixmill::test
