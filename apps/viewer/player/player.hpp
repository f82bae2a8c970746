// The scene of `pixmill-view play`.
#pragma once

#include "display/show.hpp"
#include "io/source.hpp"

namespace pixmill::view {

struct PlayerSettings {
    std::string path;
    cli::InputSettings input;
    std::optional<cli::Ratio> rate;
    bool paused = false;
};

// Opens the clip at once, so that a bad one is refused before any window appears.
Showing prepare_player(const PlayerSettings& settings);

}  // namespace pixmill::view
