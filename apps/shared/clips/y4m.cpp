#include "clips/y4m.hpp"

#include <algorithm>
#include <limits>

#include "clips/layout_hints.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps::y4m {
namespace {

// FFmpeg 5 reads no longer header, its line feed included.
constexpr size_t kMostWrittenBytes = 96;

// XCLL and XMDCV hold the 16-bit numbers of CTA-861.3.
constexpr int kLargestLevel = 65535;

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

template <class Terms>
Terms read_ratio(std::string_view tag) {
    const auto parts = split(tag.substr(1), ':');
    const int64_t top = read_digits(parts[0]).value_or(-1);
    const int64_t bottom = parts.size() == 1 ? 1 : read_digits(parts[1]).value_or(-1);
    if (parts.size() > 2 || std::min(top, bottom) < 0 || std::max(top, bottom) > std::numeric_limits<int>::max()) {
        reject(tag, text("is not a ratio such as {}", tag[0] == 'F' ? "F30000:1001" : "A1:1"));
    }
    return top == 0 || bottom == 0 ? Terms{} : Terms{static_cast<int>(top), static_cast<int>(bottom)};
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
    header.metadata.scan = tag == "It" ? Scan::top_first : tag == "Ib" ? Scan::bottom_first : Scan::progressive;
    header.metadata.field_order_known = header.metadata.scan != Scan::progressive;
}

std::string value_of(std::string_view tag) { return lower_case(trimmed(tag.substr(tag.find('=') + 1))); }

void ignore(std::string_view tag, std::string_view reason, Header& header) {
    constexpr size_t kMostNotices = 8;
    if (header.notices.size() >= kMostNotices) return;
    header.notices.push_back({Notice::warning, text("the Y4M header's tag {} is ignored: {}", printable(tag), reason)});
}

void read_range(std::string_view tag, Header& header) {
    const std::string value = value_of(tag);
    if (value == "full" || value == "pc" || value == "jpeg") {
        header.image.range = Range::full;
    } else if (value == "limited" || value == "tv" || value == "mpeg") {
        header.image.range = Range::limited;
    } else {
        ignore(tag, text("the range is FULL or LIMITED; {} gives it", setting("in-range")), header);
    }
}

// Empty unless each is a whole number up to `most`.
std::vector<int> read_numbers(std::string_view tag, int most) {
    const std::string value = value_of(tag);
    std::vector<int> all;
    for (const std::string_view part : split(value, ',')) {
        const auto number = read_digits(part);
        if (!number || *number > most) return {};
        all.push_back(static_cast<int>(*number));
    }
    return all;
}

void read_alpha(std::string_view tag, Header& header) {
    const std::string value = value_of(tag);
    if (value == "premul" || value == "premultiplied") {
        header.image.alpha = AlphaMode::premultiplied;
    } else if (value != "straight") {
        ignore(tag, text("alpha is STRAIGHT or PREMUL; {} gives it", setting("in-alpha")), header);
    }
}

void read_levels(std::string_view tag, Header& header) {
    const std::vector<int> nits = read_numbers(tag, kLargestLevel);
    if (nits.size() != 2) return ignore(tag, "it takes MaxCLL and MaxFALL in whole nits, as in XCLL=1000,400", header);
    header.metadata.hdr.max_cll = nits[0] * HdrMetadata::kUnitsPerNit;
    header.metadata.hdr.max_fall = nits[1] * HdrMetadata::kUnitsPerNit;
}

void read_display(std::string_view tag, Header& header) {
    const std::vector<int> values = read_numbers(tag, kLargestLevel);
    if (values.size() != 3) {
        return ignore(
            tag, "it takes H.273's primaries, the peak in whole nits and black in 0.0001 nits, as in XMDCV=12,1000,50",
            header);
    }
    HdrMetadata& hdr = header.metadata.hdr;
    hdr.chromaticities = chromaticities_of_code(values[0]);
    hdr.max_luminance = values[1] * HdrMetadata::kUnitsPerNit;
    hdr.min_luminance = hdr.has_display() ? values[2] : 0;
}

// Needs the header's format.
void read_cicp(std::string_view tag, Header& header) {
    const std::vector<int> codes = read_numbers(tag, Cicp::kLargest);
    if (codes.size() != 3) {
        return ignore(tag, "it takes H.273's primaries, transfer and matrix, as in XCICP=1,1,1", header);
    }
    const Cicp cicp{codes[0], codes[1], codes[2]};
    const Matrix matrix = matrix_of_code(cicp.matrix);
    const FormatInfo info = format_info(header.image.format);
    if (matrix == Matrix::identity && info.subsampling_x * info.subsampling_y > 1) {
        return ignore(tag, "the identity matrix needs 4:4:4", header);
    }
    header.metadata.cicp = cicp;
    if (info.model != PIXMILL_MODEL_YUV) return;
    header.image.matrix = matrix;
    if (matrix != Matrix::unspecified || cicp.matrix == Cicp::kUnspecified) return;
    header.notices.push_back({Notice::warning, text("the Y4M header names H.273's matrix {}, which pixmill lacks; "
                                                    "colours will be wrong in any other matrix or in RGB",
                                                    cicp.matrix)});
}

void keep_extension(std::string_view tag, Header& header) {
    // Bytes from 0xA0 on are left out of the test, since they are letters in Latin-1.
    const bool control =
        std::ranges::any_of(tag, [](unsigned char byte) { return byte < 0xA0 && (byte < ' ' || byte > '~'); });
    if (control && escaped(tag) != tag) return ignore(tag, "it holds control characters", header);
    header.metadata.extensions.emplace_back(tag);
}

Ratio halved(Ratio ratio) { return {ratio.numerator - ratio.numerator / 2, ratio.denominator - ratio.denominator / 2}; }

void read_colourspace(std::string_view tag, Image& image) {
    const std::string value = tag[0] == 'C' ? lower_case(tag.substr(1)) : value_of(tag);
    const auto found = std::ranges::find(colourspaces(), value, &Colourspace::tag);
    if (found == colourspaces().end() || !is_known_format(found->format)) {
        reject(tag, "names a pixel format that pixmill does not have");
    }
    image.format = found->format;
    image.siting = found->siting;
}

// A tag that is written if there is room.
struct OptionalTag {
    std::string tag;
    std::string meaning;
};

// The most needed comes first.
std::vector<OptionalTag> light_tags(const Image& image, const HdrMetadata& hdr) {
    const auto nits = [](uint32_t units) {
        return std::min<int64_t>((int64_t{units} + HdrMetadata::kUnitsPerNit / 2) / HdrMetadata::kUnitsPerNit,
                                 kLargestLevel);
    };
    std::vector<OptionalTag> tags;
    if (image.alpha == AlphaMode::premultiplied) tags.push_back({"XALPHA=PREMUL", "the tag for premultiplied alpha"});
    if (hdr.has_levels())
        tags.push_back({text("XCLL={},{}", nits(hdr.max_cll), nits(hdr.max_fall)), "MaxCLL and MaxFALL"});
    if (hdr.has_display()) {
        tags.push_back({text("XMDCV={},{},{}", code_of(hdr.chromaticities), nits(hdr.max_luminance),
                             std::min<uint32_t>(hdr.min_luminance, kLargestLevel)),
                        "the mastering display"});
    }
    return tags;
}

std::string required_tags(const Image& image, const Metadata& metadata, Range range) {
    const char scan = metadata.scan == Scan::progressive ? 'p' : metadata.scan == Scan::bottom_first ? 'b' : 't';
    std::string end = "C" + find_colourspace(image.format, image.siting)->tag;
    if (range != Range::unspecified) end += range == Range::full ? " XCOLORRANGE=FULL" : " XCOLORRANGE=LIMITED";
    const Cicp cicp = standard_codes(metadata.cicp);
    if (cicp != Cicp{}) end += text(" XCICP={},{},{}", cicp.primaries, cicp.transfer, cicp.matrix);

    // Only ratios with very large terms can make the line too long, and halving both terms barely changes those.
    constexpr int kLargestUsualAspectTerm = 999;
    Ratio rate = metadata.rate.numerator > 0 ? metadata.rate : kDefaultRate;
    Ratio aspect{image.aspect.numerator, image.aspect.denominator};
    while (true) {
        std::string line = text("{} W{} H{} F{}:{} I{} A{}:{} {}", kSignature, image.width, image.height,
                                rate.numerator, rate.denominator, scan, aspect.numerator, aspect.denominator, end);
        if (line.size() < kMostWrittenBytes) return line;
        Ratio& shortened = std::max(aspect.numerator, aspect.denominator) > kLargestUsualAspectTerm ? aspect : rate;
        shortened = halved(shortened);
    }
}

struct WrittenHeader {
    std::string line;
    std::vector<std::string> left_out{};

    bool add(const std::string& tag) {
        if (line.size() + 1 + tag.size() >= kMostWrittenBytes) return false;
        line += " " + tag;
        return true;
    }
};

WrittenHeader write_header(const Image& image, const Metadata& metadata) {
    const auto with_range = [&](Range range) {
        WrittenHeader header{required_tags(image, metadata, range)};
        for (const auto& [tag, meaning] : light_tags(image, metadata.hdr)) {
            if (!header.add(tag)) header.left_out.push_back(meaning);
        }
        return header;
    };
    WrittenHeader header = with_range(image.range);
    // Readers take YUV for limited range anyway, so that long tag is the one to give way.
    if (image.range == Range::limited && format_info(image.format).model == PIXMILL_MODEL_YUV) {
        const WrittenHeader shorter = with_range(Range::unspecified);
        if (shorter.left_out.size() < header.left_out.size()) header = shorter;
    }
    const Chromaticities& display = metadata.hdr.chromaticities;
    if (chromaticities_of_code(code_of(display)) != display)
        header.left_out.emplace_back("the mastering display's primaries, which are no standard set");
    for (const std::string& tag : metadata.extensions) header.add(tag);
    return header;
}

std::string raw_settings(const Image& image) {
    return text("{} {}", setting("from", image.format), setting("size", text("{}x{}", image.width, image.height)));
}

// FFmpeg 5 halves a chroma row's bytes where it should halve its samples.
WriterFault short_chroma_rows(const Image& image, const Layout& right) {
    return {
        static_cast<size_t>(right.frame_bytes - right.rows[1] - right.rows[2]),
        text("FFmpeg 5 writes each chroma row one byte short at odd widths above 8 bits. Have it write -f rawvideo, "
             "and read that with {}",
             raw_settings(image))};
}

WriterFault padded_rows(const Image& image, const Padding& padding) {
    return {static_cast<size_t>(padded_layout(image, padding).frame_bytes),
            text("GStreamer's y4menc (1.22) leaves its row padding in the file. Leave y4menc out, and read the raw "
                 "frames with {} {}",
                 raw_settings(image), padding_settings("in", padding))};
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
    std::string_view cicp;
    for (const std::string_view tag : std::span(tags).subspan(1)) {
        if (tag.empty()) continue;
        const std::string lower = lower_case(tag);
        if (lower.starts_with("xyscss=")) {
            older_colourspace = tag;
        } else if (lower.starts_with("xcolorrange=")) {
            read_range(tag, header);
        } else if (lower.starts_with("xcicp=")) {
            cicp = tag;
        } else if (lower.starts_with("xalpha=")) {
            read_alpha(tag, header);
        } else if (lower.starts_with("xcll=")) {
            read_levels(tag, header);
        } else if (lower.starts_with("xmdcv=")) {
            read_display(tag, header);
        } else if (!lower.starts_with("xlength=")) {  // That one is dropped, as the output's length may differ.
            switch (tag[0]) {
            case 'W': header.image.width = read_side(tag); break;
            case 'H': header.image.height = read_side(tag); break;
            case 'F': header.metadata.rate = read_ratio<Ratio>(tag); break;
            case 'A': header.image.aspect = read_ratio<PixelAspect>(tag); break;
            case 'I': read_scan(tag, header); break;
            case 'C': colourspace = tag; break;
            case 'X': keep_extension(tag, header); break;
            default: ignore(tag, "tags start with W, H, F, I, A, C or X", header);
            }
        }
    }
    if (header.image.width == 0) throw Failure("the Y4M header has no width (W)");
    if (header.image.height == 0) throw Failure("the Y4M header has no height (H)");
    read_colourspace(colourspace.empty() ? older_colourspace : colourspace, header.image);
    if (!cicp.empty()) read_cicp(cicp, header);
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

std::string header_line(const Image& image, const Metadata& metadata) {
    return write_header(image, metadata).line + "\n";
}

std::vector<std::string> metadata_left_out(const Image& image, const Metadata& metadata) {
    return write_header(image, metadata).left_out;
}

std::optional<WriterFault> known_fault(const Image& image) {
    const FormatInfo info = format_info(image.format);
    const Layout right = layout(image);
    if (right.planes != 3) return std::nullopt;
    if (info.depths[0] > 8) {
        if (info.subsampling_x == 1 || image.width % 2 == 0) return std::nullopt;
        return short_chroma_rows(image, right);
    }
    const Padding padding = gstreamer_padding(image, false);
    if (padding.empty()) return std::nullopt;
    return padded_rows(image, padding);
}

}  // namespace pixmill::apps::y4m
