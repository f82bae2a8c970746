// Guesses the layout of a raw file that the flags do not fully describe.
#pragma once

#include "clips/source.hpp"
#include "probe/ranking.hpp"

namespace pixmill::view {

// Gives `input` the likeliest reading. Where there is no need, or no picture to be found, it returns no readings and
// leaves `input` for the reader to accept or refuse.
probe::Ranking guess_layout(const std::string& path, apps::InputSettings& input);

}  // namespace pixmill::view
