#pragma once

#include "core/pipeline/Settings.h"

#include <CLI/CLI.hpp>

#include <format>
#include <map>

namespace stemma::cli {

// Kinds of option. Each writes to its target while the arguments are parsed, and refuses a wrong
// value.

template <typename Value>
CLI::Option* limitTo(const std::map<std::string, Value>& choices, CLI::Option* option)
{
    std::string names;
    for (const auto& choice : choices) {
        names += (names.empty() ? "" : "|") + choice.first;
    }
    return option->check(CLI::IsMember(choices))->option_text(names);
}

inline CLI::Option* limitTo(Limits limits, CLI::Option* option)
{
    return option->check(CLI::Range(limits.lowest, limits.highest))
        ->option_text(std::format("{}..{}", limits.lowest, limits.highest));
}

template <typename Value>
CLI::Option* addChoice(CLI::App& command, const std::string& name,
                       const std::map<std::string, Value>& choices, Value& target,
                       const std::string& help)
{
    const auto choose = [choices, &target](const std::string& choice) {
        target = choices.at(choice);
    };
    return limitTo(choices, command.add_option_function<std::string>(name, choose, help));
}

/// The choices of an enum, from their names in its order.
template <typename Enum>
std::map<std::string, Enum> choicesOf(std::span<const char* const> names)
{
    std::map<std::string, Enum> choices;
    for (const char* name : names) {
        choices.emplace(name, static_cast<Enum>(choices.size()));
    }
    return choices;
}

template <typename Target>
CLI::Option* addInteger(CLI::App& command, const std::string& name, Target& target, Limits limits,
                        const std::string& help)
{
    const auto take = [&target](int value) { target = value; };
    return limitTo(limits, command.add_option_function<int>(name, take, help));
}

template <typename Target>
CLI::Option* addFraction(CLI::App& command, const std::string& name, Target& target,
                         const std::string& help)
{
    const auto take = [&target, name](double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw CLI::ValidationError(name, "must be from 0 to 1");
        }
        target = fraction;
    };
    return command.add_option_function<double>(name, take, help)->option_text("0..1");
}

inline CLI::Option* addFile(CLI::App& command, const std::string& name, std::filesystem::path& path,
                            const std::string& help)
{
    const auto take = [&path, name](const std::string& text) {
        if (text.empty()) {
            throw CLI::ValidationError(name, "is empty");
        }
        path = text;
    };
    return command.add_option_function<std::string>(name, take, help)->type_name("FILE");
}

inline void addAmount(CLI::App& command, const std::string& name, std::optional<double>& amount,
                      const std::string& help)
{
    const auto take = [&amount, name](double value) {
        if (!(value >= 0)) {
            throw CLI::ValidationError(name, "must be 0 or more");
        }
        amount = value;
    };
    command.add_option_function<double>(name, take, help)->type_name("NUMBER");
}

} // namespace stemma::cli
