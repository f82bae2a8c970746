// Small reads from anywhere in a file, in a fixed amount of memory.
#pragma once

#include <unordered_map>

#include "system/files.hpp"

namespace pixmill::probe {

class Dump {
public:
    // Throws unless the path names a regular file.
    explicit Dump(const std::string& path);

    [[nodiscard]] int64_t size() const { return status_.size; }
    [[nodiscard]] apps::system::FileId id() const { return status_.id; }
    [[nodiscard]] const std::string& name() const { return file_.name(); }  // For messages.

    // Bytes outside the file are zeros.
    void read(int64_t position, std::span<uint8_t> bytes);
    uint8_t at(int64_t position);

private:
    void read_uncached(int64_t position, std::span<uint8_t> bytes);
    const std::vector<uint8_t>& page(int64_t index);

    apps::system::File file_;
    apps::system::FileStatus status_;
    std::unordered_map<int64_t, std::vector<uint8_t>> pages_;
};

// The n-th of a sequence of fractions, any start of which covers 0..1 evenly and shares no period with rows or frames.
double spread(int n);

}  // namespace pixmill::probe
