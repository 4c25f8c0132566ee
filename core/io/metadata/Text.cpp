#include "core/io/metadata/Text.h"

#include <iconv.h>

#include <algorithm>
#include <charconv>

namespace stemma {

std::string toUtf8(std::string_view bytes, const char* encoding)
{
    iconv_t converter = iconv_open("UTF-8//IGNORE", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return {};
    }
    constexpr std::size_t mostGrowth = 3;
    std::string text(mostGrowth * bytes.size(), 0);
    char* in = const_cast<char*>(bytes.data());
    char* out = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
    text.resize(text.size() - room);
    return text;
}

std::string asUtf8(std::string_view bytes)
{
    const std::string text = toUtf8(bytes, "UTF-8");
    return text == bytes ? text : toUtf8(bytes, "WINDOWS-1252");
}

std::string inCapitals(std::string_view text)
{
    std::string capitals(text);
    std::ranges::transform(capitals, capitals.begin(), [](char c) {
        return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    });
    return capitals;
}

std::optional<std::uint64_t> numberIn(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    std::uint64_t number = 0;
    const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
    return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

} // namespace stemma
