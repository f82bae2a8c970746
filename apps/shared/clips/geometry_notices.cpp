#include "clips/geometry_notices.hpp"

#include <cmath>

#include "clips/colour_tags.hpp"
#include "clips/image_file.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

// Rounding a side to the chroma grid, or 704 columns to 720, changes the shape by less.
bool is_visible(double stretch) { return std::abs(std::log(stretch)) > 0.025; }

std::string aspect_text(PixelAspect aspect) { return text("{}:{}", aspect.numerator, aspect.denominator); }

bool is_standard_definition(const Image& image) {
    return image.width == 720 && (image.height == 576 || image.height == 480 || image.height == 486);
}

class GeometryNotices {
public:
    GeometryNotices(const ClipInfo& input, const Image& asked, const ClipInfo& output, const Options& options,
                    const Converter& converter)
        : input_(input), asked_(asked), output_(output), options_(options), placement_(converter.placement()) {}

    [[nodiscard]] std::string fields() const {
        if (output_.metadata.scan == Scan::progressive || scale(1) == 1) return {};
        return text(
            "the input is interlaced, so each field is resized alone and the output is interlaced too; {} "
            "makes it progressive",
            setting("field", "top"));
    }

    [[nodiscard]] std::string unknown_aspect() const {
        const Image& image = input_.image;
        const bool counts = options_.fit != Fit::stretch || (asked_.width == 0) != (asked_.height == 0);
        if (!is_standard_definition(image) || !counts || image.aspect.numerator != 0) return {};
        const bool is_pal = image.height == 576;
        return text("assumed square pixels, but standard definition usually needs {} for 4:3, or {} for 16:9",
                    setting("in-aspect", is_pal ? "16:15" : "8:9"), is_pal ? "64:45" : "32:27");
    }

    // Players guess an unknown matrix from the size, so the same codes would show other colours.
    [[nodiscard]] std::string unknown_matrix() const {
        const Image& from = input_.image;
        const Image& to = output_.image;
        if (!is_yuv_format(from.format) || !is_yuv_format(to.format)) return {};
        if (input_.metadata.cicp.matrix != Cicp::kUnspecified || output_.metadata.cicp.matrix != Cicp::kUnspecified)
            return {};
        const bool to_hd = is_standard_definition(from) && to.width >= 1280;
        const bool to_sd = is_standard_definition(to) && from.width >= 1280;
        if (!to_hd && !to_sd) return {};
        return text("the matrix stays, but players take SD for bt601 and HD for bt709; {} {} converts it",
                    setting("in-matrix", to_hd ? "bt601" : "bt709"), setting("out-matrix", to_hd ? "bt709" : "bt601"));
    }

    [[nodiscard]] std::string shape() const {
        const double stretch = stretch_on_screen();
        if (options_.fit != Fit::stretch || !is_visible(stretch)) return {};
        const PixelAspect written = output_.image.aspect;
        const bool is_labelled =
            output_.container != Container::raw && !has_square_pixels(output_.container) && written.numerator != 0;
        const std::string by_height = setting("resize", text("x{}", output_.image.height));
        const std::string keep = one_of({setting("fit", "contain"), setting("fit", "cover"), by_height});
        if (asked_.aspect.numerator == 0 && !is_visible(scale(0) / scale(1))) {
            if (!has_square_pixels(output_.container)) return {};
            return text("the pixel aspect is {}, but {} is shown with square pixels; {} makes them so",
                        aspect_text(written), image_file_type(output_.container)->name, by_height);
        }
        if (asked_.aspect.numerator == 0 && is_labelled) {
            return text("the picture is stretched, and labelled with the pixel aspect {}; {} keeps pixels square",
                        aspect_text(written), keep);
        }
        const bool is_assumed = input_.image.aspect.numerator == 0 && !has_square_pixels(input_.container);
        return text("{}the picture becomes {:.0f}% {} for its height; {} keeps its shape",
                    is_assumed ? "if the input's pixels are square, " : "", 100 * std::abs(stretch - 1),
                    stretch > 1 ? "wider" : "narrower", keep);
    }

    [[nodiscard]] std::string idle_filter() const {
        const PixelRect& window = placement_.window;
        const bool resamples =
            scale(0) != 1 || scale(1) != 1 || window.x != std::floor(window.x) || window.y != std::floor(window.y);
        if (resamples || options_.filter == ResizeFilter::unspecified) return {};
        return text("{} does nothing, since nothing is resized; {} chooses how chroma is resampled", setting("filter"),
                    setting("chroma-filter"));
    }

    [[nodiscard]] std::string border() const {
        const PixelRect& seen = placement_.visible;
        if (seen.width < output_.image.width || seen.height < output_.image.height) {
            return options_.border ? ""
                                   : "with no border, the bytes around the picture are zero, which in YUV is green";
        }
        const Colour colour = options_.border.value_or(Colour{});
        const bool is_black = colour.red == 0 && colour.green == 0 && colour.blue == 0 && colour.alpha == 1;
        if (is_black || options_.fit == Fit::contain) return {};
        return text("{} does nothing, since the picture fills the output; {} leaves room for it", setting("border"),
                    setting("fit", "contain"));
    }

private:
    // Along an axis of the output.
    [[nodiscard]] double scale(int axis) const {
        return std::abs(placement_.to_destination[3 * axis] + placement_.to_destination[3 * axis + 1]);
    }

    // How much wider the picture looks, with square output pixels unless others were asked for.
    [[nodiscard]] double stretch_on_screen() const {
        const double before = width_over_height(input_.image.aspect);
        const bool transposes = placement_.to_destination[0] == 0;
        return scale(0) / scale(1) * width_over_height(asked_.aspect) / (transposes ? 1 / before : before);
    }

    const ClipInfo& input_;
    const Image& asked_;
    const ClipInfo& output_;
    const Options& options_;
    PicturePlacement placement_;
};

}  // namespace

Notices geometry_notices(const ClipInfo& input, const Image& asked, const ClipInfo& output, const Options& options,
                         const Converter& converter) {
    const GeometryNotices all(input, asked, output, options, converter);
    Notices notices;
    for (const std::string& line :
         {all.fields(), all.unknown_aspect(), all.unknown_matrix(), all.shape(), all.idle_filter(), all.border()}) {
        if (!line.empty()) notices.push_back({Notice::note, line});
    }
    return notices;
}

}  // namespace pixmill::apps
