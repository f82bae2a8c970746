// The two ways to show a scene: in a window, and in a PNG file.
#pragma once

#include "display/scene.hpp"
#include "system/files.hpp"

namespace pixmill::view {

struct ShowSettings {
    std::optional<int> device;
    std::optional<Size> window;
    std::string keys;  // Pressed once the first picture is there.
    std::string png;
    bool force = false;
};

struct SceneFactory {
    Size natural_size;
    std::function<std::unique_ptr<Scene>(const Gpu&)> make_scene;
    std::vector<apps::system::FileId> inputs{};  // The PNG must not replace one of these.
};

// Returns when the user has closed the window.
void show_in_window(const ShowSettings& settings, const SceneFactory& factory);

// Needs no display. Prints the scene's status.
void show_in_png(const ShowSettings& settings, const SceneFactory& factory);

}  // namespace pixmill::view
