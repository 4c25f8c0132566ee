#pragma once

#include "core/methods/Settings.h"

#include <CLI/CLI.hpp>

#include <charconv>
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
    // CLI11 would read 010 as octal, and a script's loop pads its numbers like that.
    const auto readDecimal = [limits](std::string& text) -> std::string {
        int value = 0;
        const char* end = text.data() + text.size();
        if (std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value) !=
                std::from_chars_result{end, {}} ||
            value < limits.lowest || value > limits.highest) {
            return std::format("must be a whole number from {} to {}, not \"{}\"", limits.lowest,
                               limits.highest, text);
        }
        text = std::to_string(value);
        return {};
    };
    return option->transform(CLI::Validator(readDecimal, ""))
        ->option_text(std::format("{}..{}", limits.lowest, limits.highest));
}

/// CLI11 would say only that it "could not convert" 1:30 or 0,5.
inline CLI::Option* limitToNumbers(double lowest, double highest, const std::string& wanted,
                                   CLI::Option* option)
{
    return option->check([=](const std::string& text) -> std::string {
        double value = 0;
        return !text.contains('x') && CLI::detail::lexical_cast(text, value) && value >= lowest &&
                       value <= highest
                   ? ""
                   : std::format("must be {}, not \"{}\"", wanted, text);
    });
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

inline CLI::Option* limitToNumbers(double lowest, double highest, CLI::Option* option)
{
    const auto wanted =
        std::format("from {} to {}, such as {}", lowest, highest, (lowest + highest) / 2);
    return limitToNumbers(lowest, highest, wanted, option)
        ->option_text(std::format("{}..{}", lowest, highest));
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
    const auto take = [&amount](double value) { amount = value; };
    limitToNumbers(0, std::numeric_limits<double>::infinity(),
                   "0 or more, in plain digits such as 61.5",
                   command.add_option_function<double>(name, take, help))
        ->type_name("NUMBER");
}

} // namespace stemma::cli
