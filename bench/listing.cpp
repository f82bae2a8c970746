#include "listing.hpp"

#include <algorithm>

#include "jobs.hpp"
#include "messages/text.hpp"
#include "resizing.hpp"

namespace pixmill::bench {
namespace {

using apps::text;
using Selection = std::vector<const Comparison*>;

double ratio(const Comparison* comparison) { return comparison->own.ms / comparison->peers[0].ms; }
double default_ratio(const Comparison* comparison) { return comparison->own_default.ms / comparison->peers[0].ms; }

std::string cache_name(const Comparison& comparison) { return comparison.warm ? "warm" : "cold"; }

std::string size_name(const Comparison& comparison) {
    return text("{}x{}", comparison.job.destination.width, comparison.job.destination.height);
}

// Cases of one kind are summed up together.
std::string kind_name(const Comparison& comparison) {
    const Options& options = comparison.job.options;
    if (has_light(comparison.job)) return "light";
    if (!has_geometry(comparison.job)) return size_name(comparison) + " " + cache_name(comparison);
    if (options.filter.kind == ResizeFilter::unspecified) return "turned";
    return options.no_antialias || options.filter.kind == ResizeFilter::nearest ? "not antialiased" : "antialiased";
}

std::string case_columns(const Comparison& comparison) {
    if (has_geometry(comparison.job))
        return text("{:<26} {:>9} {:<42}", pair_name(comparison.job), size_name(comparison), tag_names(comparison.job));
    return text("{:<30} {:<17} {:>9} {}", pair_name(comparison.job), tag_names(comparison.job), size_name(comparison),
                cache_name(comparison));
}

std::string microseconds(double ms) { return text("{:.{}f}", 1000 * ms, ms < 0.1 ? 1 : 0); }

std::string verdict(const Comparison& comparison) {
    const Measurement& peer = comparison.peers[0];
    return text("{:>6.2f} {:>7.2f}  {}{}", ratio(&comparison), default_ratio(&comparison), peer.program,
                peer.nearby.empty() ? "" : " [" + peer.nearby + "]");
}

std::string summary_row(const std::string& title, const Selection& selection) {
    std::string row = text("{:<15} {:>5} {:>5}", title, selection.size(),
                           std::ranges::count_if(selection, [](const Comparison* one) { return ratio(one) <= 1; }));
    for (const auto figure : {ratio, default_ratio}) {
        std::vector<double> values(selection.size());
        std::ranges::transform(selection, values.begin(), figure);
        row += text(" {:>14.2f} {:>6.2f}", median(values), std::ranges::max(values));
    }
    return row + "\n";
}

}  // namespace

std::string listing_head(const Conditions& conditions, const std::string& device, const std::vector<std::string>& peers,
                         bool resizes) {
    std::string head = text("machine  {}\ndevice   {}\nmethod   {}\n\n", conditions.machine, device, conditions.method);
    head += text("{:<{}} {:>8} {:>8} {:>8}", "microseconds", resizes ? 79 : 63, "copy", "pixmill", "default");
    for (const std::string& peer : peers) head += text(" {:>10}", peer);
    return head + "  ratio default  quickest peer\n";
}

std::string listing_row(const Comparison& comparison, const std::vector<std::string>& peers) {
    std::string row = text("{} {:>8} {:>8} {:>8}", case_columns(comparison), microseconds(comparison.copy_ms),
                           microseconds(comparison.own.ms), microseconds(comparison.own_default.ms));
    for (const std::string& name : peers) {
        const auto peer = std::ranges::find_if(comparison.peers,
                                               [&](const Measurement& one) { return one.program.starts_with(name); });
        row += text(" {:>10}", peer == comparison.peers.end() ? "-" : microseconds(peer->ms));
    }
    return row + (comparison.peers.empty() ? "" : " " + verdict(comparison)) + "\n";
}

std::string listing_summary(const std::vector<Comparison>& comparisons) {
    Selection all;
    std::vector<Selection> groups;
    for (const Comparison& comparison : comparisons) {
        if (comparison.peers.empty()) continue;
        all.push_back(&comparison);
        const auto group =
            std::ranges::find(groups, kind_name(comparison), [](const Selection& one) { return kind_name(*one[0]); });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(&comparison);
    }
    if (all.empty()) return {};

    std::ranges::sort(all, {}, ratio);
    std::string summary;
    for (const Comparison* comparison : all) {
        if (ratio(comparison) <= 1) continue;
        if (summary.empty()) summary = text("\n{:<63}  ratio default\n", "a peer wins");
        summary += text("{} {}\n", case_columns(*comparison), verdict(*comparison));
    }
    summary += text("\n{:<15} cases ahead {:>14}  worst {:>14}  worst\n", "", "ratio median", "default median");
    for (const Selection& group : groups) summary += summary_row(kind_name(*group[0]), group);
    return summary + summary_row("all", all);
}

std::vector<apps::JsonObject> json_objects(const Comparison& comparison, const Conditions& conditions) {
    const Case& job = comparison.job;
    const auto text_or_null = [](const std::string& words) { return words.empty() ? nullptr : apps::JsonValue(words); };
    std::vector<Measurement> all{comparison.own};
    if (comparison.own_default.settings != comparison.own.settings) all.push_back(comparison.own_default);
    all.insert(all.end(), comparison.peers.begin(), comparison.peers.end());

    std::vector<apps::JsonObject> objects;
    objects.reserve(all.size());
    for (const Measurement& one : all) {
        objects.push_back({
            {"from", job.source.format},
            {"to", job.destination.format},
            {"tags", tag_names(job)},
            {"width", int64_t{job.destination.width}},
            {"height", int64_t{job.destination.height}},
            {"kind", kind_name(comparison)},
            {"cache", cache_name(comparison)},
            {"backend", std::string(name(job.options.backend))},
            {"cpu_target", text_or_null(job.options.cpu_target)},
            {"program", one.program},
            {"version", one.version},
            {"settings", one.settings},
            {"nearby", text_or_null(one.nearby)},
            {"ms", one.ms},
            {"copy_ms", comparison.copy_ms},
            {"largest_error", one.largest_error ? apps::JsonValue(*one.largest_error) : nullptr},
            {"machine", conditions.machine},
            {"card", text_or_null(conditions.card)},
            {"method", conditions.method},
        });
    }
    return objects;
}

}  // namespace pixmill::bench
