// pixmill-peers: the headline cases through pixmill and other converters, as JSON on standard output.
#include <algorithm>

#include "bench/cuda_rig.hpp"
#include "bench/flags.hpp"
#include "bench/host_rig.hpp"
#include "contest.hpp"
#include "flags/conversion_flags.hpp"
#include "messages/errors.hpp"
#include "messages/json.hpp"
#include "messages/print.hpp"
#include "peers.hpp"
#include "pictures.hpp"

namespace pixmill::bench {
namespace {

// zimg demands 64-byte rows, in chroma planes too.
constexpr int kWidthMultiple = 128;

struct Request {
    Case model;
    Settings settings;
    Slice slice;
};

apps::Flags request_flags(Request& request) {
    apps::Flags flags =
        apps::backend_flags(request.model.options) + timing_flags(request.settings, "2, or 0.2 on a GPU");
    std::erase_if(flags, [](const apps::Flag& flag) { return flag.name == "--threads"; });
    flags.push_back(apps::size_flag("The size of every case, in place of its own.", request.model.source));
    flags.push_back(slice_flag(request.slice));
    return flags;
}

// Returns false if help was asked for, and given.
bool read_arguments(const apps::Flags& flags, const std::vector<std::string>& arguments) {
    for (size_t index = 0; index < arguments.size(); index += 2) {
        const std::string& word = arguments[index];
        if (word == "--help") {
            apps::print("Times pixmill beside other converters, on one core or on a GPU, and prints JSON.\n\n");
            for (const apps::Flag& flag : flags) apps::print("  {} {}\n      {}\n", flag.name, flag.value, flag.help);
            return false;
        }
        const auto flag =
            std::find_if(flags.begin(), flags.end(), [&](const auto& known) { return known.name == word; });
        if (flag == flags.end()) throw apps::UsageError("unknown flag " + word + "; --help lists them");
        if (index + 1 == arguments.size()) throw apps::UsageError(word + " needs a value");
        flag->set(arguments[index + 1]);
    }
    return true;
}

// Null where the entry does the case itself.
apps::JsonValue nearby_job(const Case& job, const Case& done) {
    if (done.destination.matrix != job.destination.matrix) return std::string(name(done.destination.matrix));
    if (is_pair(done, job.source.format, job.destination.format)) return nullptr;
    return done.source.format + " to " + done.destination.format;
}

apps::JsonObject score_object(const Case& job, const Score& score, Timing copy, const Conditions& conditions) {
    const auto text_or_null = [](const std::string& words) { return words.empty() ? nullptr : apps::JsonValue(words); };
    return {
        {"from", job.source.format},
        {"to", job.destination.format},
        {"width", int64_t{job.source.width}},
        {"height", int64_t{job.source.height}},
        {"backend", std::string(name(job.options.backend))},
        {"cpu_target", text_or_null(job.options.cpu_target)},
        {"program", score.entry.program},
        {"version", score.entry.version},
        {"settings", score.entry.settings},
        {"nearby", nearby_job(job, score.entry.job)},
        {"ms", score.timing.ms},
        {"copy_ms", copy.ms},
        {"min_ms", score.timing.min_ms},
        {"min_copy_ms", copy.min_ms},
        {"largest_error", score.largest_error ? apps::JsonValue(*score.largest_error) : nullptr},
        {"machine", conditions.machine},
        {"card", text_or_null(conditions.card)},
        {"method", conditions.method},
    };
}

void complete(Request& request) {
    const Image& size = request.model.source;
    if (size.width != 0 && (size.width % kWidthMultiple != 0 || size.height % 2 != 0 || size.height < kPatchSide)) {
        throw apps::UsageError(apps::text("the peers need a width that is a multiple of {}, and an even height from {}",
                                          kWidthMultiple, kPatchSide));
    }
    Options& options = request.model.options;
    options.threads = 1;
    if (options.backend == Backend::automatic) options.backend = Backend::cpu;
    if (options.backend == Backend::cpu && options.cpu_target.empty())
        options.cpu_target = devices(Backend::cpu)[0].name;
    if (request.settings.seconds == 0) request.settings.seconds = options.backend == Backend::cuda ? 0.2 : 2;
}

void run_cases(const Request& request, Rig& rig, const std::function<Entries(const Case&)>& peers) {
    const auto cases = slice(headline_cases(request.model), request.slice.part, request.slice.parts);
    const Conditions conditions = describe_conditions(rig, request.settings);
    Contest contest(rig, cases, request.settings);
    std::vector<apps::JsonObject> objects;
    for (const Case& job : cases) {
        apps::put(stderr, apps::text("  {} to {}\n", job.source.format, job.destination.format));
        const Outcome outcome = contest.run(job, peers(job));
        for (const Score& score : outcome.scores) objects.push_back(score_object(job, score, outcome.copy, conditions));
    }
    apps::put(stdout, apps::to_json(objects));
}

void run_peers(const std::vector<std::string>& arguments) {
    Request request;
    if (!read_arguments(request_flags(request), arguments)) return;
    complete(request);
    if (request.model.options.backend == Backend::cuda) {
        CudaRig rig(request.model.options.device);
        run_cases(request, rig, [&](const Case& job) { return cuda_peers(job, rig); });
    } else {
        HostRig rig(1);
        run_cases(request, rig, cpu_peers);
    }
}

}  // namespace
}  // namespace pixmill::bench

int main(int argc, char** argv) {
    try {
        pixmill::bench::run_peers({argv + 1, argv + argc});
        return std::fflush(stdout) == 0 ? 0 : 1;
    } catch (const pixmill::apps::UsageError& error) {
        pixmill::apps::note(error.what());
        return 2;
    } catch (const std::exception& error) {
        pixmill::apps::note(error.what());
        return 1;
    }
}
