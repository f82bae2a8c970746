#include "backends/reference/provider.hpp"

#include "backends/reference/reference.hpp"
#include "common/float_mode.hpp"
#include "common/fork.hpp"

namespace pixmill::reference {
namespace {

class Converter final : public backends::Converter {
public:
    explicit Converter(const Plan& plan) : plan_(plan) {}

    [[nodiscard]] std::string describe(int /*device*/) const override { return {}; }

    void run(const Job& job, const backends::Placement& /*placement*/,
             backends::Progress* /*progress*/) const override {
        const StandardFloatMode mode;
        convert(plan_, job.source, job.destination, job.rows);
    }

    void run_boxes(const BoxJob& job) const override {
        const StandardFloatMode mode;
        convert(plan_, job);
    }

private:
    const Plan& plan_;
};

class Provider final : public backends::Provider {
public:
    [[nodiscard]] Backend id() const override { return Backend::reference; }

    [[nodiscard]] std::span<const Device> devices() const override {
        return made_once([] { return std::array{Device{"scalar", "plain C++ that defines the bytes"}}; });
    }

    [[nodiscard]] std::unique_ptr<backends::Converter> make_converter(const Plan& plan,
                                                                      const Options& /*options*/) const override {
        return std::make_unique<Converter>(plan);
    }
};

constexpr Provider kProvider;

}  // namespace

const backends::Provider& provider() { return kProvider; }

}  // namespace pixmill::reference
