#include "clips/sink.hpp"
#include "display/compositor.hpp"
#include "display/show.hpp"
#include "messages/print.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::view {

void show_in_png(const ShowSettings& settings, const SceneFactory& factory) {
    const Size size = settings.window.value_or(factory.natural_size);
    const Image saved{"rgb24", size.width, size.height};
    apps::Sink sink(settings.png, {.container = apps::Container::png, .image = saved, .frames = 1}, settings.force,
                    factory.inputs);
    const Gpu gpu(settings.device);
    const auto scene = factory.make_scene(gpu);
    Compositor compositor(gpu, *scene, false);
    const Buffer pixels = make_buffer(gpu, bytes_of(size), Place::host);
    CommandBuffer commands(gpu);
    const auto draw = [&] {
        do {
            commands.begin();
            commands.copy(compositor.record(commands, size, false), pixels, pixels.size());
            commands.submit();
            commands.wait();
        } while (scene->after_showing());
    };
    draw();
    for (const char key : settings.keys) {
        compositor.press(key, size);
        draw();
    }

    apps::FrameBuffer frame;
    Converter({"rgba", size.width, size.height}, saved)(pixels.bytes(), frame.bytes(sink.frame_bytes()));
    sink.write(frame);
    sink.finish();
    apps::put(stderr, apps::join(scene->status(), "\n") + "\n");
}

}  // namespace pixmill::view
