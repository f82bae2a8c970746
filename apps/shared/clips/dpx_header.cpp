#include "clips/dpx_header.hpp"

#include <algorithm>
#include <bit>

#include "clips/dpx.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps::dpx {
namespace {

// Where the fields lie. Those from kDataSign to kLinePadding are the first image element's.
enum Field : size_t {
    kImageOffset = 4,
    kVersion = 8,
    kFileBytes = 16,
    kDittoKey = 20,
    kGenericBytes = 24,
    kIndustryBytes = 28,
    kUserBytes = 32,
    kCreator = 160,
    kEncryptionKey = 660,
    kOrientation = 768,
    kElements = 770,
    kWidth = 772,
    kHeight = 776,
    kDataSign = 780,
    kLowCode = 784,
    kHighCode = 792,
    kDescriptor = 800,
    kTransfer = 801,
    kColorimetric = 802,
    kBits = 803,
    kPacking = 804,
    kEncoding = 806,
    kDataOffset = 808,
    kLinePadding = 812,
    kImagePadding = 816,
    kAspect = 1628,
    kFilmRate = 1724,
    kVideoRate = 1940,
    kBlackLevel = 1952,
    kWhiteLevel = 1964,
};

constexpr uint32_t kUndefined = 0xFFFFFFFF;
constexpr uint32_t kUserDefined = 0;

constexpr auto kDescriptors = std::to_array<Descriptor>({
    {6, Model::gray, "0"},
    {50, Model::rgb, "201"},
    {51, Model::rgb, "2013"},
    {52, Model::rgb, "3102"},
    {1, Model::gray, "0"},  // Red, green, blue or alpha alone.
    {2, Model::gray, "0"},
    {3, Model::gray, "0"},
    {4, Model::gray, "0"},
    {100, Model::yuv, "1020", 2},
    {102, Model::yuv, "102"},
    {103, Model::yuv, "1023"},
});

// The first row that fits is the one that is written. DPX's codes from 14 on are those of ST 268-2.
struct TagCode {
    uint32_t dpx;
    int cicp;
    int matrix = Cicp::kUnspecified;
};

constexpr auto kTransfers = std::to_array<TagCode>({
    {1, Cicp::kPrintingDensity},
    {2, 8},
    {3, Cicp::kLogarithmic},
    {6, 1},
    {5, 1},
    {7, 6},
    {8, 6},
    {9, 6},
    {13, Cicp::kPrintingDensity},
    {14, 14},
    {14, 15},
    {17, 16},
    {19, 18},
    {21, Cicp::kGamma26},
    {22, 13},
});

constexpr auto kColorimetrics = std::to_array<TagCode>({
    {6, 1, 1},
    {5, 1, 1},
    {7, 5, 5},
    {10, 5, 5},
    {8, 6, 6},
    {9, 6, 6},
    {8, 7, 6},
    {14, 9, 9},
    {15, 12},
    {16, 11},
    {18, Cicp::kAp0},
});

template <class Key>
TagCode find_tag(std::span<const TagCode> table, Key TagCode::*key, Key value) {
    const auto found = std::ranges::find(table, value, key);
    return found == table.end() ? TagCode{kUserDefined, Cicp::kUnspecified} : *found;
}

struct Fields {
    std::string_view bytes;
    bool big_endian;

    // A field past the header's end is undefined.
    template <int Bytes = 4>
    [[nodiscard]] uint32_t number(size_t at) const {
        return at + Bytes <= bytes.size() ? load<Bytes>(&bytes[at], big_endian) : kUndefined;
    }

    // Undefined is a NaN.
    [[nodiscard]] float real(size_t at) const { return std::bit_cast<float>(number(at)); }
};

void parse_tags(const Fields& fields, Header& header) {
    Image& image = header.picture.image;
    Metadata& metadata = header.picture.metadata;
    const uint32_t colorimetric = fields.number<1>(kColorimetric);
    const TagCode colours = find_tag(kColorimetrics, &TagCode::dpx, colorimetric);
    metadata.cicp.primaries = colours.cicp;
    // FFmpeg labels every picture linear in both fields, although that is no valid colorimetric.
    const uint32_t transfer = fields.number<1>(kTransfer);
    if (transfer != 2 || colorimetric != 2) metadata.cicp.transfer = find_tag(kTransfers, &TagCode::dpx, transfer).cicp;
    if (header.descriptor->model == Model::yuv) {
        metadata.cicp.matrix = colours.matrix;
        image.matrix = matrix_of_code(colours.matrix);
    }

    image.range = range_of_levels(fields.number(kLowCode), fields.number(kHighCode), header.bits);
    if (image.range == Range::unspecified)
        image.range = range_of_levels(fields.real(kBlackLevel), fields.real(kWhiteLevel), header.bits);

    metadata.rate = nearest_ratio(fields.real(kFilmRate));
    if (metadata.rate.numerator == 0) metadata.rate = nearest_ratio(fields.real(kVideoRate));
    if (const uint32_t down = fields.number(kAspect + 4); down != 0 && down != kUndefined) {
        const Ratio aspect = nearest_ratio(static_cast<double>(fields.number(kAspect)) / down);
        image.aspect = {aspect.numerator, aspect.denominator};
    }
}

}  // namespace

Cicp kept_tags(const Cicp& cicp) {
    return {find_tag(kColorimetrics, &TagCode::cicp, cicp.primaries).cicp,
            find_tag(kTransfers, &TagCode::cicp, cicp.transfer).cicp};
}

Header parse_header(std::string_view bytes, const std::string& name) {
    const auto damaged = [&](const std::string& cause) {
        return Failure(text("{} is a damaged DPX: {}", name, cause));
    };
    const auto unread = [&](const std::string& what) {
        return Failure(text("{} is a DPX with {}, which pixmill does not read", name, what));
    };
    if (!has_signature(bytes)) throw damaged("its signature is wrong");
    if (bytes.size() < kGenericHeaderBytes) throw damaged(text("it ends in its header, after {} bytes", bytes.size()));
    Header header{.big_endian = bytes.starts_with("SDPX")};
    Fields fields{bytes, header.big_endian};
    if (bytes.substr(kVersion).starts_with("V2.0HDR")) throw unread("the layout of ST 268-2 (V2.0HDR)");

    header.data_offset = fields.number(kImageOffset);
    if (header.data_offset < static_cast<int64_t>(kGenericHeaderBytes))
        throw damaged(text("its pixels start at byte {}, within its header", header.data_offset));
    fields.bytes = bytes.substr(0, header.data_offset);
    header.file_bytes = fields.number(kFileBytes);
    if (const uint32_t padding = fields.number(kLinePadding); padding != kUndefined) header.line_padding = padding;

    const uint32_t elements = fields.number<2>(kElements);
    if (elements > 1 && elements <= 8) throw unread(text("{} image elements", elements));
    const uint32_t key = fields.number(kEncryptionKey);
    if (key != kUndefined && key != 0) throw unread("encryption");
    if (fields.number(kDataSign) == 1) throw unread("signed samples");
    if (fields.number<2>(kEncoding) == 1) throw unread("run-length encoding");

    const uint32_t orientation = fields.number<2>(kOrientation);
    if (orientation >= 4 && orientation <= 7) throw unread(text("columns for lines (orientation {})", orientation));
    header.right_to_left = orientation == 1 || orientation == 3;
    header.bottom_to_top = orientation == 2 || orientation == 3;

    const int code = static_cast<int>(fields.number<1>(kDescriptor));
    const auto descriptor = std::ranges::find(kDescriptors, code, &Descriptor::code);
    if (descriptor == kDescriptors.end()) throw unread(text("the components of descriptor {}", code));
    header.descriptor = &*descriptor;
    header.bits = static_cast<int>(fields.number<1>(kBits));
    if (header.bits != 8 && header.bits != 10 && header.bits != 12 && header.bits != 16)
        throw unread(text("{}-bit samples", header.bits));
    if (header.bits % 8 != 0) {
        const uint32_t packing = fields.number<2>(kPacking);
        if (packing > 2) throw unread(text("packing method {}", packing));
        header.packing = static_cast<Packing>(packing);
    }

    const bool alpha = descriptor->planes.find('3') != std::string_view::npos;
    const std::string format = planar_name(descriptor->model, descriptor->pixels, 1, header.bits, alpha);
    header.picture.image = checked_image(name, format, fields.number(kWidth), fields.number(kHeight));
    if (header.picture.image.width % descriptor->pixels != 0) throw unread("4:2:2 at an odd width");
    parse_tags(fields, header);
    return header;
}

Header header_for(const ClipInfo& clip) {
    constexpr int64_t kUsualDataOffset = 8192;  // Players that read past the cache need whole sectors.
    const PixelKind kind = kind_of(clip.image.format);
    const bool is_disputed =
        !kind.colour && kind.bits == 10;  // Readers order a little-endian word's grays differently.
    return {.big_endian = is_disputed || !clip.image.format.ends_with("le"),
            .descriptor = &kDescriptors[kind.alpha    ? 2
                                        : kind.colour ? 1
                                                      : 0],
            .bits = kind.bits,
            .packing = kind.bits % 8 == 0 ? Packing::packed : Packing::filled_a,
            .data_offset = kUsualDataOffset,
            .picture = {clip.image, clip.metadata}};
}

std::string header_bytes(const Header& header) {
    std::string bytes(header.data_offset, '\0');
    const auto put = [&](size_t at, auto value) {
        store<4>(&bytes[at], header.big_endian, static_cast<uint32_t>(value));
    };
    const auto put_short = [&](size_t at, auto value) {
        store<2>(&bytes[at], header.big_endian, static_cast<uint32_t>(value));
    };
    const auto put_real = [&](size_t at, double value) { put(at, std::bit_cast<uint32_t>(static_cast<float>(value))); };
    const auto put_text = [&](size_t at, std::string_view value) { value.copy(&bytes[at], value.size()); };

    // Text that is undefined has no bit set, and a number every bit.
    const auto undefine = [&](size_t begin, size_t end) { std::fill(&bytes[begin], &bytes[end], '\xff'); };
    constexpr size_t kElementBytes = 72;
    for (size_t at = kDataSign; at < kDataSign + 8 * kElementBytes; at += kElementBytes) undefine(at, at + 40);
    undefine(1408, 1432);  // The source's offsets, centre and size.
    undefine(1620, 1644);  // Its border, pixel aspect and scanned size.
    undefine(1712, 1732);  // The film's numbers.
    undefine(1920, 1931);  // Television's, around a byte for alignment.
    undefine(1932, 1972);

    const Image& image = header.picture.image;
    const Metadata& metadata = header.picture.metadata;
    put_text(0, header.big_endian ? "SDPX" : "XPDS");
    put(kImageOffset, header.data_offset);
    put_text(kVersion, "V2.0");
    put(kFileBytes, header.file_bytes);
    put(kDittoKey, 1);
    put(kGenericBytes, kGenericHeaderBytes);
    put(kIndustryBytes, kHeaderBytes - kGenericHeaderBytes);
    put(kUserBytes, 0);
    put_text(kCreator, "pixmill");
    put(kEncryptionKey, kUndefined);
    put_short(kElements, 1);
    put(kWidth, image.width);
    put(kHeight, image.height);
    put(kDataSign, 0);
    bytes[kDescriptor] = static_cast<char>(header.descriptor->code);
    bytes[kTransfer] = static_cast<char>(find_tag(kTransfers, &TagCode::cicp, metadata.cicp.transfer).dpx);
    bytes[kColorimetric] = static_cast<char>(find_tag(kColorimetrics, &TagCode::cicp, metadata.cicp.primaries).dpx);
    bytes[kBits] = static_cast<char>(header.bits);
    put_short(kPacking, header.packing);
    put_short(kEncoding, 0);
    put(kDataOffset, header.data_offset);
    put(kLinePadding, 0);
    put(kImagePadding, 0);

    const auto [black, white] = levels_of_range(image.range, header.bits);
    put(kLowCode, black);
    put(kHighCode, white);
    put_real(kBlackLevel, black);  // FFmpeg looks for the range here.
    put_real(kWhiteLevel, white);
    if (image.aspect.numerator != 0) {
        put(kAspect, image.aspect.numerator);
        put(kAspect + 4, image.aspect.denominator);
    }
    if (metadata.rate.numerator != 0) {
        for (const Field field : {kFilmRate, kVideoRate})
            put_real(field, static_cast<double>(metadata.rate.numerator) / metadata.rate.denominator);
    }
    return bytes;
}

}  // namespace pixmill::apps::dpx
