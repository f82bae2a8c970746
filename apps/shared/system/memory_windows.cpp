#include <windows.h>

#include <new>

#include "system/memory.hpp"

namespace pixmill::apps::system {

Pages::Pages(size_t bytes)
    : reserved_(VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE)),
      data_(static_cast<std::byte*>(reserved_)),
      bytes_(bytes) {
    if (reserved_ == nullptr) throw std::bad_alloc();
}

Pages::~Pages() { VirtualFree(reserved_, 0, MEM_RELEASE); }

// A pipe always copies here.
bool Pages::renews_cheaply() const { return false; }

void Pages::renew() {
    VirtualFree(data_, bytes_, MEM_DECOMMIT);
    if (VirtualAlloc(data_, bytes_, MEM_COMMIT, PAGE_READWRITE) == nullptr) throw std::bad_alloc();
}

// Files are never mapped here, since a view whose disk or network fails would end the process.
Mapping::Mapping(const File& file, int64_t offset, size_t bytes)
    : file_(file), end_(offset + static_cast<int64_t>(bytes)) {}

Mapping::~Mapping() = default;

bool Mapping::intact() const { return file_.status().size >= end_; }

}  // namespace pixmill::apps::system
