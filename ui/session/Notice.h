#pragma once

#include <QString>

#include <functional>

namespace stemma {

/// One line for the user, with perhaps one thing to do about it.
struct Notice {
    enum class Kind { Hint, Warning, Error };

    Kind kind = Kind::Hint;
    QString text;
    QString actionText = {};
    std::function<void()> action = {};
    /// If there is one, the notice goes as soon as this is false.
    std::function<bool()> holds = {};
};

} // namespace stemma
