#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>

namespace stemma {

/// Reads the fields of a binary record in turn. Past the end, numbers are 0 and texts are empty,
/// so a damaged record needs no checks. It keeps a reference to the bytes.
class Fields {
public:
    explicit Fields(std::string_view bytes, std::endian order = std::endian::little)
        : m_rest(bytes), m_order(order)
    {
    }

    std::string_view rest() const { return m_rest; }
    bool has(std::uint64_t size) const { return m_rest.size() >= size; }

    std::string_view take(std::uint64_t size)
    {
        const std::string_view taken = m_rest.substr(0, size);
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    Fields& skip(std::uint64_t size)
    {
        take(size);
        return *this;
    }

    /// Up to the next zero byte, which is passed over.
    std::string_view text()
    {
        const std::string_view taken = take(m_rest.find('\0'));
        skip(1);
        return taken;
    }

    std::uint64_t number(int size)
    {
        std::uint64_t value = 0;
        for (int place = 0; const unsigned char byte : take(size)) {
            value |= std::uint64_t{byte}
                     << 8 * (m_order == std::endian::big ? size - 1 - place : place);
            ++place;
        }
        return value;
    }

private:
    std::string_view m_rest;
    std::endian m_order;
};

inline std::string littleEndian(std::uint64_t number, int size)
{
    std::string bytes;
    for (int place = 0; place < size; ++place) {
        bytes += static_cast<char>(number >> 8 * place);
    }
    return bytes;
}

inline std::string bigEndian(std::uint64_t number, int size)
{
    std::string bytes = littleEndian(number, size);
    std::ranges::reverse(bytes);
    return bytes;
}

} // namespace stemma
