#include "clips/tiff.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "clips/tiff_handle.hpp"
#include "clips/tiff_tags.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps::tiff {
namespace {

static_assert(std::endian::native == std::endian::little, "libtiff's samples have the machine's byte order");

int channels_of(PixelKind kind) { return kind.alpha ? 4 : kind.colour ? 3 : 1; }

// Samples that are not whole bytes run on from each byte's highest bit.
uint32_t sample_at(const uint8_t* row, size_t index, int bits) {
    if (bits == 16) return row[2 * index] | row[2 * index + 1] << 8;
    const size_t end = (index + 1) * bits;
    uint32_t window = 0;
    for (size_t byte = index * bits / 8; byte < (end + 7) / 8; ++byte) window = window << 8 | row[byte];
    return window >> (-end % 8) & ((1U << bits) - 1);
}

class Decoder final : public ImageDecoder {
public:
    explicit Decoder(ByteReader& bytes) : bytes_(bytes), tiff_(bytes) {
        find_kind();
        header_.image = checked_image(bytes.name(), nearest_format(kind_), tiff_.value_or(TIFFTAG_IMAGEWIDTH, 0U),
                                      tiff_.value_or(TIFFTAG_IMAGELENGTH, 0U));
        kind_ = kind_of(header_.image.format);
        uint16_t count = 0;
        const uint16_t* extra = nullptr;
        if (kind_.alpha && tiff_.find(TIFFTAG_EXTRASAMPLES, count, extra) && count > 0 &&
            extra[0] == EXTRASAMPLE_ASSOCALPHA) {
            header_.image.alpha = AlphaMode::premultiplied;
        }
        find_blocks();
        read_tags(tiff_, bytes.name(), header_);
        if (const int unused = samples_ - colours_ - 1; colours_ != 0 && unused > 0) {
            header_.notices.push_back(
                {Notice::note, text("{} has {} that pixmill leaves out, after the one taken as alpha", bytes.name(),
                                    counted(unused, "more channel"))});
        }
        if (LIBTIFF(TIFFLastDirectory)(tiff_.get()) == 0)
            header_.notices.push_back(
                {Notice::warning, text("{} has more pages; only the first is read", bytes.name())});
    }

    void read(const ClipInfo& /*clip*/, std::span<std::byte> pixels) override {
        colours_ == 0 ? read_rendered(pixels) : read_blocks(pixels);
        bytes_.skip(tiff_.extent());
    }

private:
    [[noreturn]] void refuse(const std::string& what) const {
        throw Failure(text("{} is a TIFF with {}, which pixmill does not read", bytes_.name(), what));
    }

    void find_kind() {
        const auto compression = tiff_.value_or<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
        if (LIBTIFF(TIFFIsCODECConfigured)(compression) == 0) refuse(text("compression {}", compression));
        const auto sample_format = tiff_.value_or<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
        const bool floating = sample_format == SAMPLEFORMAT_IEEEFP;
        if (!floating && sample_format != SAMPLEFORMAT_UINT && sample_format != SAMPLEFORMAT_VOID)
            refuse("signed or complex samples");
        if (floating ? bits_ != 16 && bits_ != 32 : bits_ < 1 || bits_ > 16)
            refuse(text("{}-bit {}", bits_, floating ? "floats" : "integers"));

        const bool indexed = photometric_ == PHOTOMETRIC_PALETTE;
        if (floating && photometric_ != PHOTOMETRIC_RGB && photometric_ != PHOTOMETRIC_MINISBLACK)
            refuse(text("floats in photometric interpretation {}", photometric_));
        if (photometric_ > PHOTOMETRIC_PALETTE) return check_rendering();
        colours_ = photometric_ == PHOTOMETRIC_RGB ? 3 : 1;
        if (samples_ < colours_) refuse(text("RGB in {}", counted(samples_, "sample")));
        if (indexed && !tiff_.find(TIFFTAG_COLORMAP, palette_[0], palette_[1], palette_[2])) refuse("no palette");
        kind_ = {colours_ == 3 || indexed, samples_ > colours_, bits_, floating};
    }

    // libtiff itself makes 8-bit RGB of YCbCr, CMYK and L*a*b*.
    void check_rendering() {
        std::array<char, 1024> cause{};
        // TIFFRGBAImageOK alone passes some that cannot be rendered, such as 16-bit CMYK.
        TIFFRGBAImage trial{};
        if (LIBTIFF(TIFFRGBAImageBegin)(&trial, tiff_.get(), 1, cause.data()) == 0)
            refuse(text("such colours at {} ({})", counted(bits_, "bit"), escaped(cause.data())));
        LIBTIFF(TIFFRGBAImageEnd)(&trial);
        if (samples_ > (photometric_ == PHOTOMETRIC_SEPARATED ? 4 : 3)) refuse("alpha beside colours other than RGB");
        kind_ = {.colour = true};
    }

    // A block is a strip or a tile.
    void find_blocks() {
        const Image& image = header_.image;
        tiled_ = tiff_.find(TIFFTAG_TILEWIDTH, block_width_) && tiff_.find(TIFFTAG_TILELENGTH, block_height_);
        if (!tiled_) {
            block_width_ = image.width;
            block_height_ = std::min<uint32_t>(tiff_.value_or(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), image.height);
        }
        tiff_.check(block_width_ > 0 && block_height_ > 0);
        block_stride_ = (int64_t{block_width_} * (planar_ ? 1 : samples_) * bits_ + 7) / 8;
        if (block_stride_ > kMostFrameBytes / block_height_) {
            throw Failure(text("{} is too large: a {} of {}x{} takes more than {} GiB", bytes_.name(),
                               tiled_ ? "tile" : "strip", block_width_, block_height_, kMostFrameBytes >> 30));
        }
    }

    // Pages are taken only as they are written, so a file that lies about its size costs little.
    void read_rendered(std::span<std::byte> pixels) const {
        const Image& image = header_.image;
        const size_t count = pixels.size() / 3;
        const system::Pages rgba(count * 4);
        const int as_stored = tiff_.value_or<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
        tiff_.check(LIBTIFF(TIFFReadRGBAImageOriented)(tiff_.get(), image.width, image.height,
                                                       reinterpret_cast<uint32_t*>(rgba.data()), as_stored, 1) == 1);
        for (size_t pixel = 0; pixel < count; ++pixel) std::memcpy(&pixels[3 * pixel], rgba.data() + 4 * pixel, 3);
    }

    void read_blocks(std::span<std::byte> pixels) const {
        const Image& image = header_.image;
        const system::Pages block(block_stride_ * block_height_);
        const size_t stride = pixels.size() / image.height;
        for (int plane = 0; plane < (planar_ ? colours_ + (kind_.alpha ? 1 : 0) : 1); ++plane) {
            for (int64_t top = 0; top < image.height; top += block_height_) {
                const int64_t rows = std::min<int64_t>(block_height_, image.height - top);
                for (int64_t left = 0; left < image.width; left += block_width_) {
                    read_block(left, top, plane, {block.data(), static_cast<size_t>(block_stride_ * rows)});
                    for (int64_t row = 0; row < rows; ++row) {
                        copy_row(block.data() + row * block_stride_, plane,
                                 std::min<int64_t>(block_width_, image.width - left),
                                 &pixels[(top + row) * stride + left * (stride / image.width)]);
                    }
                }
            }
        }
    }

    void read_block(uint32_t x, uint32_t y, uint16_t plane, std::span<std::byte> block) const {
        TIFF* tiff = tiff_.get();
        const uint32_t index =
            tiled_ ? LIBTIFF(TIFFComputeTile)(tiff, x, y, 0, plane) : LIBTIFF(TIFFComputeStrip)(tiff, y, plane);
        const auto decode = tiled_ ? LIBTIFF(TIFFReadEncodedTile) : LIBTIFF(TIFFReadEncodedStrip);
        tiff_.check(decode(tiff, index, block.data(), std::ssize(block)) == std::ssize(block));
    }

    void copy_row(const std::byte* from, int plane, size_t width, std::byte* to) const {
        const int channels = channels_of(kind_);
        const size_t bytes = kind_.bits / 8;
        const bool same_values =
            bits_ == kind_.bits && (photometric_ == PHOTOMETRIC_RGB || photometric_ == PHOTOMETRIC_MINISBLACK);
        if (same_values && !planar_ && samples_ == channels && (colours_ == 3 || channels == 1)) {
            std::memcpy(to, from, width * channels * bytes);
            return;
        }
        for (int channel = 0; channel < channels; ++channel) {
            const int sample = channel == 3 ? colours_ : channel % colours_;
            if (planar_ && sample != plane) continue;
            for (size_t x = 0; x < width; ++x) {
                const size_t index = planar_ ? x : x * samples_ + sample;
                std::byte* target = to + (x * channels + channel) * bytes;
                if (same_values) {
                    std::memcpy(target, from + index * bytes, bytes);
                } else {
                    const uint32_t code =
                        code_for(sample_at(reinterpret_cast<const uint8_t*>(from), index, bits_), channel);
                    std::memcpy(target, &code, bytes);
                }
            }
        }
    }

    [[nodiscard]] uint32_t code_for(uint32_t stored, int channel) const {
        const uint32_t white = (1U << bits_) - 1;
        if (channel < 3 && photometric_ == PHOTOMETRIC_PALETTE) return palette_[channel][stored] >> (16 - kind_.bits);
        if (channel < 3 && photometric_ == PHOTOMETRIC_MINISWHITE) stored = white - stored;
        return (stored * ((1U << kind_.bits) - 1) + white / 2) / white;
    }

    ByteReader& bytes_;
    Handle tiff_;
    int bits_ = tiff_.value_or<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    int samples_ = tiff_.value_or<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    int photometric_ =
        tiff_.value_or<uint16_t>(TIFFTAG_PHOTOMETRIC, samples_ < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    bool planar_ = tiff_.value_or<uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    int colours_ = 0;  // The samples before alpha; 0 where libtiff renders the picture.
    PixelKind kind_;
    std::array<const uint16_t*, 3> palette_{};
    bool tiled_ = false;
    uint32_t block_width_ = 0;
    uint32_t block_height_ = 0;
    int64_t block_stride_ = 0;
};

// Uncompressed, which every reader takes and which keeps up with video.
void encode(const Handle& tiff, const ClipInfo& clip, std::span<const std::byte> pixels) {
    constexpr size_t kStripBytes = size_t{256} << 10;
    const Image& image = clip.image;
    const PixelKind kind = kind_of(image.format);
    const size_t stride = pixels.size() / image.height;
    const size_t rows = std::clamp<size_t>(kStripBytes / stride, 1, image.height);
    tiff.set(TIFFTAG_IMAGEWIDTH, image.width);
    tiff.set(TIFFTAG_IMAGELENGTH, image.height);
    tiff.set(TIFFTAG_BITSPERSAMPLE, kind.bits);
    tiff.set(TIFFTAG_SAMPLESPERPIXEL, channels_of(kind));
    tiff.set(TIFFTAG_SAMPLEFORMAT, kind.floating ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    tiff.set(TIFFTAG_PHOTOMETRIC, kind.colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    tiff.set(TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(rows));
    tiff.set(TIFFTAG_XRESOLUTION, 72.0);  // Baseline TIFF requires a resolution.
    tiff.set(TIFFTAG_YRESOLUTION, 72.0);
    tiff.set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    if (kind.alpha) {
        const uint16_t extra =
            image.alpha == AlphaMode::premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
        tiff.set(TIFFTAG_EXTRASAMPLES, 1, &extra);
    }
    write_tags(tiff, clip);
    for (uint32_t index = 0; !pixels.empty(); ++index) {
        const auto strip = pixels.first(std::min(rows * stride, pixels.size()));
        // libtiff changes the bytes only to swap or predict them.
        void* data = const_cast<std::byte*>(strip.data());
        tiff.check(LIBTIFF(TIFFWriteEncodedStrip)(tiff.get(), index, data, std::ssize(strip)) == std::ssize(strip));
        pixels = pixels.subspan(strip.size());
    }
    tiff.check(LIBTIFF(TIFFFlush)(tiff.get()) == 1);
}

}  // namespace

std::unique_ptr<ImageDecoder> open(ByteReader& bytes) { return std::make_unique<Decoder>(bytes); }

// Through memory, since libtiff goes back to the header and a pipe cannot.
void write(system::File& file, const ClipInfo& clip, std::span<const std::byte> pixels) {
    constexpr size_t kRoomForTags = size_t{256} << 10;
    std::string stored;
    stored.reserve(pixels.size() + kRoomForTags);
    encode(Handle(stored, file.name()), clip, pixels);
    file.write(std::as_bytes(std::span(stored)));
}

}  // namespace pixmill::apps::tiff
