#include "clips/png.hpp"

#include <png.h>

#include <csetjmp>
#include <cstring>
#include <exception>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps::png {

// libpng reports errors by longjmp, which runs no destructors, and exceptions may not cross its frames.
// So a failure is parked here on one side of it and thrown on the other.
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
        auto& bytes = *static_cast<ByteReader*>(png_get_io_ptr(png));
        if (count > 0 && bytes.read(std::as_writable_bytes(std::span(data, count))) < count) {
            throw Failure(
                text("{} ends in the middle of a PNG picture, after {} bytes", bytes.name(), bytes.consumed()));
        }
    });
}

void write_bytes(png_structp png, png_bytep data, size_t count) {
    Session::call_back(
        png, [&] { static_cast<system::File*>(png_get_io_ptr(png))->write(std::as_bytes(std::span(data, count))); });
}

int notice_animation(png_structp png, png_unknown_chunkp chunk) {
    if (std::memcmp(chunk->name, "acTL", 4) == 0) *static_cast<bool*>(png_get_user_chunk_ptr(png)) = true;
    const bool ancillary = chunk->name[0] >= 'a';
    return ancillary ? 1 : -1;
}

}  // namespace

std::string Kind::format() const {
    if (alpha) return deep ? "rgba64be" : "rgba";
    if (colour) return deep ? "rgb48be" : "rgb24";
    return deep ? "gray16be" : "gray";
}

Kind kind_for(const std::string& format) {
    const FormatInfo info = format_info(format);
    return {info.model != PIXMILL_MODEL_GRAY, info.depths[3] > 0, info.depths[0] > 8};
}

struct Decoder::State : Session {
    explicit State(const std::string& name) : Session(text("{} is a damaged PNG", name)) {
        png = png_create_read_struct(PNG_LIBPNG_VER_STRING, static_cast<Session*>(this), on_error, on_warning);
        info = png_create_info_struct(png);
    }
    ~State() { png_destroy_read_struct(&png, &info, nullptr); }

    bool animated = false;
};

Decoder::Decoder(ByteReader& bytes) : state_(std::make_unique<State>(bytes.name())) {
    png_structp png = state_->png;
    png_infop info = state_->info;
    if (info == nullptr) throw std::bad_alloc();
    state_->run([&] {
        png_set_read_fn(png, &bytes, read_bytes);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours, below, come with a better message.
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // Text and profiles can inflate hugely.
        png_set_read_user_chunk_fn(png, &state_->animated, notice_animation);
        png_read_info(png, info);
    });
    size_ = {static_cast<int>(png_get_image_width(png, info)), static_cast<int>(png_get_image_height(png, info))};
    if (std::max(size_.width, size_.height) > PIXMILL_MAX_SIDE) {
        throw Failure(text("{} is too large: it is {}x{}, and the limit is {} a side", bytes.name(), size_.width,
                           size_.height, PIXMILL_MAX_SIDE));
    }
    const int type = png_get_color_type(png, info);
    kind_.alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    kind_.colour = (type & PNG_COLOR_MASK_COLOR) != 0 || kind_.alpha;  // No format holds gray with alpha.
    kind_.deep = png_get_bit_depth(png, info) > 8;
    checked_frame_bytes({kind_.format(), size_.width, size_.height});

    constexpr int64_t kBestCompression = 1032;  // Deflate's.
    const auto least = static_cast<int64_t>(png_get_rowbytes(png, info)) * size_.height / kBestCompression;
    if (bytes.remaining().value_or(least) < least) {
        throw Failure(
            text("{} is a damaged PNG: it is too short for {}x{} pixels", bytes.name(), size_.width, size_.height));
    }
}

Decoder::~Decoder() = default;

bool Decoder::animated() const { return state_->animated; }

void Decoder::read(Kind wanted, std::span<std::byte> pixels) {
    png_structp png = state_->png;
    const size_t row_bytes = pixels.size() / size_.height;
    state_->run([&] {
        png_set_expand(png);
        if (wanted.deep) png_set_expand_16(png);
        if (wanted.colour) png_set_gray_to_rgb(png);
        if (wanted.alpha && !kind_.alpha) png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, state_->info);
        if (png_get_rowbytes(png, state_->info) != row_bytes) png_error(png, "its rows have an unexpected length");
        for (int row = 0; row < passes * size_.height; ++row) {
            png_read_row(png, reinterpret_cast<png_bytep>(&pixels[row % size_.height * row_bytes]), nullptr);
        }
        png_read_end(png, nullptr);
    });
}

void write(system::File& file, const Image& image, std::span<const std::byte> pixels) {
    constexpr int kQuickLevel = 2;  // Frames are large and noisy: trying harder takes much longer and saves little.
    constexpr size_t kChunkBytes = 65536;
    const Kind kind = kind_for(image.format);
    const int type = kind.alpha ? PNG_COLOR_TYPE_RGB_ALPHA : kind.colour ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY;
    const size_t row_bytes = pixels.size() / image.height;
    Encoder encoder(file.name());
    png_structp png = encoder.png;
    if (encoder.info == nullptr) throw std::bad_alloc();
    encoder.run([&] {
        png_set_write_fn(png, &file, write_bytes, [](png_structp) {});
        png_set_compression_level(png, kQuickLevel);
        png_set_compression_buffer_size(png, kChunkBytes);
        png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB | PNG_FILTER_UP);
        png_set_IHDR(png, encoder.info, image.width, image.height, kind.deep ? 16 : 8, type, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
        png_write_info(png, encoder.info);
        for (int row = 0; row < image.height; ++row) {
            png_write_row(png, reinterpret_cast<png_const_bytep>(&pixels[row * row_bytes]));
        }
        png_write_end(png, nullptr);
    });
}

}  // namespace pixmill::apps::png
