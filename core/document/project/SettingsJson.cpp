#include "core/document/project/SettingsJson.h"

#include "core/methods/SettingTable.h"

#include <ranges>

namespace stemma {

Json toJson(const Settings& settings)
{
    Json json;
    for (const Setting& setting : settingTable()) {
        Json& saved = json[setting.key];
        if (const Setting::Value value = setting.field.get(settings)) {
            const auto whole = static_cast<Index>(*value);
            saved = setting.field.kind == Setting::Kind::Choice
                        ? Json(setting.choices.at(whole).name)
                    : setting.field.kind == Setting::Kind::Flag   ? Json(whole != 0)
                    : setting.field.kind == Setting::Kind::Number ? Json(*value)
                                                                  : Json(whole);
        }
    }
    return json;
}

Settings settingsFrom(const Json& json)
{
    Settings settings;
    for (const Setting& setting : settingTable()) {
        const auto& [kind, get, set] = setting.field;
        if (!json.contains(setting.key) || json[setting.key].is_null()) {
            continue;
        }
        if (kind == Setting::Kind::Choice) {
            const std::vector names(
                std::from_range, setting.choices | std::views::transform(&Setting::Choice::name));
            set(settings, choice(json, setting.key, names));
        } else {
            set(settings, kind == Setting::Kind::Flag
                              ? field<bool>(json, setting.key)
                              : field(json, setting.key, setting.lowest, setting.highest));
        }
    }
    return settings;
}

} // namespace stemma
