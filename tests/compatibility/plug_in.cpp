// A C++ client of the first release. Its source must keep compiling, so it is never brought up to date.
#include <pixmill/interop.hpp>
#include <pixmill/pixmill.hpp>

#define CHECK(condition) \
    if (const bool holds = (condition); !holds) return __LINE__

extern "C" int failed_line() {
    using Pixels = std::array<uint8_t, 6>;
    const std::array<uint8_t, 4> white_and_black{128, 235, 128, 16};
    const Pixels expected{255, 255, 255, 0, 0, 0};

    const pixmill::Converter first({"uyvy422", 2, 1}, {.format = "rgb24"},
                                   {.backend = pixmill::Backend::cpu, .chroma_up = pixmill::ChromaUp::nearest});
    Pixels output{};
    first(std::as_bytes(std::span(white_and_black)), std::as_writable_bytes(std::span(output)));
    CHECK(output == expected);
    CHECK(first.source().matrix == pixmill::Matrix::bt709 && first.info().destination->width == 2);

    const pixmill::Converter second(first.source(), first.destination(), {.backend = pixmill::Backend::cpu});
    const pixmill::FramePool pool(second.destination(), {.frames = 1});
    const pixmill::PooledFrame frame = pool.acquire();
    pixmill::Queue queue(second, {.depth = 2});
    queue.submit(pixmill::wrap(second.source(), white_and_black.data()), frame).wait();
    CHECK(*static_cast<const Pixels*>(frame.planes[0]) == expected && queue.info().finished == 1);

    const pixmill::Frame right = pixmill::crop(second.destination(), frame, {1, 0, 1, 1});
    pixmill::fill({"rgb24", 1, 1}, right, {1, 0, 0}, {.backend = pixmill::Backend::cpu});
    CHECK(*static_cast<const Pixels*>(frame.planes[0]) == (Pixels{255, 255, 255, 255, 0, 0}));

    const std::vector<pixmill_device_info> targets = pixmill::devices(pixmill::Backend::cpu);
    CHECK(std::string(targets.back().name) == "portable" && pixmill::format_info("NV12").planes == 2);
    try {
        pixmill::layout({"no such format", 2, 1});
    } catch (const pixmill::Error& error) {
        CHECK(error.status() == pixmill::Status::unknown_format);
        return 0;
    }
    return __LINE__;
}
