// The scene of `pixmill-view play`.
#pragma once

#include "clips/source.hpp"
#include "display/show.hpp"

namespace pixmill::view {

struct PlayerSettings {
    std::string path;
    apps::InputSettings input;
    Image shown{"rgba"};  // With the size and the pixel aspect that were asked for.
    Options options;
    bool progressive = false;
    std::optional<apps::Ratio> rate;
    bool paused = false;
};

// Opens the clip at once, so that a bad one is refused before any window appears.
SceneFactory prepare_player(PlayerSettings settings);

}  // namespace pixmill::view
