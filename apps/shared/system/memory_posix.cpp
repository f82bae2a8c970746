#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <new>
#include <string_view>

#include "system/memory.hpp"

namespace pixmill::apps::system {

// A mapping's entry in the table that the SIGBUS handler searches.
struct Mapping::Registration {
    std::atomic<bool> taken;
    std::atomic<std::byte*> start;
    std::atomic<size_t> bytes;
    std::atomic<bool> faulted;
};

namespace {

constexpr size_t kHugePage = size_t{2} << 20;

std::array<Mapping::Registration, 32> registrations;

size_t round_up(size_t value, size_t step) { return (value + step - 1) / step * step; }

void* map_zeros(void* address, size_t bytes, int protection) {
    return mmap(address, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | (address != nullptr ? MAP_FIXED : 0), -1, 0);
}

void replace_lost_pages(int number, siginfo_t* info, void*) {
    const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
    for (Mapping::Registration& registration : registrations) {
        std::byte* start = registration.start;
        if (start == nullptr || address - reinterpret_cast<uintptr_t>(start) >= registration.bytes) continue;
        registration.faulted = true;
        if (map_zeros(start, registration.bytes, PROT_READ) != MAP_FAILED) return;
    }
    std::signal(number, SIG_DFL);
    std::raise(number);
}

Mapping::Registration* take_registration() {
    static const bool handled = [] {
        struct sigaction action {};
        action.sa_sigaction = replace_lost_pages;
        action.sa_flags = SA_SIGINFO;
        return sigaction(SIGBUS, &action, nullptr) == 0;
    }();
    for (Mapping::Registration& registration : registrations) {
        if (handled && !registration.taken.exchange(true)) return &registration;
    }
    return nullptr;
}

bool has_huge_pages() {
    const int descriptor = open("/sys/kernel/mm/transparent_hugepage/enabled", O_RDONLY);
    if (descriptor < 0) return false;
    std::array<char, 64> setting{};
    const bool known = read(descriptor, setting.data(), setting.size() - 1) > 0;
    close(descriptor);
    return known && std::string_view(setting.data()).find("[never]") == std::string_view::npos;
}

}  // namespace

Pages::Pages(size_t bytes) : bytes_(bytes < kHugePage / 2 ? bytes : round_up(bytes, kHugePage)) {
    const size_t alignment = bytes_ < kHugePage ? 1 : kHugePage;
    reserved_bytes_ = bytes_ + alignment - 1;
    reserved_ = map_zeros(nullptr, reserved_bytes_, PROT_READ | PROT_WRITE);
    if (reserved_ == MAP_FAILED) throw std::bad_alloc();
    const auto address = reinterpret_cast<uintptr_t>(reserved_);
    data_ = static_cast<std::byte*>(reserved_) + (round_up(address, alignment) - address);
#ifdef MADV_HUGEPAGE
    if (alignment == kHugePage) madvise(data_, bytes_, MADV_HUGEPAGE);
#endif
}

Pages::~Pages() { munmap(reserved_, reserved_bytes_); }

bool Pages::renews_cheaply() const {
    static const bool huge = has_huge_pages();
    return huge && bytes_ >= kHugePage;
}

void Pages::renew() {
    if (map_zeros(data_, bytes_, PROT_READ | PROT_WRITE) == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    madvise(data_, bytes_, MADV_HUGEPAGE);
#endif
}

Mapping::Mapping(const File& file, int64_t offset, size_t bytes)
    : file_(file), end_(offset + static_cast<int64_t>(bytes)), registration_(take_registration()) {
    if (registration_ == nullptr) return;
    const int64_t lead = offset % sysconf(_SC_PAGESIZE);
    int flags = MAP_SHARED;
#ifdef MAP_POPULATE
    flags |= MAP_POPULATE;  // The reading thread waits for the disk, so that the converting ones need not.
#endif
    void* start = mmap(nullptr, lead + bytes, PROT_READ, flags, file.descriptor_, offset - lead);
    if (start == MAP_FAILED) return;
    registration_->faulted = false;
    registration_->bytes = lead + bytes;
    registration_->start = static_cast<std::byte*>(start);
    data_ = static_cast<const std::byte*>(start) + lead;
}

Mapping::~Mapping() {
    if (registration_ == nullptr) return;
    if (std::byte* start = registration_->start.exchange(nullptr)) munmap(start, registration_->bytes);
    registration_->taken = false;
}

// A cut within the last page raises no signal, so the size is checked too.
bool Mapping::intact() const { return !registration_->faulted && file_.status().size >= end_; }

}  // namespace pixmill::apps::system
