#include "clips/sequence.hpp"

#include <algorithm>

#include "messages/text.hpp"
#include "system/files.hpp"

namespace pixmill::apps {

using system::name_start;

std::optional<Sequence> Sequence::parse(std::string_view pattern) {
    constexpr int kMostDigits = 18;
    Sequence sequence;
    sequence.folder_ = pattern.substr(0, name_start(pattern));
    bool numbered = false;
    for (std::string_view rest = pattern.substr(name_start(pattern)); !rest.empty();) {
        const size_t end = rest.find_first_not_of("0123456789", 1);
        if (rest[0] != '%' || end == std::string_view::npos || rest[end] != 'd') {
            (numbered ? sequence.after_ : sequence.before_) += rest[0];
            rest.remove_prefix(rest.starts_with("%%") ? 2 : 1);
            continue;
        }
        const int64_t digits = end == 1 ? 1 : read_digits(rest.substr(1, end - 1)).value_or(kMostDigits + 1);
        if (numbered || digits > kMostDigits) return std::nullopt;
        sequence.digits_ = std::max(1, static_cast<int>(digits));
        numbered = true;
        rest.remove_prefix(end + 1);
    }
    return numbered ? std::optional(sequence) : std::nullopt;
}

std::optional<Sequence> Sequence::parse(std::string_view pattern, Container container) {
    auto sequence = container == Container::y4m ? std::nullopt : parse(pattern);
    if (!sequence || container != Container::raw) return sequence;
    const std::string next = lower_case(sequence->after_.substr(0, 1));
    return next >= "a" && next <= "z" ? std::nullopt : sequence;
}

std::string Sequence::path(int64_t number) const {
    return text("{}{}{:0{}}{}", folder_, before_, number, digits_, after_);
}

std::optional<int64_t> Sequence::number_of(std::string_view name) const {
    const size_t fixed = before_.size() + after_.size();
    if (name.size() <= fixed) return std::nullopt;
    const auto number = read_digits(name.substr(before_.size(), name.size() - fixed));
    return number && path(*number).substr(folder_.size()) == name ? number : std::nullopt;
}

std::vector<int64_t> Sequence::existing() const {
    std::vector<int64_t> numbers;
    for (const std::string& name : system::list_folder(folder_)) {
        if (const auto number = number_of(name)) numbers.push_back(*number);
    }
    std::sort(numbers.begin(), numbers.end());
    return numbers;
}

std::string extension_of(std::string_view path) {
    const std::string_view name = path.substr(name_start(path));
    const size_t dot = name.rfind('.');
    return dot == std::string_view::npos ? "" : lower_case(name.substr(dot + 1));
}

}  // namespace pixmill::apps
