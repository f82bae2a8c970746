#include "clips/numbered_input.hpp"

#include <algorithm>

#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {

NumberedInput::NumberedInput(const std::string& pattern, std::optional<int64_t> start_number)
    : sequence_(*Sequence::parse(pattern)) {
    constexpr std::errc kMissing = std::errc::no_such_file_or_directory;
    const std::vector<int64_t> numbers = sequence_.existing();
    if (numbers.empty()) {
        const std::string example = sequence_.path(start_number.value_or(Sequence::kFirstWritten));
        throw Failure(text("no file matches {}, as {} would", escaped(pattern), escaped(example)), kMissing);
    }
    for (const int64_t number : numbers) ids_.push_back(system::status_of(sequence_.path(number)).id);
    first_ = start_number.value_or(numbers.front());
    auto number = std::ranges::lower_bound(numbers, first_);
    for (; number != numbers.end() && *number - first_ == count_; ++number) ++count_;
    if (count_ == 0) {
        throw Failure(text("{} names {}, which is missing; the files are numbered from {} to {}",
                           setting("start-number"), escaped(path(0)), numbers.front(), numbers.back()),
                      kMissing);
    }
    if (number != numbers.end()) {
        gap_ = text("{} is missing, although the sequence goes on with {}", escaped(path(count_)),
                    escaped(sequence_.path(*number)));
    }
}

std::optional<std::string> NumberedInput::next() {
    if (done_ < count_) return path(done_++);
    if (!gap_.empty()) throw Failure(gap_, std::errc::no_such_file_or_directory);
    return std::nullopt;
}

}  // namespace pixmill::apps
