// The options and tags by name, in C++. options.h documents them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "pixmill/options.h"
#include "pixmill/pixmill.hpp"

namespace pixmill::inline PIXMILL_CPP_VERSION {

using OptionInfo = pixmill_option_info;

inline OptionInfo option_info(const std::string& option) {
    auto info = PIXMILL_INIT(pixmill_option_info);
    detail::check(pixmill_option_describe(option.c_str(), &info));
    return info;
}

inline std::vector<OptionInfo> all_options() {
    std::vector<OptionInfo> all(pixmill_option_count());
    for (size_t index = 0; index < all.size(); ++index) all[index] = option_info(pixmill_option_name(index));
    return all;
}

// Sets a field of `image`, whichever side the tag's name has.
inline void set_option(Image& image, const std::string& option, const std::string& text) {
    auto fields = detail::to_c(image);
    std::array<float, 4> storage{};
    detail::check(pixmill_option_set(option.c_str(), text.c_str(), &fields, &fields, nullptr, storage.data()));
    image = detail::from_c(&fields);
}

inline void set_option(Options& options, const std::string& option, const std::string& text) {
    auto fields = detail::to_c(options);
    std::array<float, 4> storage{};
    detail::check(pixmill_option_set(option.c_str(), text.c_str(), nullptr, nullptr, &fields, storage.data()));
    Options changed = detail::from_c(&fields);
    changed.lut = options.lut;
    options = changed;
}

// Sets a field of whichever of the three owns it.
inline void set_option(Image& source, Image& destination, Options& options, const std::string& option,
                       const std::string& text) {
    const pixmill_option_owner owner = option_info(option).owner;
    if (owner == PIXMILL_OWNER_OPTIONS) return set_option(options, option, text);
    set_option(owner == PIXMILL_OWNER_SOURCE ? source : destination, option, text);
}

}  // namespace pixmill::inline PIXMILL_CPP_VERSION
