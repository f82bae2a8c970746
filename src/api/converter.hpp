// The object behind the pixmill_converter handle: an engine, and what the C interface tells about it.
#pragma once

#include <memory>
#include <string>

#include "engine/engine.hpp"

struct pixmill_converter {
public:
    pixmill_converter(pixmill::Plan plan, pixmill::Options options);

    // Runs a checked job and waits.
    void run(const pixmill::Job& job) const { engine_->run(job, engine_->options().device); }

    [[nodiscard]] const std::shared_ptr<pixmill::stream::Engine>& engine() const { return engine_; }
    [[nodiscard]] const pixmill::cuda::Converter& cuda() const { return engine_->cuda(); }
    [[nodiscard]] const pixmill::Plan& plan() const { return engine_->plan(); }
    [[nodiscard]] const std::string& ptx() const { return engine_->ptx(); }
    [[nodiscard]] pixmill_converter_info info() const;
    [[nodiscard]] pixmill_stats stats() const;

private:
    std::shared_ptr<pixmill::stream::Engine> engine_;
    pixmill::stream::Verdict at_start_;
    pixmill_image source_;
    pixmill_image destination_;
    std::string plan_text_;
};
