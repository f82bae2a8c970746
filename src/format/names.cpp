#include "format/names.hpp"

#include <algorithm>
#include <numeric>

#include "common/text.hpp"
#include "format/spellings.hpp"

namespace pixmill {
namespace {

constexpr size_t kLongestQuoted = 80;
constexpr size_t kSuggestions = 3;

// A name, split from the prefix that says whose it is.
struct Request {
    const Owner* owner;
    std::string_view text;
};

bool starts_with(std::string_view text, std::string_view start) {
    return equal_in_any_case(text.substr(0, start.size()), start);
}

Request split(std::string_view name) {
    const size_t colon = name.find(':');
    for (const Owner& owner : all_owners()) {
        if (colon != std::string_view::npos && equal_in_any_case(name.substr(0, colon), owner.prefix)) {
            return {&owner, name.substr(colon + 1)};
        }
        for (const std::string_view prefix : owner.constant_prefixes) {
            if (!prefix.empty() && starts_with(name, prefix)) return {&owner, name.substr(prefix.size())};
        }
    }
    return {nullptr, name};
}

bool needs_prefix(const Spelling& spelling) {
    return !spelling.own_name && std::ranges::all_of(all_owners(), [&](const Owner& owner) {
        return owner.always_prefixed || !spelling.owned_by(owner);
    });
}

bool ambiguous(const Spelling* first) {
    for (const Spelling* other = first; other != nullptr; other = other->next) {
        if (other->meaning.format != first->meaning.format) return true;
    }
    return false;
}

const Spelling* resolve_bare(std::string_view text) {
    const Spelling* first = find_spellings(text);
    const Spelling* alias = nullptr;
    for (const Spelling* spelling = first; spelling != nullptr; spelling = spelling->next) {
        if (spelling->own_name && (spelling->text == text || !spelling->meaning.format->lower_case_only))
            return spelling;
        if (alias == nullptr && !needs_prefix(*spelling)) alias = spelling;
    }
    return ambiguous(first) ? nullptr : alias;
}

// An alias goes before a row's own name, since it may carry other tags.
const Spelling* resolve_owned(const Owner& owner, std::string_view text) {
    const Spelling* found = nullptr;
    for (const Spelling* spelling = find_spellings(text); spelling != nullptr; spelling = spelling->next) {
        if (spelling->owned_by(owner) && (found == nullptr || found->own_name)) found = spelling;
    }
    return found;
}

void add_once(std::vector<std::string>& list, std::string text) {
    if (std::ranges::find(list, text) == list.end()) list.push_back(std::move(text));
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) text += concat(text.empty() ? "" : separator, part);
    return text;
}

void add_with_each_prefix(std::vector<std::string>& list, const Spelling& spelling) {
    for (const Owner& owner : all_owners()) {
        if (spelling.owned_by(owner)) add_once(list, concat(owner.prefix, ":", spelling.text));
    }
}

void add_usable_forms(std::vector<std::string>& list, const Spelling& spelling) {
    const Spelling* bare = resolve_bare(spelling.text);
    if (bare != nullptr && bare->meaning == spelling.meaning) {
        add_once(list, std::string(spelling.text));
    } else {
        add_with_each_prefix(list, spelling);
    }
}

// Such as "vyu444 (qt:v308) or yuv24 (gst:v308)".
std::string meanings(const Spelling* first) {
    std::vector<std::string> all;
    for (const Spelling* spelling = first; spelling != nullptr; spelling = spelling->next) {
        const Format* format = spelling->meaning.format;
        if (format == nullptr) {
            add_once(all, std::string(spelling->foreign_meaning));
            continue;
        }
        std::vector<std::string> forms;
        for (const Spelling* same = first; same != nullptr; same = same->next) {
            if (same->meaning.format == format) add_with_each_prefix(forms, *same);
        }
        add_once(all, concat(format->name(), forms.empty() ? "" : concat(" (", join(forms, ", "), ")")));
    }
    return join(all, " or ");
}

// The fewest insertions, deletions, changes and swaps of neighbours, letter case aside.
int edit_distance(std::string_view a, std::string_view b) {
    std::vector<int> before(b.size() + 1);
    std::vector<int> previous(b.size() + 1);
    std::vector<int> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    const auto same = [&](size_t i, size_t j) { return lower_case(a[i - 1]) == lower_case(b[j - 1]); };
    for (size_t i = 1; i <= a.size(); ++i) {
        before.swap(previous);
        previous.swap(row);
        row[0] = static_cast<int>(i);
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], before[j - 2] + 1);
        }
    }
    return row.back();
}

// The rows' own names, for the spellings nearest to `text`.
std::string nearest_names(std::string_view text) {
    std::vector<std::pair<int, const Spelling*>> ranked;
    for (const Spelling& spelling : all_spellings()) {
        if (spelling.meaning.format == nullptr) continue;
        const int tie_break = (starts_with(spelling.text, text) ? 0 : 2) + (spelling.own_name ? 0 : 1);
        ranked.emplace_back(4 * edit_distance(text, spelling.text) + tie_break, &spelling);
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<std::string> nearest;
    for (const auto& [rank, spelling] : ranked) {
        if (nearest.size() < kSuggestions) add_once(nearest, std::string(spelling->meaning.format->name()));
    }
    return join(nearest, ", ");
}

void refuse_premiere_variant(std::string_view name, std::string_view text) {
    for (const std::string_view start : {"bgrp_4444_", "prgb_4444_", "vuyp_4444_"}) {
        if (!starts_with(text, start)) continue;
        fail(Status::unsupported, "the format '", name, "' has premultiplied alpha, which pixmill does not convert; ",
             "ask Premiere for straight alpha (A in place of P)");
    }
    const size_t stem = text.rfind('_');
    if (stem == std::string_view::npos || !equal_in_any_case(text.substr(stem), "_linear")) return;
    const Spelling* plain = resolve_bare(text.substr(0, stem));
    if (plain == nullptr || !plain->meaning.format->bottom_up) return;
    fail(Status::unsupported, "the format '", name, "' holds linear light, and pixmill applies no transfer function; ",
         "ask Premiere for ", plain->meaning.format->name());
}

[[noreturn]] void refuse_name(std::string_view name, const Request& request) {
    refuse_premiere_variant(name, request.text);
    const Spelling* known = find_spellings(request.text);
    if (known != nullptr && request.owner != nullptr) {
        fail(Status::unknown_format, "unknown format '", name, "': pixmill knows no ", request.text, " of ",
             request.owner->label, "; elsewhere it means ", meanings(known));
    }
    if (ambiguous(known)) {
        fail(Status::unknown_format, "the format '", name, "' is ambiguous: it can mean ", meanings(known));
    }
    if (known != nullptr) {
        fail(Status::unknown_format, "unknown format '", name, "'; with its prefix it means ", meanings(known));
    }
    fail(Status::unknown_format, "unknown format '", name, "'; the nearest names are ", nearest_names(request.text));
}

}  // namespace

NamedFormat find_format(std::string_view name) {
    if (const Spelling* bare = resolve_bare(name)) return bare->meaning;
    name = name.substr(0, kLongestQuoted);
    const Request request = split(name);
    const Spelling* owned = request.owner == nullptr ? nullptr : resolve_owned(*request.owner, request.text);
    if (owned == nullptr) refuse_name(name, request);
    if (owned->meaning.format == nullptr) {
        fail(Status::unsupported, "the format '", name, "' is ", owned->foreign_meaning, ", which pixmill lacks");
    }
    return owned->meaning;
}

std::vector<std::string> aliases_of(const Format& format) {
    std::vector<std::string> aliases;
    for (const Spelling& spelling : all_spellings()) {
        if (spelling.meaning.format == &format && !spelling.own_name) add_usable_forms(aliases, spelling);
    }
    std::erase(aliases, format.name());
    return aliases;
}

}  // namespace pixmill
