#include "clips/y4m.hpp"

#include <algorithm>
#include <limits>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps::y4m {
namespace {

// FFmpeg 5 reads no longer header, its line feed included.
constexpr size_t kMostWrittenBytes = 96;
constexpr Ratio kDefaultRate{25, 1};

struct Colourspace {
    std::string tag;
    std::string format;
    Siting siting = Siting::left;
};

// The first row that fits an image is the one that is written.
std::vector<Colourspace> list_colourspaces() {
    std::vector<Colourspace> all{
        {"420mpeg2", "yuv420p"},
        {"420jpeg", "yuv420p", Siting::center},
        {"420paldv", "yuv420p", Siting::topleft},
        {"420", "yuv420p", Siting::center},
        {"444alpha", "yuva444p"},
        {"444ps", "yuv444pf32le"},
        {"mono", "gray"},
        {"mono8", "gray"},
        {"mono32", "grayf32le"},
    };
    constexpr std::array kDepths{9, 10, 12, 14, 16};
    for (const int depth : kDepths) all.push_back({text("mono{}", depth), text("gray{}le", depth)});
    for (const std::string sampling : {"420", "422", "444", "440", "411", "410"}) {
        const std::string planar = text("yuv{}p", sampling);
        all.push_back({sampling, planar});
        all.push_back({sampling + "p8", planar});
        for (const int depth : kDepths) all.push_back({text("{}p{}", sampling, depth), text("{}{}le", planar, depth)});
    }
    all.push_back({"422jpeg", "yuv422p"});
    return all;
}

const std::vector<Colourspace>& colourspaces() {
    static const std::vector<Colourspace> all = list_colourspaces();
    return all;
}

const Colourspace* find_colourspace(const std::string& format, Siting siting = Siting::left) {
    const std::string own_name = format_info(format).name;
    const Colourspace* first = nullptr;
    for (const Colourspace& space : colourspaces()) {
        if (space.format != own_name) continue;
        if (space.siting == siting) return &space;
        if (first == nullptr) first = &space;
    }
    return first;
}

[[noreturn]] void reject(std::string_view tag, std::string_view fault) {
    throw Failure(text("the Y4M header's tag {} {}", printable(tag), fault));
}

int read_side(std::string_view tag) {
    const int64_t side = read_digits(tag.substr(1)).value_or(0);
    if (side < 1 || side > PIXMILL_MAX_SIDE) {
        reject(tag,
               text("is not a {} from 1 to the limit of {}", tag[0] == 'W' ? "width" : "height", PIXMILL_MAX_SIDE));
    }
    return static_cast<int>(side);
}

Ratio read_ratio(std::string_view tag) {
    const auto parts = split(tag.substr(1), ':');
    const int64_t top = read_digits(parts[0]).value_or(-1);
    const int64_t bottom = parts.size() == 1 ? 1 : read_digits(parts[1]).value_or(-1);
    if (parts.size() > 2 || std::min(top, bottom) < 0 || std::max(top, bottom) > std::numeric_limits<int>::max()) {
        reject(tag, text("is not a ratio such as {}", tag[0] == 'F' ? "F30000:1001" : "A1:1"));
    }
    return top == 0 || bottom == 0 ? Ratio{} : Ratio{static_cast<int>(top), static_cast<int>(bottom)};
}

void read_scan(std::string_view tag, Header& header) {
    if (tag == "Im" || tag == "I?") {
        header.notices.push_back(
            {Notice::note,
             text("the Y4M header says that the interlacing is {} ({}), so frames are read as progressive",
                  tag == "Im" ? "mixed" : "unknown", tag)});
    } else if (tag != "Ip" && tag != "It" && tag != "Ib") {
        reject(tag, "is not Ip, It, Ib, Im or I?");
    }
    header.labels.scan = tag == "It" ? Scan::top_first : tag == "Ib" ? Scan::bottom_first : Scan::progressive;
}

Range read_range(std::string_view tag) {
    const std::string value = lower_case(tag.substr(tag.find('=') + 1));
    return value == "full" ? Range::full : value == "limited" ? Range::limited : Range::unspecified;
}

void read_colourspace(std::string_view tag, Image& image) {
    const std::string value = lower_case(tag.substr(tag[0] == 'C' ? 1 : tag.find('=') + 1));
    const auto found = std::ranges::find(colourspaces(), value, &Colourspace::tag);
    if (found == colourspaces().end() || !is_known_format(found->format)) {
        reject(tag, "names a pixel format that pixmill does not have");
    }
    image.format = found->format;
    image.siting = found->siting;
}

// FFmpeg 5 halves a chroma row's bytes where it should halve its samples.
WriterFault short_chroma_rows(const Image& image, const Layout& right) {
    return {
        static_cast<size_t>(right.frame_bytes - right.rows[1] - right.rows[2]),
        text("FFmpeg 5 writes each chroma row one byte short at odd widths above 8 bits. Have it write -f rawvideo, "
             "and read that with --from {} --size {}x{}",
             image.format, image.width, image.height)};
}

// GStreamer keeps rows at multiples of 4 bytes, and 4:2:0 at an even height.
WriterFault padded_rows(const Image& image, const FormatInfo& info, const Layout& right) {
    int64_t bytes = 0;
    std::vector<std::string> strides;
    for (int plane = 0; plane < right.planes; ++plane) {
        const int64_t stride = (right.row_bytes[plane] + 3) / 4 * 4;
        bytes += stride * (plane == 0 ? right.rows[1] * info.subsampling_y : right.rows[plane]);
        strides.push_back(std::to_string(stride));
    }
    const int height = right.rows[1] * info.subsampling_y;
    return {static_cast<size_t>(bytes),
            text("GStreamer's y4menc (1.22) leaves its row padding in the file. Leave y4menc out, and read the raw "
                 "frames with --from {} --size {}x{} --in-stride {}{}",
                 image.format, image.width, height, join(strides, ","),
                 height == image.height ? "" : ", where the last row is padding")};
}

}  // namespace

Header parse_header(std::string_view line) {
    if (line.ends_with('\r')) {
        throw Failure("the Y4M header ends in CR LF; the file was written or copied as text, which damages its frames");
    }
    const auto tags = split(line, ' ');
    if (tags[0] != kSignature) throw Failure(text("the Y4M header does not start with '{} '", kSignature));

    Header header;
    std::string_view colourspace;
    std::string_view older_colourspace = "C420";
    for (const std::string_view tag : std::span(tags).subspan(1)) {
        if (tag.starts_with('W')) header.image.width = read_side(tag);
        if (tag.starts_with('H')) header.image.height = read_side(tag);
        if (tag.starts_with('F')) header.labels.rate = read_ratio(tag);
        if (tag.starts_with('A')) header.labels.aspect = read_ratio(tag);
        if (tag.starts_with('I')) read_scan(tag, header);
        if (tag.starts_with('C')) colourspace = tag;
        if (tag.starts_with("XYSCSS=")) {
            older_colourspace = tag;
        } else if (tag.starts_with("XCOLORRANGE=")) {
            header.image.range = read_range(tag);
        } else if (tag.starts_with('X') && !tag.starts_with("XLENGTH=")) {  // The output's length may differ.
            header.labels.extensions.emplace_back(tag);
        }
    }
    if (header.image.width == 0) throw Failure("the Y4M header has no width (W)");
    if (header.image.height == 0) throw Failure("the Y4M header has no height (H)");
    read_colourspace(colourspace.empty() ? older_colourspace : colourspace, header.image);
    return header;
}

bool is_frame_line(std::string_view line) { return line.substr(0, line.find(' ')) == kFrameMarker; }

bool holds(const std::string& format) { return find_colourspace(format) != nullptr; }

bool ffmpeg_reads(const std::string& format) {
    const Colourspace* space = find_colourspace(format);
    constexpr auto kVapourSynthOnly = std::to_array<std::string_view>({"410", "440", "444ps", "mono14", "mono32"});
    return space != nullptr &&
           std::ranges::none_of(kVapourSynthOnly, [&](std::string_view tag) { return space->tag.starts_with(tag); });
}

std::string nearest_format(const std::string& format) {
    const FormatInfo info = format_info(format);
    const Model model = info.model == PIXMILL_MODEL_GRAY ? Model::gray : Model::yuv;
    return planar_name(model, info.subsampling_x, info.subsampling_y, std::clamp(info.depths[0], 8, 16), false);
}

bool labels_siting(const Image& image) {
    return image.siting == Siting::unspecified || find_colourspace(image.format, image.siting)->siting == image.siting;
}

std::string header_line(const Image& image, const Labels& labels) {
    const Ratio rate = labels.rate.numerator > 0 ? labels.rate : kDefaultRate;
    const char scan = labels.scan == Scan::progressive ? 'p' : labels.scan == Scan::top_first ? 't' : 'b';
    const std::string start =
        text("{} W{} H{} F{}:{} I{}", kSignature, image.width, image.height, rate.numerator, rate.denominator, scan);
    std::string end = " C" + find_colourspace(image.format, image.siting)->tag;
    if (image.range != Range::unspecified)
        end += image.range == Range::full ? " XCOLORRANGE=FULL" : " XCOLORRANGE=LIMITED";

    // Only terms of nine digits or so can crowd the aspect out, and halving those barely changes it.
    std::string line;
    for (Ratio aspect = labels.aspect; line.empty() || line.size() >= kMostWrittenBytes;) {
        line = text("{} A{}:{}{}", start, aspect.numerator, aspect.denominator, end);
        aspect = {aspect.numerator - aspect.numerator / 2, aspect.denominator - aspect.denominator / 2};
    }
    for (const std::string& tag : labels.extensions) {
        if (line.size() + 1 + tag.size() < kMostWrittenBytes) line += " " + tag;
    }
    return line + "\n";
}

std::optional<WriterFault> known_fault(const Image& image) {
    const FormatInfo info = format_info(image.format);
    const Layout right = layout(image);
    if (right.planes != 3) return std::nullopt;
    if (info.depths[0] > 8) {
        if (info.subsampling_x == 1 || image.width % 2 == 0) return std::nullopt;
        return short_chroma_rows(image, right);
    }
    WriterFault fault = padded_rows(image, info, right);
    if (fault.frame_bytes == static_cast<size_t>(right.frame_bytes)) return std::nullopt;
    return fault;
}

}  // namespace pixmill::apps::y4m
