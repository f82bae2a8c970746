#include "bench/routes.hpp"

#include <algorithm>

#include "bench/route_timer.hpp"
#include "messages/errors.hpp"
#include "messages/json.hpp"
#include "messages/print.hpp"

namespace pixmill::bench {
namespace {

constexpr auto kRouteSizes = std::to_array<std::pair<int, int>>(
    {{320, 240}, {640, 360}, {1280, 720}, {1920, 1080}, {2048, 1152}, {3840, 2160}, {7680, 4320}});

// By rising size.
std::vector<Case> route_cases(Case model) {
    const bool usual = model.source.format.empty();
    const std::string from = usual ? "vuya_4444_32f" : model.source.format;
    const std::string to = usual ? "ayuv64le" : model.destination.format;
    if (model.source.width != 0) return {pair_case(model, from, to)};
    std::vector<Case> cases;
    for (const auto& [width, height] : kRouteSizes) {
        model.source.width = width;
        model.source.height = height;
        cases.push_back(pair_case(model, from, to));
    }
    return cases;
}

double route_ms(const std::vector<RouteTime>& times, std::string_view route, Storage storage) {
    const auto is_it = [&](const RouteTime& time) { return time.route == route && time.storage == storage; };
    return std::find_if(times.begin(), times.end(), is_it)->timing.ms;
}

// The times that a route is compared with.
struct Baselines {
    Baselines(const std::vector<RouteTime>& times, Storage storage)
        : bus_ms(std::max(route_ms(times, "upload", Storage::pinned), route_ms(times, "download", Storage::pinned))),
          blocking_ms(route_ms(times, "blocking", Storage::pageable)),
          better_ms(std::min(route_ms(times, "cpu", storage), route_ms(times, "cuda", storage))) {}

    double bus_ms;
    double blocking_ms;
    double better_ms;
};

std::string route_table(const Case& job, const std::vector<RouteTime>& times) {
    std::string table =
        apps::text("\n{} to {}, {}x{}\n{:<12} {:<9} {:>8} {:>7} {:>9}\n", job.source.format, job.destination.format,
                   job.source.width, job.source.height, "route", "memory", "ms", "of bus", "blocking");
    for (const RouteTime& time : times) {
        const Baselines against(times, time.storage);
        const double ms = time.timing.ms;
        table += apps::text("{:<12} {:<9} {:>8.4g} {:>6.0f}% {:>8.1f}x", time.route, name(time.storage), ms,
                            100 * against.bus_ms / ms, against.blocking_ms / ms);
        if (!time.reason.empty()) table += apps::text("  {:.2f}x the better back end's time", ms / against.better_ms);
        table += time.correct ? "\n" : "  WRONG\n";
    }
    return table;
}

apps::JsonObject route_object(const Case& job, const RouteTime& time, const Baselines& against,
                              const Conditions& conditions) {
    return {
        {"from", job.source.format},
        {"to", job.destination.format},
        {"width", int64_t{job.destination.width}},
        {"height", int64_t{job.destination.height}},
        {"route", time.route},
        {"memory", std::string(name(time.storage))},
        {"threads", int64_t{job.options.threads}},
        {"ms", time.timing.ms},
        {"min_ms", time.timing.min_ms},
        {"bus_ms", against.bus_ms},
        {"blocking_ms", against.blocking_ms},
        {"correct", time.correct},
        {"reason", time.reason.empty() ? apps::JsonValue(nullptr) : apps::JsonValue(time.reason)},
        {"machine", conditions.machine},
        {"card", conditions.card},
        {"method", conditions.method},
    };
}

}  // namespace

void report_routes(const Case& model, const Settings& settings, bool json) {
    const std::vector<Case> cases = route_cases(model);
    RouteTimer routes(cases.back(), settings);
    const Conditions conditions = routes.conditions();
    if (!json)
        apps::print("machine  {}\ncard     {}\nmethod   {}\n", conditions.machine, conditions.card, conditions.method);
    std::vector<apps::JsonObject> objects;
    long long wrong = 0;
    for (const Case& job : cases) {
        const std::vector<RouteTime> times = routes.run(job);
        if (!json) apps::put(stdout, route_table(job, times));
        std::fflush(stdout);
        for (const RouteTime& time : times) {
            objects.push_back(route_object(job, time, Baselines(times, time.storage), conditions));
            wrong += time.correct ? 0 : 1;
        }
    }
    if (json) apps::put(stdout, apps::to_json(objects));
    if (wrong > 0)
        throw apps::Failure(apps::text("the output of {} differs from the CPU's", apps::counted(wrong, "route")));
}

}  // namespace pixmill::bench
