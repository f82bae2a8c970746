#include "clips/tiff_tags.hpp"

#include <algorithm>

#include "clips/primaries_xy.hpp"
#include "messages/text.hpp"

namespace pixmill::apps::tiff {
namespace {

template <class Tag>
int described_code(std::string_view description, std::string_view key) {
    for (const std::string_view word : split(description, ' ')) {
        for (size_t index = 1; index < names(Tag{}).size(); ++index) {
            const auto tag = static_cast<Tag>(index);
            if (word == text("{}={}", key, name(tag))) return code_of(tag);
        }
    }
    return Cicp::kUnspecified;
}

void read_light(const Handle& tiff, const std::string& name, ImageHeader& header) {
    Cicp& cicp = header.metadata.cicp;
    const char* description = tiff.value_or<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    cicp.transfer = described_code<TransferCurve>(description, "transfer");
    cicp.primaries = described_code<ColourPrimaries>(description, "primaries");
    const float* colours = nullptr;
    const float* white = nullptr;
    if (cicp.primaries == Cicp::kUnspecified && tiff.find(TIFFTAG_PRIMARYCHROMATICITIES, colours) &&
        tiff.find(TIFFTAG_WHITEPOINT, white)) {
        PrimariesXy xy{};
        std::copy_n(white, 2, std::copy_n(colours, 6, xy.begin()));
        cicp.primaries = code_of(primaries_at(xy));
        if (cicp.primaries == Cicp::kUnspecified) header.notices.push_back(unknown_primaries(name));
    }
    uint32_t length = 0;
    const void* profile = nullptr;
    if (tiff.find(TIFFTAG_ICCPROFILE, length, profile)) {
        header.notices.push_back({Notice::note, text("the ICC profile of {} is not read; {} and {} describe its light",
                                                     name, setting("in-transfer"), setting("in-primaries"))});
    }
}

// The settings that show the picture as each value of the Orientation tag asks.
std::string upright_settings(int orientation) {
    switch (orientation) {
    case ORIENTATION_TOPRIGHT: return setting("mirror");
    case ORIENTATION_BOTRIGHT: return setting("rotate", "180");
    case ORIENTATION_BOTLEFT: return setting("flip");
    case ORIENTATION_LEFTTOP: return text("{} {}", setting("flip"), setting("rotate", "90"));
    case ORIENTATION_RIGHTTOP: return setting("rotate", "90");
    case ORIENTATION_RIGHTBOT: return text("{} {}", setting("flip"), setting("rotate", "270"));
    case ORIENTATION_LEFTBOT: return setting("rotate", "270");
    default: return {};
    }
}

}  // namespace

void read_tags(const Handle& tiff, const std::string& name, ImageHeader& header) {
    read_light(tiff, name, header);
    const PixelKind kind = kind_of(header.image.format);
    const bool is_ycbcr = tiff.value_or<uint16_t>(TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_YCBCR;  // libtiff expands it.
    const float* levels = nullptr;
    if (!kind.floating && !is_ycbcr && tiff.find(TIFFTAG_REFERENCEBLACKWHITE, levels))
        header.image.range = range_of_levels(levels[0], levels[1], kind.bits);

    const std::string upright = upright_settings(tiff.value_or<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT));
    if (!upright.empty()) {
        header.notices.push_back(
            {Notice::warning, text("{} is read as it is stored; its Orientation tag asks for {}", name, upright)});
    }
}

void write_tags(const Handle& tiff, const ClipInfo& clip) {
    const TransferCurve transfer = transfer_of_code(clip.metadata.cicp.transfer);
    const ColourPrimaries primaries = primaries_of_code(clip.metadata.cicp.primaries);
    std::vector<std::string> words;
    if (transfer != TransferCurve::unspecified) words.push_back(text("transfer={}", name(transfer)));
    if (primaries != ColourPrimaries::unspecified) {
        words.push_back(text("primaries={}", name(primaries)));
        const PrimariesXy xy = xy_of(primaries);
        if (std::ranges::min(xy) >= 0) {  // TIFF's rationals have no sign.
            tiff.set(TIFFTAG_PRIMARYCHROMATICITIES, xy.data());
            tiff.set(TIFFTAG_WHITEPOINT, &xy[6]);
        }
    }
    if (!words.empty()) tiff.set(TIFFTAG_IMAGEDESCRIPTION, join(words, " ").c_str());

    const PixelKind kind = kind_of(clip.image.format);
    if (clip.image.range == Range::limited && !kind.floating) {
        const auto codes = levels_of_range(Range::limited, kind.bits);
        std::array<float, 6> levels{};
        for (size_t index = 0; index < levels.size(); ++index) levels[index] = static_cast<float>(codes[index % 2]);
        tiff.set(TIFFTAG_REFERENCEBLACKWHITE, levels.data());
    }
}

}  // namespace pixmill::apps::tiff
