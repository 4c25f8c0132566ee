#pragma once

#include "core/methods/Settings.h"

#include <functional>

namespace stemma {

/// One setting, from which its option, its field in a project and its row in the window are made.
/// Its default is its value in Settings().
struct Setting {
    enum class Kind { WholeNumber, Number, Flag, Choice };
    /// As a number: a flag is 0 or 1, and a choice its position. None stands for automatic.
    using Value = std::optional<double>;
    struct Field {
        Kind kind;
        std::function<Value(const Settings&)> get;
        std::function<void(Settings&, Value)> set;
    };
    struct Choice {
        const char* name;
        const char* label = nullptr;
    };

    const char* key;
    Field field;
    double lowest = 0;
    double highest = 1;
    const char* unit = nullptr;
    std::vector<Choice> choices{};
    const char* option = nullptr; ///< Null if the command line has none.
    const char* label = nullptr;  ///< Null if the window has none.
    const char* help = nullptr;
    bool (*applies)(const Settings&) = nullptr; ///< Null if it always does.

    Value defaultValue() const { return field.get({}); }
};

/// The option that turns any of several flags off, by the name of each one's first choice.
inline constexpr const char* leaveOutOption = "--leave-out";

/// In the order of the window's rows, which is also that in which options take effect.
std::vector<Setting> settingTable();

} // namespace stemma
