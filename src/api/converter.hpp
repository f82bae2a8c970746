// The object behind the pixmill_converter handle: a plan, and the back ends that may run it.
#pragma once

#include <optional>
#include <string>

#include "cpu/converter.hpp"
#include "gpu/cuda/converter.hpp"
#include "plan/job.hpp"

struct pixmill_converter {
public:
    pixmill_converter(pixmill::Plan plan, pixmill::Options options);

    // Runs a checked job on the back end that fits its memory, and waits.
    void run(const pixmill::Job& job) const;

    // Refused if the caller named another back end.
    [[nodiscard]] const pixmill::cuda::Converter& cuda() const;

    [[nodiscard]] const pixmill::Plan& plan() const { return plan_; }
    [[nodiscard]] const std::string& ptx() const { return cuda_.ptx(); }
    [[nodiscard]] pixmill_converter_info info() const;

private:
    pixmill::Plan plan_;
    pixmill::Options options_;
    pixmill::Backend host_backend_;
    std::optional<pixmill::cpu::Converter> cpu_;
    pixmill::cuda::Converter cuda_;
    pixmill_image source_;
    pixmill_image destination_;
    std::string plan_text_;
    std::string backend_reason_;
};
