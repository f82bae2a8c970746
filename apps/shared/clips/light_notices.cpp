#include "clips/light_notices.hpp"

#include "clips/colour_tags.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

void add_png_notices(const ClipInfo& output, Notices& notices) {
    const Image image = described_image(output);
    const auto looks = [&](const std::string& what, std::string_view how, const std::string& remedy) {
        notices.push_back({Notice::note, text("the PNG holds {}, which looks {} in most programs; {} gives an ordinary "
                                              "picture",
                                              what, how, remedy)});
    };
    if (is_hdr(image.transfer)) {
        const bool linear = image.transfer == TransferCurve::linear || image.transfer == TransferCurve::scrgb;
        looks(text("{} light ({})", linear ? "linear" : "HDR", name(image.transfer)), linear ? "dark" : "washed out",
              setting("out-transfer", "srgb"));
    } else if (image.primaries == ColourPrimaries::bt2020) {
        looks("wide-gamut colour (bt2020)", "pale", setting("out-primaries", "bt709"));
    }
    if (image.alpha == AlphaMode::premultiplied) {
        notices.push_back({Notice::warning,
                           "PNG's alpha is straight, so readers will darken these premultiplied "
                           "colours again"});
    }
}

// FFmpeg's Y4M and raw frames carry no tags, so this is how HDR most often stays washed out.
std::string untagged_input(const ClipInfo& input, const Image& asked) {
    const Image read = described_image(input);
    if (read.transfer != TransferCurve{} || read.primaries != ColourPrimaries{}) return {};
    if (asked.transfer == TransferCurve{} && asked.primaries == ColourPrimaries{}) return {};
    return text(
        "no light is converted, since the input is taken to be {} already; HDR needs {} or hlg, and wide-gamut SDR {}",
        asked.transfer != TransferCurve{} ? name(asked.transfer) : name(asked.primaries), setting("in-transfer", "pq"),
        setting("in-primaries"));
}

// A PNG has a note of its own.
std::string remaining_hdr(const Image& asked, const ClipInfo& output) {
    const TransferCurve transfer = described_image(output).transfer;
    if (transfer != TransferCurve::pq && transfer != TransferCurve::hlg) return {};
    if (output.container == Container::png || asked.transfer != TransferCurve{}) return {};
    const bool suggests_sdr = format_info(output.image.format).depths[0] <= 8 ||
                              asked.primaries == ColourPrimaries::bt709 || asked.matrix == Matrix::bt709;
    if (!suggests_sdr) return {};
    return text("the output is still HDR ({}); {} makes it SDR", name(transfer), setting("out-transfer", "bt709"));
}

std::string idle_background(const ClipInfo& input, const Options& options) {
    if (!options.background || format_info(input.image.format).depths[3] != 0) return {};
    return text("the input has no alpha for {} to show through; {} colours what surrounds the picture",
                setting("background"), setting("border"));
}

}  // namespace

Notices light_notices(const ClipInfo& input, const Image& asked, const ClipInfo& output, const Options& options,
                      const Converter& converter) {
    const bool keeps_light = converter.info().converts_light == 0 && !options.lut;
    Notices notices;
    for (const std::string& line : {keeps_light ? untagged_input(input, asked) : "", remaining_hdr(asked, output),
                                    idle_background(input, options)}) {
        if (!line.empty()) notices.push_back({Notice::note, line});
    }
    return notices;
}

Notices tag_notices(const ClipInfo& output) {
    Notices notices;
    if (output.container == Container::raw) return notices;
    const auto check = [&](std::string_view kind, auto tag) {
        if (!is_set(tag) || code_of(tag) != Cicp::kUnspecified) return;
        notices.push_back({Notice::warning, text("the output's tags have no code for {}, so reading it back needs {}",
                                                 name(tag), setting(kind, name(tag)))});
    };
    check("in-transfer", output.image.transfer);
    check("in-primaries", output.image.primaries);
    if (output.container == Container::png) add_png_notices(output, notices);
    return notices;
}

}  // namespace pixmill::apps
