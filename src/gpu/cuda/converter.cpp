#include "gpu/cuda/converter.hpp"

#include "common/text.hpp"

namespace pixmill::cuda {
namespace {

[[noreturn]] void no_kernels() { fail(Status::unavailable, "this build has no CUDA kernels"); }

}  // namespace

Converter::Converter(const Plan& /*plan*/, int /*device*/) {}
void Converter::run(const Job& /*job*/) const { no_kernels(); }
void Converter::enqueue(const Job& /*job*/, Stream /*stream*/) const { no_kernels(); }
void Converter::enqueue(const JobList& /*jobs*/, Stream /*stream*/) const { no_kernels(); }
void Converter::prepare(Context /*context*/) const { no_kernels(); }
const std::string& Converter::ptx() const { no_kernels(); }

}  // namespace pixmill::cuda
