#include "player/guess.hpp"

#include "clips/signatures.hpp"

namespace pixmill::view {

probe::Ranking guess_layout(const std::string& path, apps::InputSettings& input) {
    constexpr size_t kMostGuesses = 8;
    const bool described = !input.image.format.empty() && input.image.width != 0;
    if (described || input.frame_bytes != 0 || apps::reads_only_once(path) ||
        apps::system::status_of(path).kind != apps::system::Kind::regular ||
        apps::Input(path, input.raw).container() != apps::Container::raw) {
        return {};
    }
    const bool has_offset = input.offset != 0;
    if (!input.raw && !has_offset &&
        apps::recognise_other_type(apps::ByteReader(path).peek(apps::kSignatureBytes), path)) {
        return {};
    }
    probe::Dump dump(path);
    probe::Ranking ranking = probe::rank_readings(
        dump, probe::hints_from(input.image, input.padding, has_offset ? std::optional(input.offset) : std::nullopt));
    if (!ranking.shows_picture || ranking.readings.empty()) return {};
    ranking.readings.resize(std::min(ranking.readings.size(), kMostGuesses));
    const probe::Reading& best = ranking.readings.front();
    input.image.format = best.image.format;
    input.image.width = best.image.width;
    input.image.height = best.image.height;
    input.padding = best.padding;
    input.offset = best.offset;
    return ranking;
}

}  // namespace pixmill::view
