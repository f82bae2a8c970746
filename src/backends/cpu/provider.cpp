#include "backends/cpu/provider.hpp"

#include "backends/cpu/converter.hpp"

namespace pixmill::cpu {
namespace {

class Adapter final : public backends::Converter {
public:
    Adapter(const Plan& plan, const Options& options) : converter_(plan, options.threads, options.cpu_target) {}

    [[nodiscard]] std::string describe(int /*device*/) const override { return converter_.describe(); }

    void run(const Job& job, const backends::Placement& /*placement*/,
             backends::Progress* /*progress*/) const override {
        converter_.run(job.source, job.destination, job.rows);
    }

    void run_boxes(const BoxJob& job) const override { converter_.run(job); }

private:
    cpu::Converter converter_;
};

class Provider final : public backends::Provider {
public:
    [[nodiscard]] Backend id() const override { return Backend::cpu; }
    [[nodiscard]] std::span<const Device> devices() const override { return targets(); }

    [[nodiscard]] std::unique_ptr<backends::Converter> make_converter(const Plan& plan,
                                                                      const Options& options) const override {
        return std::make_unique<Adapter>(plan, options);
    }
};

constexpr Provider kProvider;

}  // namespace

const backends::Provider& provider() { return kProvider; }

}  // namespace pixmill::cpu
