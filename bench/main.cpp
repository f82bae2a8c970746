// pixmill-peers: times pixmill beside other converters.
#include <algorithm>
#include <regex>

#include "bench/cuda_platform.hpp"
#include "bench/flags.hpp"
#include "bench/host_platform.hpp"
#include "flags/conversion_flags.hpp"
#include "flags/run.hpp"
#include "jobs.hpp"
#include "libraries.hpp"
#include "listing.hpp"
#include "messages/errors.hpp"
#include "messages/print.hpp"
#include "resizing.hpp"

namespace pixmill::bench {
namespace {

enum class Suite { pairs, headline, resizing, light };

struct Request {
    Suite suite = Suite::pairs;
    std::vector<apps::Size> sizes;  // None leaves each headline case its own.
    std::vector<bool> warm;
    std::vector<Library> libraries = cpu_libraries();
    std::regex filter{""};
    Options options{.backend = Backend::cpu, .threads = 1};
    Settings settings;
    Slice slice;
    bool json = false;

    [[nodiscard]] bool headline() const { return suite == Suite::headline; }
    [[nodiscard]] double usual_seconds() const { return headline() || suite == Suite::light ? 2 : 0.08; }
    [[nodiscard]] bool resizes() const { return suite == Suite::resizing; }
};

std::vector<std::string> library_names(const std::vector<Library>& libraries) {
    std::vector<std::string> names(libraries.size());
    std::ranges::transform(libraries, names.begin(), &Library::name);
    return names;
}

// Its value is a list with commas, which replaces `target`.
template <class Value, class Parse>
apps::Flag list_flag(std::string name, std::string help, std::vector<Value>& target, Parse parse) {
    return {std::move(name), "LIST", std::move(help), [&target, parse = std::move(parse)](const std::string& typed) {
                target.clear();
                for (const std::string_view word : apps::split(typed, ','))
                    target.push_back(parse(apps::trimmed(word)));
            }};
}

apps::Size parse_even_size(std::string_view typed) {
    const apps::Size size = apps::parse_size(typed);
    if (size.width % 2 != 0 || size.height % 2 != 0) throw apps::UsageError("the peers need an even width and height");
    return size;
}

apps::Flags request_flags(Request& request) {
    using apps::operator+;
    const std::vector<std::string> peers = library_names(request.libraries);
    apps::Flags flags{
        {"--only", "REGEX", "Run the pairs in whose name, such as `nv12 to bgra`, this is found.",
         [&request](const std::string& typed) { request.filter.assign(typed, std::regex::icase); }},
        list_flag("--size", request.suite == Suite::pairs ? "Default: 360p,720p,1080p." : "Default: each case's own.",
                  request.sizes, parse_even_size),
        list_flag("--cache", apps::text("warm, cold or both. Default: {}.", request.headline() ? "cold" : "warm"),
                  request.warm,
                  [](std::string_view word) {
                      return apps::parse_choice(word, {"warm", "cold"}) == 0;
                  }),
        list_flag("--peers", "Default: " + apps::join(peers, ",") + ".", request.libraries,
                  [peers](std::string_view word) { return cpu_libraries()[apps::parse_choice(word, peers)]; }),
        slice_flag(request.slice),
        apps::json_flag(request.json),
    };
    flags = flags +
            timing_flags(request.settings,
                         apps::text("{}{}", request.usual_seconds(), request.headline() ? ", or 0.2 on a GPU" : "")) +
            apps::backend_flags(request.options);
    std::erase_if(flags, [&](const apps::Flag& flag) {
        return flag.name == "--threads" || (flag.name == "--size" && request.resizes());
    });
    return flags;
}

void complete(Request& request) {
    Options& options = request.options;
    const bool cuda = request.headline() && options.backend == Backend::cuda;
    if (options.backend != Backend::cpu && !cuda) {
        throw apps::UsageError("--backend is cpu, or cuda for the headline cases");
    }
    if (!cuda && options.cpu_target.empty()) options.cpu_target = devices(Backend::cpu)[0].name;
    if (request.settings.seconds == 0) request.settings.seconds = cuda ? 0.2 : request.usual_seconds();
    if (request.warm.empty()) request.warm = {!request.headline()};
    if (request.sizes.empty() && request.suite == Suite::pairs) request.sizes = {{640, 360}, {1280, 720}, {1920, 1080}};
}

std::vector<Case> chosen_cases(const Request& request) {
    // The list is the same whichever peers are chosen, so that any of them can be timed on all of it.
    std::vector<Case> jobs = request.resizes() ? resizing_jobs() : listed_pairs(cpu_libraries());
    if (request.suite == Suite::light) jobs = light_cases({}, true);
    if (request.headline()) {
        jobs = headline_cases({});
        for (Case& job : jobs) {
            job = with_size(tagged_case(job.source.format, job.destination.format, {}), job.source.width,
                            job.source.height);
        }
    }
    std::erase_if(jobs, [&](const Case& job) {
        return !std::regex_search(pair_name(job) + (request.resizes() ? " " + tag_names(job) : ""), request.filter);
    });
    if (jobs.empty())
        throw apps::UsageError("there is no such pair; `pairs` has those of libyuv and OpenCV, where built");

    std::vector<Case> cases;
    for (Case& job : slice(jobs, request.slice.part, request.slice.parts)) {
        job.options.backend = request.options.backend;
        job.options.device = request.options.device;
        job.options.threads = request.options.threads;
        job.options.cpu_target = request.options.cpu_target;
        if (request.sizes.empty()) cases.push_back(job);
        for (const apps::Size size : request.sizes) cases.push_back(with_size(job, size.width, size.height));
    }
    return cases;
}

void compare(const Request& request, Platform& platform, const Comparer::Peers& peers) {
    const std::vector<Case> cases = chosen_cases(request);
    const bool cuda = platform.memory() == Memory::cuda;
    const std::vector<std::string> columns = cuda ? std::vector<std::string>{"NPP"} : library_names(request.libraries);
    std::FILE* const table = request.json ? stderr : stdout;
    peers(cases[0]);  // Limiting OpenCV may restart the program, which must come before any output.

    std::vector<Comparison> comparisons;
    std::vector<apps::JsonObject> objects;
    for (const bool warm : request.warm) {
        Comparer comparer(platform, cases, request.settings, warm, peers);
        const Conditions conditions = comparer.conditions();
        apps::put(table, listing_head(conditions, cuda ? conditions.card : request.options.cpu_target, columns,
                                      request.resizes()));
        for (const Case& job : cases) {
            const Comparison& comparison = comparisons.emplace_back(comparer.run(job));
            apps::put(table, listing_row(comparison, columns));
            std::fflush(table);
            for (apps::JsonObject& object : json_objects(comparison, conditions)) objects.push_back(std::move(object));
        }
    }
    apps::put(table, listing_summary(comparisons));
    if (request.json) apps::put(stdout, apps::to_json(objects));
}

int run(Request request) {
    complete(request);
    if (request.options.backend == Backend::cuda) {
        CudaPlatform platform(request.options.device);
        compare(request, platform, [&](const Case& job) { return cuda_peers(job, platform); });
        return 0;
    }
    HostPlatform platform(1);
    compare(request, platform, [&](const Case& job) {
        Implementations peers = cpu_peers(request.libraries, job);
        // Some headline formats have no peer, so a nearby job is better than none there.
        if (request.suite == Suite::pairs)
            std::erase_if(peers, [&](const auto& peer) { return !is_same_job(peer.job, job); });
        return peers;
    });
    return 0;
}

apps::Command command(Suite suite, const char* name, const char* summary) {
    auto request = std::make_shared<Request>();
    request->suite = suite;
    return {
        .name = name,
        .summary = summary,
        .description =
            "`pixmill` has the peers' matrix, range, siting and chroma filter, and `default` has its own siting and "
            "filter. A ratio is pixmill's time over the quickest peer's. --cpu-target limits the peers too.\n"
            "A peer whose output is far from pixmill's is a failure. With --json, the table goes to standard error.",
        .groups = {{"Flags", request_flags(*request)}},
        .examples = {{"From NV12, with AVX2", apps::text("pixmill-peers {} --only '^nv12 ' --cpu-target avx2", name)}},
        .run = [request] { return run(*request); },
    };
}

}  // namespace
}  // namespace pixmill::bench

int main(int argc, char** argv) {
    using pixmill::bench::command;
    using pixmill::bench::Suite;
    pixmill::apps::this_program = {"pixmill-peers", "time pixmill beside other converters"};
    return pixmill::apps::run_program(
        [] {
            return pixmill::apps::Commands{
                command(Suite::pairs, "pairs", "Time every pair that libyuv or OpenCV has, on one core"),
                command(Suite::headline, "headline",
                        "Time the headline cases of `pixmill bench`, on one core or on a GPU"),
                command(Suite::resizing, "resizing",
                        "Time resizing and turning beside the peers with the same filter, on one core"),
                command(Suite::light, "light", "Time HDR, a LUT and XYZ on pictures, on one core")};
        },
        {argv + 1, argv + argc});
}
