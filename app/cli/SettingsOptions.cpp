#include "app/cli/SettingsOptions.h"

#include "core/methods/SettingTable.h"

namespace stemma::cli {
namespace {

void addOptionOf(const Setting& setting, CLI::App& command, Settings& settings)
{
    std::string help = setting.help;
    help += setting.unit != nullptr ? std::format(", in {}", setting.unit) : "";
    const auto set = [&settings, field = setting.field](double value) {
        field.set(settings, value);
    };
    const Setting::Value usual = setting.defaultValue();
    if (!setting.choices.empty()) {
        std::map<std::string, double> choices;
        for (const Setting::Choice& choice : setting.choices) {
            choices.emplace(choice.name, choices.size());
        }
        help += std::format(" (default: {})", setting.choices.at(static_cast<Index>(*usual)).name);
        const auto choose = [choices, set](const std::string& name) { set(choices.at(name)); };
        limitTo(choices, command.add_option_function<std::string>(setting.option, choose, help));
        return;
    }
    help += usual ? std::format(" (default: {})", *usual) : "";
    if (setting.field.kind == Setting::Kind::Number) {
        limitToNumbers(setting.lowest, setting.highest,
                       command.add_option_function<double>(setting.option, set, help));
    } else {
        limitTo(Limits{static_cast<int>(setting.lowest), static_cast<int>(setting.highest)},
                command.add_option_function<int>(setting.option, set, help));
    }
}

void addLeaveOut(const std::map<std::string, Setting>& flags, CLI::App& command, Settings& settings)
{
    const auto leaveOut = [flags, &settings](const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            flags.at(name).field.set(settings, 0);
        }
    };
    limitTo(flags, command.add_option_function<std::vector<std::string>>(
                       leaveOutOption, leaveOut, flags.begin()->second.help))
        ->delimiter(',')
        ->allow_extra_args(false);
}

} // namespace

void addGridOptions(CLI::App& command, Settings& settings)
{
    for (const Setting& setting : settingTable()) {
        if (const std::string_view key = setting.key; key == "window" || key == "hop") {
            addOptionOf(setting, command, settings);
        }
    }
}

void addSettingsOptions(CLI::App& command, Settings& settings)
{
    // Options take effect in the order of their declaration, so all others override the preset.
    addChoice<Settings>(
        command, "--preset",
        {{"default", {}},
         {"paper", Settings::of(Preset::Paper)},
         {"slides", Settings::of(Preset::Slides)}},
        settings, "Starting values; paper is Murai et al. and slides is Vinyes, as published");
    std::map<std::string, Setting> toLeaveOut;
    for (const Setting& setting : settingTable()) {
        if (setting.option != nullptr && setting.option == std::string_view(leaveOutOption)) {
            toLeaveOut.emplace(setting.choices.front().name, setting);
        } else if (setting.option != nullptr) {
            addOptionOf(setting, command, settings);
        }
    }
    addLeaveOut(toLeaveOut, command, settings);
    command.get_option("--threshold")->excludes("--sources");
}

} // namespace stemma::cli
