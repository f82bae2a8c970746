// libFuzzer's entry to our own parsers. PIXMILL_FUZZ names the one to try; tests/fuzz/run builds and runs them all.
// A parser may refuse its input, but what it accepts must make sense.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "clips/dpx.hpp"
#include "clips/readers.hpp"
#include "clips/y4m.hpp"
#include "flags/values.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pixmill/options.hpp"

namespace pixmill::apps {
namespace {

void require(bool holds) {
    if (!holds) std::abort();
}

template <class Refusal, class Attempt>
void may_refuse(Attempt attempt) {
    try {
        attempt();
    } catch (const Refusal& refusal) {
        require(refusal.what()[0] != '\0');
    }
}

void check_header_round_trip(const ClipInfo& clip) {
    const std::string line = y4m::header_line(clip.image, clip.metadata);
    const y4m::Header again = y4m::parse_header(std::string_view(line).substr(0, line.size() - 1));
    require(line.size() <= 96 && describe(again.image) == describe(clip.image));
    const bool range_gave_way = again.image.range == Range::unspecified && clip.image.range == Range::limited &&
                                line.size() + std::string_view(" XCOLORRANGE=LIMITED").size() > 96;
    require((again.image.range == clip.image.range || range_gave_way) && again.image.siting == clip.image.siting);
    require(again.metadata.scan == clip.metadata.scan && again.metadata.cicp == clip.metadata.cicp);
    if (y4m::metadata_left_out(clip.image, clip.metadata).empty())
        require(again.metadata.hdr == clip.metadata.hdr && again.image.alpha == clip.image.alpha);
}

std::unique_ptr<ByteReader> file_of(std::string_view bytes) {
    static const int file = memfd_create("input", 0);
    require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
    return std::make_unique<ByteReader>(text("/proc/self/fd/{}", file));
}

void fuzz_y4m(std::string_view bytes) {
    may_refuse<Failure>([&] {
        const auto source = read_y4m(file_of(bytes), {});
        check_header_round_trip(source->clip());
        const size_t length = frame_bytes(source->clip().image);
        for (InputFrame frame; source->read(frame);) {
            require(bytes.find({reinterpret_cast<const char*>(frame.data), length}) != std::string_view::npos);
        }
    });
}

struct Picture {
    ClipInfo clip;
    std::vector<std::byte> pixels;
};

Picture read_dpx(ByteReader& bytes) {
    const auto decoder = dpx::open(bytes);
    const ClipInfo clip{Container::dpx, decoder->header().image, {}, decoder->header().metadata};
    require(frame_bytes(clip.image) <= 2 * static_cast<size_t>(*bytes.remaining()));
    Picture picture{clip, std::vector<std::byte>(frame_bytes(clip.image))};
    decoder->read(clip, picture.pixels);
    return picture;
}

// Most of a header is text that nothing reads, so the input stands for the other parts alone, and then the pixels.
std::string with_unread_fields(std::string_view bytes) {
    constexpr auto kParts = std::to_array<std::array<size_t, 2>>(
        {{0, 20}, {660, 4}, {768, 48}, {1628, 8}, {1724, 4}, {1940, 28}, {2048, std::string::npos}});
    std::string file;
    for (const auto& [offset, length] : kParts) {
        if (bytes.empty()) break;
        file.resize(offset);
        file += bytes.substr(0, length);
        bytes.remove_prefix(std::min(length, bytes.size()));
    }
    return file;
}

// A picture that is read comes back the same from our own writer.
void fuzz_dpx(std::string_view bytes) {
    std::optional<Picture> first;
    may_refuse<Failure>([&] { first = read_dpx(*file_of(with_unread_fields(bytes))); });
    if (!first || format_info(first->clip.image.format).model == PIXMILL_MODEL_YUV) return;
    const std::string path = file_of({})->path();
    system::File file = system::File::open_to_write(path);
    file.seek(0);  // It shares its position with every earlier one.
    dpx::write(file, first->clip, first->pixels);
    ByteReader written(path);
    const Picture again = read_dpx(written);
    require(describe(again.clip.image) == describe(first->clip.image) && again.pixels == first->pixels);
    require(again.clip.metadata.cicp == first->clip.metadata.cicp && written.remaining() == 0);
}

void fuzz_sizes(std::string_view typed) {
    may_refuse<UsageError>([&] {
        const Size size = parse_size(typed);
        require(parse_size(text("{}x{}", size.width, size.height)) == size && size.width > 0 && size.height > 0);
    });
    may_refuse<UsageError>([&] { require(parse_new_size(typed) != Size{}); });
    may_refuse<Error>([&] {
        Options options;
        set_option(options, "crop", with_plain_size(std::string(typed)));
        require(options.crop.width > 0 && options.crop.height > 0);
    });
    may_refuse<Error>([&] {
        Image image;
        set_option(image, "in-aspect", std::string(typed));
        require(image.aspect.numerator >= 0 && (image.aspect.numerator == 0) == (image.aspect.denominator == 0));
    });
    may_refuse<UsageError>([&] { require(parse_rate(typed).numerator > 0 && parse_rate(typed).denominator > 0); });
    may_refuse<UsageError>([&] {
        may_refuse<Error>([&] {
            require(padded_layout({"yuva420p", 3, 3}, {parse_strides(typed), parse_rows(typed)}).frame_bytes >= 26);
        });
    });
}

void fuzz_names(std::string_view typed) {
    may_refuse<Error>([&] {
        const std::string own_name = format_info(std::string(typed)).name;
        require(format_info(own_name).name == own_name);
    });
    may_refuse<UsageError>([&] { require(parse_choice(typed, {"bt709", "limited"}) < 2); });
    if (const auto sequence = Sequence::parse(typed)) {
        const std::string path = sequence->path(42);
        require(sequence->number_of(path.substr(path.rfind('/') + 1)) == 42);
    }
}

void fuzz_colours(std::string_view typed) {
    may_refuse<UsageError>([&] {
        const Colour colour = parse_colour(typed);
        for (const float value : {colour.red, colour.green, colour.blue, colour.alpha})
            require(value >= -1 && value <= 2);
    });
}

// The line that a refusal names, or 0 for a .cube that is accepted.
int64_t refused_line(std::string_view cube) {
    try {
        parse_cube_lut(cube);
    } catch (const Error& refusal) {
        const std::string_view message = refusal.what();
        require(message.starts_with("line ") &&
                std::ranges::all_of(message, [](char letter) { return letter >= ' '; }));
        const int64_t line = std::strtoll(refusal.what() + 5, nullptr, 10);
        require(line >= 1);
        return line;
    }
    return 0;
}

// A comment before the text changes nothing but the numbers of its lines.
void fuzz_cube(std::string_view cube) {
    if (cube.empty() || static_cast<unsigned char>(cube[0]) >= 0xEF)
        return may_refuse<Error>([&] { parse_cube_lut(cube); });
    const int64_t line = refused_line(cube);
    require(refused_line("# A comment\r\n" + std::string(cube)) == (line == 0 ? 0 : line + 1));
}

auto chosen_parser() {
    const char* setting = std::getenv("PIXMILL_FUZZ");
    const std::string choice = setting != nullptr ? setting : "";
    return std::array{fuzz_y4m, fuzz_sizes, fuzz_names, fuzz_colours, fuzz_cube, fuzz_dpx}[parse_choice(
        choice, {"y4m", "sizes", "names", "colours", "cube", "dpx"})];
}

}  // namespace
}  // namespace pixmill::apps

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const auto parser = pixmill::apps::chosen_parser();
    parser({reinterpret_cast<const char*>(data), size});
    return 0;
}

// Only frames for a GPU are pinned, and linking the real calls would bring in the whole library.
pixmill_status pixmill_memory_allocate(pixmill_storage, int32_t, size_t, void**) { std::abort(); }
pixmill_status pixmill_memory_release(void*) { std::abort(); }
