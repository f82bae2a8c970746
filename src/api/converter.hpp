// The object behind the pixmill_converter handle: an engine, and what the C interface tells about it.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "api/guard.hpp"
#include "engine/engine.hpp"

struct pixmill_converter {
public:
    // `image_size` is the size of a pixmill_image in the caller's release.
    pixmill_converter(pixmill::Plan plan, pixmill::Options options, size_t image_size = sizeof(pixmill_image));

    // Runs a checked job and waits.
    void run(const pixmill::Job& job) const { engine_->run(job, engine_->options().device); }

    [[nodiscard]] const std::shared_ptr<pixmill::engine::Engine>& engine() const { return engine_; }
    [[nodiscard]] const pixmill::Plan& plan() const { return engine_->plan(); }
    [[nodiscard]] pixmill_converter_info info() const;
    [[nodiscard]] pixmill_stats stats() const;

    // Keeps a copy of a text that the C interface hands out, for as long as the converter lives.
    const char* keep(std::string text) const;

private:
    std::shared_ptr<pixmill::engine::Engine> engine_;
    pixmill::engine::BackendChoice at_start_;
    pixmill::api::CallerSized<pixmill_image> source_;
    pixmill::api::CallerSized<pixmill_image> destination_;
    std::string plan_text_;
    std::mutex* mutex_ = &pixmill::fork_safe_mutex();
    mutable std::set<std::string> kept_texts_;
};
