#include "probe/dump.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::probe {
namespace {

constexpr int64_t kPageBytes = 4096;
constexpr size_t kMostPages = 8192;

// Opening a named pipe would wait for its writer.
const std::string& unless_pipe(const std::string& path, apps::system::Kind kind) {
    using enum apps::system::Kind;
    if (kind == regular || kind == missing || kind == directory) return path;
    throw apps::UsageError(
        apps::text("{} is not a regular file, and probing needs the length and reads out of order; "
                   "save some whole frames to a file first",
                   path == "-" ? "standard input" : apps::escaped(path)));
}

}  // namespace

Dump::Dump(const std::string& path)
    : file_(
          apps::system::File::open_to_read(path == "-" ? path : unless_pipe(path, apps::system::status_of(path).kind))),
      status_(file_.status()) {
    unless_pipe(path, status_.kind);
    if (size() == 0) throw apps::Failure(apps::text("{} is empty", name()));
}

void Dump::read_uncached(int64_t position, std::span<uint8_t> bytes) {
    const int64_t present = std::clamp<int64_t>(size() - position, 0, std::ssize(bytes));
    std::ranges::fill(bytes.subspan(present), 0);
    if (present > 0) file_.seek(position);
    for (auto rest = std::as_writable_bytes(bytes.first(present)); !rest.empty();) {
        const size_t count = file_.read_some(rest);
        if (count == 0) throw apps::Failure(apps::text("{} became shorter while it was read", name()));
        rest = rest.subspan(count);
    }
}

const std::vector<uint8_t>& Dump::page(int64_t index) {
    if (const auto found = pages_.find(index); found != pages_.end()) return found->second;
    if (pages_.size() == kMostPages) pages_.clear();
    std::vector<uint8_t> bytes(kPageBytes);
    read_uncached(index * kPageBytes, bytes);
    return pages_[index] = std::move(bytes);
}

void Dump::read(int64_t position, std::span<uint8_t> bytes) {
    if (position < 0) {
        const int64_t before = std::min<int64_t>(-position, std::ssize(bytes));
        std::ranges::fill(bytes.first(before), 0);
        bytes = bytes.subspan(before);
        position = 0;
    }
    if (std::ssize(bytes) > kPageBytes) return read_uncached(position, bytes);
    while (!bytes.empty()) {
        const int64_t within = position % kPageBytes;
        const int64_t count = std::min<int64_t>(kPageBytes - within, std::ssize(bytes));
        std::copy_n(page(position / kPageBytes).begin() + within, count, bytes.begin());
        position += count;
        bytes = bytes.subspan(count);
    }
}

uint8_t Dump::at(int64_t position) { return position < 0 ? 0 : page(position / kPageBytes)[position % kPageBytes]; }

double spread(int n) { return std::fmod((n + 1) * std::numbers::phi, 1.0); }

}  // namespace pixmill::probe
