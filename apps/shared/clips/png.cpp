#include "clips/png.hpp"

#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <exception>

#include "clips/png_chunks.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps::png {

// libpng reports errors by longjmp, which runs no destructors, and exceptions may not cross its frames.
// So a callback stores its exception here and jumps, and `run` throws it.
class Session {
public:
    explicit Session(std::string context) : context_(std::move(context)) {}

    // `calls` may hold nothing that has a destructor.
    template <class Calls>
    void run(Calls calls) {
        if (setjmp(png_jmpbuf(png)) != 0) std::rethrow_exception(failure_);
        calls();
    }

    template <class Work>
    static void call_back(png_structp png, Work work) {
        Session& session = of(png);
        try {
            work();
        } catch (...) {
            session.failure_ = std::current_exception();
        }
        if (session.failure_) png_longjmp(png, 1);
    }

    static void on_error(png_structp png, png_const_charp message) {
        call_back(png, [&] { throw Failure(text("{}: {}", of(png).context_, message)); });
    }

    static void on_warning(png_structp, png_const_charp) {}

    png_structp png = nullptr;
    png_infop info = nullptr;

private:
    static Session& of(png_structp png) { return *static_cast<Session*>(png_get_error_ptr(png)); }

    std::string context_;
    std::exception_ptr failure_;
};

namespace {

struct Encoder : Session {
    explicit Encoder(const std::string& name) : Session(text("cannot write {}", name)) {
        png = png_create_write_struct(PNG_LIBPNG_VER_STRING, static_cast<Session*>(this), on_error, on_warning);
        info = png_create_info_struct(png);
    }
    ~Encoder() { png_destroy_write_struct(&png, &info); }
};

void read_bytes(png_structp png, png_bytep data, size_t count) {
    Session::call_back(png, [&] {
        static_cast<ChunkStream*>(png_get_io_ptr(png))
            ->read(std::as_writable_bytes(std::span(data, count)), (png_get_io_state(png) & PNG_IO_CHUNK_HDR) != 0);
    });
}

void write_bytes(png_structp png, png_bytep data, size_t count) {
    Session::call_back(
        png, [&] { static_cast<system::File*>(png_get_io_ptr(png))->write(std::as_bytes(std::span(data, count))); });
}

int read_ancillary(png_structp png, png_unknown_chunkp chunk) {
    const std::string_view name(reinterpret_cast<const char*>(chunk->name), 4);
    static_cast<Ancillary*>(png_get_user_chunk_ptr(png))->read(name, {chunk->data, chunk->size});
    const bool ancillary = name[0] >= 'a';
    return ancillary ? 1 : -1;
}

// Keeps the top `bits` of one channel's samples, and widens them again as the library would: limited range by a shift,
// and full range so that white stays white.
void rewiden(std::span<std::byte> pixels, PixelKind kind, size_t channel, int bits, bool limited) {
    const int depth = kind.bits;
    const size_t sample_bytes = depth / 8;
    const size_t pixel_bytes = sample_bytes * (kind.alpha ? 4 : kind.colour ? 3 : 1);
    const uint32_t white = (1U << bits) - 1;
    std::vector<uint16_t> widened(white + 1);
    for (uint32_t code = 0; code <= white; ++code) {
        widened[code] = limited ? code << (depth - bits) : (code * ((1U << depth) - 1) + white / 2) / white;
    }
    auto* samples = reinterpret_cast<png_bytep>(pixels.data());
    for (size_t at = channel * sample_bytes; at < pixels.size(); at += pixel_bytes) {
        if (depth == 16) {
            png_save_uint_16(samples + at, widened[png_get_uint_16(samples + at) >> (depth - bits)]);
        } else {
            samples[at] = static_cast<png_byte>(widened[samples[at] >> (depth - bits)]);
        }
    }
}

class Decoder final : public ImageDecoder, private Session {
public:
    explicit Decoder(ByteReader& bytes) : Session(text("{} is a damaged PNG", bytes.name())), stream_(bytes) {
        png = png_create_read_struct(PNG_LIBPNG_VER_STRING, static_cast<Session*>(this), on_error, on_warning);
        info = png_create_info_struct(png);
    }
    ~Decoder() override { png_destroy_read_struct(&png, &info, nullptr); }

    // Apart from the constructor, so that the destructor runs if it throws.
    void read_header(ByteReader& bytes);
    void read(const ClipInfo& clip, std::span<std::byte> pixels) override;

private:
    ChunkStream stream_;
    Ancillary ancillary_;
    PixelKind kind_;
};

void Decoder::read_header(ByteReader& bytes) {
    if (info == nullptr) throw std::bad_alloc();
    run([&] {
        png_set_read_fn(png, &stream_, read_bytes);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours, below, come with a better message.
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // Text and profiles can inflate hugely.
        png_set_read_user_chunk_fn(png, &ancillary_, read_ancillary);
        png_read_info(png, info);
    });
    const int type = png_get_color_type(png, info);
    kind_.alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    kind_.colour = (type & PNG_COLOR_MASK_COLOR) != 0 || kind_.alpha;  // No format holds gray with alpha.
    kind_.bits = png_get_bit_depth(png, info) > 8 ? 16 : 8;
    Image& image = header_.image;
    image = checked_image(bytes.name(), nearest_format(kind_), png_get_image_width(png, info),
                          png_get_image_height(png, info));
    image.range = ancillary_.range;
    header_.metadata.cicp = ancillary_.cicp;
    header_.metadata.hdr = ancillary_.hdr;
    header_.oblong_pixels = ancillary_.oblong_pixels;
    if (ancillary_.animated) {
        header_.notices.push_back(
            {Notice::warning, text("{} is animated; only its still picture is read", bytes.name())});
    }

    constexpr int64_t kBestCompression = 1032;  // Deflate's.
    const auto least = static_cast<int64_t>(png_get_rowbytes(png, info)) * image.height / kBestCompression;
    if (bytes.remaining().value_or(least) < least) {
        throw Failure(
            text("{} is a damaged PNG: it is too short for {}x{} pixels", bytes.name(), image.width, image.height));
    }
}

void Decoder::read(const ClipInfo& clip, std::span<std::byte> pixels) {
    const PixelKind wanted = kind_of(clip.image.format);
    const int type = png_get_color_type(png, info);
    const int height = clip.image.height;
    const Ancillary ancillary = ancillary_;  // Chunks after the pixels do not count.
    const size_t row_bytes = pixels.size() / height;
    run([&] {
        png_set_expand(png);
        if (wanted.bits == 16) png_set_expand_16(png);
        if (wanted.colour) png_set_gray_to_rgb(png);
        if (wanted.alpha && !kind_.alpha) png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        if (png_get_rowbytes(png, info) != row_bytes) png_error(png, "its rows have an unexpected length");
        for (int row = 0; row < passes * height; ++row) {
            png_read_row(png, reinterpret_cast<png_bytep>(&pixels[row % height * row_bytes]), nullptr);
        }
        png_read_end(png, nullptr);
    });

    const int depth = kind_.bits;
    const bool reduced = clip.target_depth != 0 && clip.target_depth < depth;
    const bool stores_colour = (type & PNG_COLOR_MASK_COLOR) != 0;
    for (size_t channel = 0; channel < (wanted.alpha ? 4 : wanted.colour ? 3 : 1); ++channel) {
        const bool alpha = channel == 3;
        const int stated = ancillary.significant_bits[stores_colour ? channel : alpha ? 1 : 0];
        const int bits = reduced && stated > 0 && stated < depth ? stated : depth;
        const bool limited = !alpha && clip.image.range == Range::limited;
        // libpng has widened 8 bits to 16 as for full range.
        if (bits < depth || (limited && wanted.bits > depth)) rewiden(pixels, wanted, channel, bits, limited);
    }
}

}  // namespace

std::string nearest_format(PixelKind kind) {
    const bool deep = kind.bits > 8;
    if (kind.alpha) return deep ? "rgba64be" : "rgba";
    if (kind.colour) return deep ? "rgb48be" : "rgb24";
    return deep ? "gray16be" : "gray";
}

std::string stored_format(const std::string& asked) {
    std::string name = format_info(asked).name;
    if (name.ends_with("le")) name.replace(name.size() - 2, 2, "be");
    return name == nearest_format(kind_of(asked)) ? name : "";
}

std::unique_ptr<ImageDecoder> open(ByteReader& bytes) {
    auto decoder = std::make_unique<Decoder>(bytes);
    decoder->read_header(bytes);
    return decoder;
}

void write(system::File& file, const ClipInfo& clip, std::span<const std::byte> pixels) {
    const Image& image = clip.image;
    constexpr int kQuickLevel = 2;  // Frames are large and noisy: trying harder takes much longer and saves little.
    constexpr size_t kChunkBytes = 65536;
    const PixelKind kind = kind_of(image.format);
    const int type = kind.alpha ? PNG_COLOR_TYPE_RGB_ALPHA : kind.colour ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY;
    const size_t row_bytes = pixels.size() / image.height;
    const std::vector<Chunk> chunks = colour_chunks(image.range, standard_codes(clip.metadata.cicp), clip.metadata.hdr);
    Encoder encoder(file.name());
    png_structp png = encoder.png;
    if (encoder.info == nullptr) throw std::bad_alloc();
    encoder.run([&] {
        png_set_write_fn(png, &file, write_bytes, [](png_structp) {});
        png_set_compression_level(png, kQuickLevel);
        png_set_compression_buffer_size(png, kChunkBytes);
        png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB | PNG_FILTER_UP);
        png_set_IHDR(png, encoder.info, image.width, image.height, kind.bits, type, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
        png_write_info(png, encoder.info);
        for (const Chunk& chunk : chunks)
            png_write_chunk(png, reinterpret_cast<png_const_bytep>(chunk.name), chunk.data.data(), chunk.data.size());
        for (int row = 0; row < image.height; ++row) {
            png_write_row(png, reinterpret_cast<png_const_bytep>(&pixels[row * row_bytes]));
        }
        png_write_end(png, nullptr);
    });
}

}  // namespace pixmill::apps::png
