// Memory straight from the operating system.
#pragma once

#include <cstddef>
#include <cstdint>

#include "system/files.hpp"

namespace pixmill::apps::system {

// Zeroed memory that is taken only when touched, in huge pages where it is large enough.
class Pages {
public:
    explicit Pages(size_t bytes);
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;
    ~Pages();

    [[nodiscard]] std::byte* data() const { return data_; }

    // Whether renew() costs less than copying the bytes into a pipe. It does only with huge pages.
    [[nodiscard]] bool renews_cheaply() const;

    // Puts new, zeroed pages at the same address. Whoever still refers to the old ones sees them unchanged.
    void renew();

private:
    void* reserved_ = nullptr;
    size_t reserved_bytes_ = 0;
    std::byte* data_ = nullptr;
    size_t bytes_ = 0;
};

// Part of a regular file, readable in place. If the file is cut or its disk fails meanwhile, the memory reads as zeros
// and raises no SIGBUS. So check intact() after using the bytes.
class Mapping {
public:
    // data() is null if the file cannot be mapped. The file must outlive the mapping.
    Mapping(const File& file, int64_t offset, size_t bytes);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    [[nodiscard]] const std::byte* data() const { return data_; }
    [[nodiscard]] bool intact() const;

    struct Registration;

private:
    const File& file_;
    int64_t end_;
    const std::byte* data_ = nullptr;
    Registration* registration_ = nullptr;
};

}  // namespace pixmill::apps::system
