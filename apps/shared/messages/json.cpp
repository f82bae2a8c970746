#include "messages/json.hpp"

#include <nlohmann/json.hpp>

namespace pixmill::apps {

std::string to_json(const std::vector<JsonObject>& objects) {
    using Json = nlohmann::ordered_json;
    std::string lines;
    for (const JsonObject& object : objects) {
        Json members = Json::object();
        for (const JsonMember& member : object) {
            std::visit([&](const auto& value) { members[member.key] = value; }, member.value);
        }
        lines += lines.empty() ? "\n  " : ",\n  ";
        lines += members.dump(-1, ' ', false, Json::error_handler_t::replace);
    }
    return "[" + lines + "\n]\n";
}

}  // namespace pixmill::apps
