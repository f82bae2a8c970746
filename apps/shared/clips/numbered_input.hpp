// The files that a numbered input consists of.
#pragma once

#include "clips/sequence.hpp"
#include "system/files.hpp"

namespace pixmill::apps {

// The run of consecutive numbers from the lowest that exists, or from `start_number`.
class NumberedInput {
public:
    // Throws Failure if the run is empty.
    NumberedInput(const std::string& pattern, std::optional<int64_t> start_number);

    [[nodiscard]] int64_t count() const { return count_; }
    [[nodiscard]] std::string path(int64_t index) const { return sequence_.path(first_ + index); }

    // Of every file that matches, in the run or not.
    [[nodiscard]] const std::vector<system::FileId>& ids() const { return ids_; }

    // A gap counts as more, and next() throws there, so that the frames before it are kept.
    [[nodiscard]] bool has_more() const { return done_ < count_ || !gap_.empty(); }
    std::optional<std::string> next();

    [[nodiscard]] int64_t done() const { return done_; }

private:
    Sequence sequence_;
    std::vector<system::FileId> ids_;
    int64_t first_ = 0;
    int64_t count_ = 0;
    int64_t done_ = 0;
    std::string gap_;
};

}  // namespace pixmill::apps
