#include "core/io/files/Npy.h"

#include <bit>
#include <format>
#include <stdexcept>

namespace stemma {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays are saved as they lie in memory");

template <typename T>
std::string npyHeader(const std::string& shape)
{
    // Format 1.0: a magic number, the length of a Python literal, and the literal padded with
    // spaces.
    return std::format("\x93NUMPY\x01{0}\x76{0}{1:<117}\n", '\0',
                       std::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                   std::is_integral_v<T> ? 'u' : 'f', sizeof(T), shape));
}

template <typename T>
std::string npyOf(std::span<const T> values, const std::string& shape)
{
    return npyHeader<T>(shape).append(reinterpret_cast<const char*>(values.data()),
                                      values.size_bytes());
}

} // namespace

template <typename T>
std::string toNpy(const Table<T>& table)
{
    return npyOf(table.cells(), std::format("{}, {}", table.rows(), table.columns()));
}

std::string toNpy(const std::vector<double>& values)
{
    return npyOf<double>(values, std::format("{},", values.size()));
}

template <typename T>
Table<T> fromNpy(const std::string& bytes, std::optional<Index> givenRows,
                 std::optional<Index> givenColumns)
{
    const Index cells =
        std::max<Index>(std::ssize(bytes) - std::ssize(npyHeader<T>("")), 0) / Index{sizeof(T)};
    const Index rows = givenRows.value_or(cells / std::max<Index>(givenColumns.value_or(1), 1));
    const Index columns = givenColumns.value_or(cells / std::max<Index>(rows, 1));
    const std::string header = npyHeader<T>(std::format("{}, {}", rows, columns));
    if (!bytes.starts_with(header) || bytes.size() - header.size() != sizeof(T) * rows * columns) {
        throw std::invalid_argument(std::format("an array is not {} by {}", rows, columns));
    }
    Table<T> table(rows, columns);
    std::copy(bytes.begin() + std::ssize(header), bytes.end(),
              reinterpret_cast<char*>(table.cells().data()));
    return table;
}

template std::string toNpy(const Table<float>&);
template std::string toNpy(const Table<double>&);
template std::string toNpy(const Table<std::uint16_t>&);
template std::string toNpy(const Table<std::uint8_t>&);
template Table<std::uint8_t> fromNpy(const std::string&, std::optional<Index>,
                                     std::optional<Index>);
template Table<std::uint16_t> fromNpy(const std::string&, std::optional<Index>,
                                      std::optional<Index>);
template Table<float> fromNpy(const std::string&, std::optional<Index>, std::optional<Index>);
template Table<double> fromNpy(const std::string&, std::optional<Index>, std::optional<Index>);

} // namespace stemma
