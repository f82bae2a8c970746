#include "clips/dpx.hpp"

#include <algorithm>

#include "clips/dpx_header.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps::dpx {
namespace {

using Line = std::vector<uint16_t>;  // A line's samples in the file's order, and room to finish the last word.

int64_t samples_in_line(const Header& header) {
    return header.picture.image.width / header.descriptor->pixels * std::ssize(header.descriptor->planes);
}

bool has_three_in_a_word(const Header& header) { return header.bits == 10 && header.packing != Packing::packed; }

int64_t whole_words(int64_t bytes) { return (bytes + 3) / 4 * 4; }

// Before the padding to 32 bits that the standard asks of every line.
int64_t bytes_in_line(const Header& header) {
    const int64_t samples = samples_in_line(header);
    if (has_three_in_a_word(header)) return (samples + 2) / 3 * 4;
    if (header.bits % 8 == 0 || header.packing != Packing::packed) return samples * (header.bits == 8 ? 1 : 2);
    return (samples * header.bits + 31) / 32 * 4;
}

// The lowest bit of each of a word's three samples. Colour starts at the top, but a lone component at the bottom.
std::array<int, 3> shifts_in_word(const Header& header) {
    const int spare = header.packing == Packing::filled_a ? 2 : 0;
    if (header.descriptor->model == Model::gray) return {spare, spare + 10, spare + 20};
    return {spare + 20, spare + 10, spare};
}

int shift_in_half_word(const Header& header) { return header.packing == Packing::filled_a ? 16 - header.bits : 0; }

void unpack(const Header& header, const std::byte* bytes, Line& line) {
    const int64_t count = samples_in_line(header);
    const bool big_endian = header.big_endian;
    const int bits = header.bits;
    const uint32_t mask = (1U << bits) - 1;
    if (bits == 8) {
        for (int64_t at = 0; at < count; ++at) line[at] = load<1>(bytes + at, big_endian);
    } else if (has_three_in_a_word(header)) {
        const auto [first, second, third] = shifts_in_word(header);
        for (int64_t at = 0; at < count; at += 3, bytes += 4) {
            const uint32_t word = load<4>(bytes, big_endian);
            line[at] = word >> first & mask;
            line[at + 1] = word >> second & mask;
            line[at + 2] = word >> third & mask;
        }
    } else if (bits == 16 || header.packing != Packing::packed) {
        const int shift = shift_in_half_word(header);
        for (int64_t at = 0; at < count; ++at) line[at] = load<2>(bytes + 2 * at, big_endian) >> shift & mask;
    } else {  // Samples run on from each word's lowest bit into the next word.
        uint64_t held = 0;
        for (int64_t at = 0, held_bits = 0; at < count; ++at, held >>= bits, held_bits -= bits) {
            if (held_bits < bits) {
                held |= uint64_t{load<4>(bytes, big_endian)} << held_bits;
                held_bits += 32;
                bytes += 4;
            }
            line[at] = held & mask;
        }
    }
}

// For the packings of header_for.
void pack(const Header& header, const Line& line, std::byte* bytes) {
    const int64_t count = samples_in_line(header);
    const bool big_endian = header.big_endian;
    if (header.bits == 8) {
        for (int64_t at = 0; at < count; ++at) store<1>(bytes + at, big_endian, line[at]);
    } else if (has_three_in_a_word(header)) {
        const auto [first, second, third] = shifts_in_word(header);
        for (int64_t at = 0; at < count; at += 3, bytes += 4) {
            const uint32_t word =
                uint32_t{line[at]} << first | uint32_t{line[at + 1]} << second | uint32_t{line[at + 2]} << third;
            store<4>(bytes, big_endian, word);
        }
    } else {
        const int shift = shift_in_half_word(header);
        for (int64_t at = 0; at < count; ++at) store<2>(bytes + 2 * at, big_endian, line[at] << shift);
    }
}

// Calls `visit(index in the line, offset in the frame)` for each sample of line `y`.
template <class Visit>
void for_each_sample(const Header& header, const Layout& planes, int y, Visit visit) {
    const std::string_view order = header.descriptor->planes;
    const Image& image = header.picture.image;
    const int64_t count = samples_in_line(header);
    const int64_t sample_bytes = header.bits == 8 ? 1 : 2;
    const int64_t row = header.bottom_to_top ? image.height - 1 - y : y;
    for (int plane = 0; plane < planes.planes; ++plane) {
        const char digit = static_cast<char>('0' + plane);
        const int64_t every = std::ssize(order) / std::ranges::count(order, digit);
        const int64_t step = header.right_to_left ? -sample_bytes : sample_bytes;
        int64_t offset = planes.offsets[plane] + row * planes.strides[plane];
        if (header.right_to_left) offset += planes.row_bytes[plane] - sample_bytes;
        for (auto at = static_cast<int64_t>(order.find(digit)); at < count; at += every, offset += step)
            visit(at, offset);
    }
}

class Decoder final : public ImageDecoder {
public:
    explicit Decoder(ByteReader& bytes) : bytes_(bytes), file_(peek_header(bytes)), stride_(find_stride()) {
        header_ = file_.picture;
    }

    void read(const ClipInfo& clip, std::span<std::byte> pixels) override {
        const Layout planes = layout(clip.image);
        std::vector<std::byte> stored(bytes_in_line(file_));
        Line line(samples_in_line(file_) + 2);
        const int64_t start = bytes_.consumed();
        bytes_.skip(file_.data_offset);
        for (int y = 0; y < clip.image.height; ++y) {
            if (bytes_.read(stored) < stored.size()) throw Failure(text("{} ends in line {}", bytes_.name(), y));
            bytes_.skip(stride_ - stored.size());
            unpack(file_, stored.data(), line);
            const auto put = [from = line.data(), to = pixels.data(), deep = file_.bits > 8](int64_t at,
                                                                                             int64_t offset) {
                deep ? store<2>(to + offset, false, from[at]) : store<1>(to + offset, false, from[at]);
            };
            for_each_sample(file_, planes, y, put);
        }
        const int64_t trailer = file_.file_bytes - (bytes_.consumed() - start);
        if (trailer > 0 && !starts_picture(0)) bytes_.skip(trailer);
    }

private:
    // Waits for no more of a pipe than the smallest picture has.
    static Header peek_header(ByteReader& bytes) {
        const Header generic = parse_header(bytes.peek(kGenericHeaderBytes), bytes.name());
        return parse_header(bytes.peek(std::min<int64_t>(generic.data_offset, kHeaderBytes)), bytes.name());
    }

    // Some writers leave out the padding of lines, or state padding that is not there. Only an end that fits exactly
    // shows that, since the file might also have been cut.
    [[nodiscard]] int64_t find_stride() const {
        const Image& image = file_.picture.image;
        const auto end_with = [&](int64_t stride) { return file_.data_offset + stride * image.height; };
        const int64_t tight = bytes_in_line(file_);
        const int64_t stated = whole_words(tight) + file_.line_padding;
        const int64_t length = bytes_.available(end_with(stated));
        for (const int64_t stride : {tight, whole_words(tight), stated}) {
            const int64_t end = end_with(stride);
            if (length == end || (length > end && starts_picture(end))) return stride;
        }
        throw Failure(text("{} is a damaged DPX: it has {} bytes, but {}x{} pixels need {}", bytes_.name(), length,
                           image.width, image.height, end_with(stated)));
    }

    [[nodiscard]] bool starts_picture(int64_t offset) const {
        std::string start(4, '\0');
        bytes_.peek_at(offset, std::as_writable_bytes(std::span(start)));
        return has_signature(start);
    }

    ByteReader& bytes_;
    Header file_;
    int64_t stride_;
};

}  // namespace

std::string nearest_format(PixelKind kind) {
    const int bits = kind.bits <= 8 ? 8 : kind.bits <= 10 ? 10 : kind.bits <= 12 ? 12 : 16;
    const std::string little =
        planar_name(kind.colour || kind.alpha ? Model::rgb : Model::gray, 1, 1, bits, kind.alpha);
    const std::string big = bits == 8 ? little : little.substr(0, little.size() - 2) + "be";
    return is_known_format(big) ? big : little;
}

std::unique_ptr<ImageDecoder> open(ByteReader& bytes) { return std::make_unique<Decoder>(bytes); }

void write(system::File& file, const ClipInfo& clip, std::span<const std::byte> pixels) {
    constexpr int kLinesAtOnce = 64;
    Header header = header_for(clip);
    const int64_t stride = whole_words(bytes_in_line(header));
    header.file_bytes = header.data_offset + stride * clip.image.height;
    const std::string start = header_bytes(header);
    file.write(std::as_bytes(std::span(start)));

    const Layout planes = layout(clip.image);
    std::vector<std::byte> stored(stride * kLinesAtOnce);
    Line line(samples_in_line(header) + 2);
    const auto get = [from = pixels.data(), to = line.data(), deep = header.bits > 8,
                      big_endian = clip.image.format.ends_with("be")](int64_t at, int64_t offset) {
        to[at] = deep ? load<2>(from + offset, big_endian) : load<1>(from + offset, big_endian);
    };
    for (int top = 0; top < clip.image.height; top += kLinesAtOnce) {
        const int lines = std::min(kLinesAtOnce, clip.image.height - top);
        for (int y = 0; y < lines; ++y) {
            for_each_sample(header, planes, top + y, get);
            pack(header, line, &stored[y * stride]);
        }
        file.write(std::span(stored).first(lines * stride));
    }
}

}  // namespace pixmill::apps::dpx
