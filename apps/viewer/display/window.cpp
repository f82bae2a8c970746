#include <algorithm>
#include <cmath>

#include "display/compositor.hpp"
#include "display/show.hpp"
#include "display/swapchain.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

// After Vulkan's header, so that it declares its Vulkan calls.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace pixmill::view {
namespace {

constexpr Size kLeastOpeningSize{800, 540};

constexpr auto kSpecialKeys = std::to_array<std::pair<int, Key>>({
    {GLFW_KEY_BACKSPACE, kBackspace},
    {GLFW_KEY_ENTER, kEnter},
    {GLFW_KEY_KP_ENTER, kEnter},
    {GLFW_KEY_ESCAPE, kEscape},
    {GLFW_KEY_LEFT, kLeft},
    {GLFW_KEY_RIGHT, kRight},
    {GLFW_KEY_UP, kUp},
    {GLFW_KEY_DOWN, kDown},
    {GLFW_KEY_PAGE_UP, kPageUp},
    {GLFW_KEY_PAGE_DOWN, kPageDown},
    {GLFW_KEY_HOME, kHome},
    {GLFW_KEY_END, kEnd},
    {GLFW_KEY_F1, 'h'},
});

[[noreturn]] void fail_to_open(std::string_view advice) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw apps::Failure(
        apps::text("cannot open a window ({}); {}", cause != nullptr ? cause : "no reason given", advice));
}

// The picture's own size, as far as the screen has room and the overlay is legible.
Size opening_size(Size natural) {
    Size screen;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.width, &screen.height);
    }
    if (screen.width <= 0 || screen.height <= 0) screen = kLeastOpeningSize;
    const double scale = std::min({1.0, 0.9 * screen.width / natural.width, 0.9 * screen.height / natural.height});
    return {std::max(static_cast<int>(natural.width * scale), std::min(kLeastOpeningSize.width, screen.width)),
            std::max(static_cast<int>(natural.height * scale), std::min(kLeastOpeningSize.height, screen.height))};
}

GLFWwindow* open_window(Cleanup& cleanup, const std::optional<Size>& chosen, Size natural) {
    constexpr std::string_view kUsePng = "--png FILE needs no display";
    if (glfwInit() == GLFW_FALSE) fail_to_open(kUsePng);
    cleanup.on_exit(glfwTerminate);
    const Size size = chosen.value_or(opening_size(natural));
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow* window = glfwCreateWindow(size.width, size.height, "pixmill-view", nullptr, nullptr);
    if (window == nullptr) fail_to_open(kUsePng);
    return window;
}

Display display_of(GLFWwindow* window) {
    uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    if (extensions == nullptr) fail_to_open("install a driver for Vulkan, such as the package mesa-vulkan-drivers");
    return {{extensions, extensions + count}, [window](VkInstance instance) {
                VkSurfaceKHR surface = VK_NULL_HANDLE;
                check(glfwCreateWindowSurface(instance, window, nullptr, &surface), "attaching to the window");
                return surface;
            }};
}

class Window {
public:
    Window(const ShowSettings& settings, const SceneFactory& factory)
        : window_(open_window(glfw_, settings.window, factory.natural_size)),
          gpu_(settings.device, display_of(window_)),
          scene_(factory.make_scene(gpu_)),
          compositor_(gpu_, *scene_, true),
          commands_(gpu_) {
        listen();
        draw();
        for (const char key : settings.keys) press(key);
    }

    void run() {
        while (glfwWindowShouldClose(window_) == GLFW_FALSE) {
            const auto wait = stale_ && visible() ? 0.0 : scene_->time_to_wait();
            if (!wait) {
                glfwWaitEvents();
            } else if (*wait > 0) {
                glfwWaitEventsTimeout(*wait);
            } else {
                glfwPollEvents();
            }
            for (const auto& event : std::exchange(events_, {})) event(*this);
            if (scene_->advance()) stale_ = true;
            if (stale_) draw();
        }
    }

private:
    using Event = std::function<void(Window&)>;

    // Events run after GLFW has returned, since no exception may pass through it.
    static void post(GLFWwindow* window, Event event) {
        auto& self = *static_cast<Window*>(glfwGetWindowUserPointer(window));
        self.events_.push_back(std::move(event));
        self.stale_ = true;
    }

    void listen() {
        glfwSetWindowUserPointer(window_, this);
        glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { post(window, [](Window&) {}); });
        glfwSetFramebufferSizeCallback(
            window_, [](GLFWwindow* window, int, int) { post(window, [](Window& self) { self.swapchain_.reset(); }); });
        glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned letter) {
            if (letter <= '~') post(window, [letter](Window& self) { self.press(static_cast<Key>(letter)); });
        });
        glfwSetKeyCallback(window_, [](GLFWwindow* window, int code, int, int action, int) {
            for (const auto& special : kSpecialKeys) {
                if (special.first != code || action == GLFW_RELEASE) continue;
                post(window, [key = special.second](Window& self) { self.press(key); });
            }
        });
        glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
            const bool dragging = glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
            post(window, [=](Window& self) { self.move_pointer({x, y}, dragging); });
        });
        glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int entered) {
            if (entered == GLFW_FALSE) post(window, [](Window& self) { self.scene_->point_at({}); });
        });
        glfwSetScrollCallback(window_, [](GLFWwindow* window, double, double notches) {
            post(window, [notches](Window& self) {
                self.scene_->zoom(std::pow(kZoomStep, notches), self.pointer_.value_or(centre_of(self.size())));
            });
        });
    }

    [[nodiscard]] Size size() const {
        Size pixels;
        glfwGetFramebufferSize(window_, &pixels.width, &pixels.height);
        return pixels;
    }

    [[nodiscard]] bool visible() const {
        return size().width > 0 && size().height > 0 && glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE;
    }

    void press(Key key) {
        stale_ = true;
        if (!compositor_.press(key, size())) glfwSetWindowShouldClose(window_, GLFW_TRUE);
    }

    // On a high-DPI screen, the pointer's coordinates are coarser than pixels.
    void move_pointer(Point coordinates, bool dragging) {
        int width = 0;
        glfwGetWindowSize(window_, &width, nullptr);
        const double density = width > 0 ? static_cast<double>(size().width) / width : 1;
        const Point place{coordinates.x * density, coordinates.y * density};
        if (dragging && pointer_) scene_->pan({place.x - pointer_->x, place.y - pointer_->y});
        pointer_ = place;
        scene_->point_at(place);
    }

    void draw() {
        if (!visible()) return;
        if (!swapchain_) swapchain_.emplace(gpu_, size());
        if (swapchain_->size().width == 0) return swapchain_.reset();
        commands_.begin();
        const bool shown =
            swapchain_->show(commands_, compositor_.record(commands_, swapchain_->size(), swapchain_->blue_first()));
        if (!shown) swapchain_.reset();
        stale_ = scene_->after_showing() || !shown;
        const std::string title = apps::join(scene_->status(), " | ") + " - pixmill-view";
        if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
    }

    Cleanup glfw_;
    GLFWwindow* window_;
    Gpu gpu_;
    std::unique_ptr<Scene> scene_;
    Compositor compositor_;
    CommandBuffer commands_;
    std::optional<Swapchain> swapchain_;
    std::vector<Event> events_;
    std::optional<Point> pointer_;
    std::string title_;
    bool stale_ = true;
};

}  // namespace

void show_in_window(const ShowSettings& settings, const SceneFactory& factory) { Window(settings, factory).run(); }

}  // namespace pixmill::view
