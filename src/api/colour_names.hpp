// The colours that have names.
#pragma once

#include <array>

#include "pixmill/types.hpp"

namespace pixmill::api {

struct NamedColour {
    const char* name;
    Colour colour;
};

inline constexpr auto kColours = std::to_array<NamedColour>({
    {"black", {0, 0, 0}},
    {"white", {1, 1, 1}},
    {"gray", {0.5F, 0.5F, 0.5F}},
    {"grey", {0.5F, 0.5F, 0.5F}},
    {"red", {1, 0, 0}},
    {"green", {0, 1, 0}},
    {"blue", {0, 0, 1}},
    {"yellow", {1, 1, 0}},
    {"cyan", {0, 1, 1}},
    {"magenta", {1, 0, 1}},
    {"transparent", {0, 0, 0, 0}},
});

}  // namespace pixmill::api
