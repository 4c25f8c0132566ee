#include "core/io/files/Spreadsheet.h"

#include "core/base/Errors.h"
#include "core/io/files/OpenFile.h"
#include "core/io/metadata/Text.h"

#include <csv.h>

#include <charconv>
#include <cmath>
#include <format>
#include <ranges>

namespace stemma {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string textOfTable(const std::filesystem::path& path)
{
    constexpr Index mostBytes = Index{1} << 30;
    const OpenFile file = OpenFile::toRead(path);
    if (file.size() > mostBytes) {
        throw FileError(path, "is larger than a table's limit of 1 GB");
    }
    const std::string bytes = file.read({0, file.size()});
    // Excel's "Unicode text" is UTF-16.
    std::string text = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")
                           ? toUtf8(bytes, "UTF-16")
                           : asUtf8(bytes);
    if (bytes.starts_with("PK\3\4") || text.contains('\0')) {
        throw FileError(path, "is not a table in plain text. A workbook has to be saved as CSV");
    }
    text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    return text.erase(0, text.find_first_not_of("\r\n"));
}

class CsvParser {
public:
    CsvParser(char delimiter, bool hasQuotes)
    {
        csv_init(&m_parser, 0);
        csv_set_delim(&m_parser, delimiter);
        csv_set_quote(&m_parser, hasQuotes ? '"' : 0);
    }
    ~CsvParser() { csv_free(&m_parser); }
    CsvParser(const CsvParser&) = delete;
    CsvParser& operator=(const CsvParser&) = delete;

    /// The rows that end in this piece. An empty one ends the text.
    Rows rowsIn(std::string_view piece)
    {
        const auto addCell = [](void* bytes, std::size_t size, void* rows) {
            static_cast<Rows*>(rows)->back().emplace_back(
                size > 0 ? static_cast<const char*>(bytes) : "", size);
        };
        const auto endRow = [](int, void* rows) { static_cast<Rows*>(rows)->emplace_back(); };
        Rows rows{std::move(m_unfinished)};
        if (piece.empty()) {
            csv_fini(&m_parser, addCell, endRow, &rows);
        } else if (csv_parse(&m_parser, piece.data(), piece.size(), addCell, endRow, &rows) <
                   piece.size()) {
            throw std::bad_alloc();
        }
        m_unfinished = std::move(rows.back());
        rows.pop_back();
        return rows;
    }

private:
    csv_parser m_parser{};
    std::vector<std::string> m_unfinished;
};

} // namespace

void forEachRowIn(const std::filesystem::path& path,
                  const std::function<void(std::span<const std::string>)>& take)
{
    const std::string whole = textOfTable(path);
    std::string_view text = whole;
    const std::string_view first = text.substr(0, text.find_first_of("\r\n"));
    const char delimiter = first.contains('\t') ? '\t' : first.contains(';') ? ';' : ',';
    // Excel reads such a line, so some programs write one.
    text.remove_prefix(first.starts_with("sep=") ? first.size() : 0);
    // Raven and Audacity quote nothing, so a lone quotation mark there is just that.
    const auto isClosed = [](const auto& line) { return std::ranges::count(line, '"') % 2 == 0; };
    CsvParser parser(delimiter, delimiter != '\t' ||
                                    std::ranges::all_of(std::views::split(text, '\n'), isClosed));
    constexpr std::size_t pieceBytes = 1 << 16;
    Index number = 0;
    for (std::size_t place = 0; place < text.size() + pieceBytes; place += pieceBytes) {
        for (const auto& row :
             parser.rowsIn(text.substr(std::min(place, text.size()), pieceBytes))) {
            try {
                ++number;
                if (!std::ranges::all_of(row, &std::string::empty)) {
                    take(row);
                }
            } catch (const std::invalid_argument& fault) {
                throw FileError(path, std::format("row {}: {}", number, fault.what()));
            }
        }
    }
}

double numberInCell(std::string cell, char decimalSign)
{
    const std::string given = cell;
    const std::size_t last = cell.find_last_of(".,");
    const bool isDecimal =
        last != std::string::npos &&
        (cell[last] == decimalSign || cell.size() - last != 4 || cell.starts_with('0') ||
         cell.find(cell[last] == '.' ? ',' : '.') < last);
    if (isDecimal) {
        cell[last] = '\1';
    }
    // Bytes past ASCII are those of the narrow spaces that mark thousands in some languages.
    std::erase_if(cell, [](unsigned char byte) {
        return byte > 127 || std::string_view("., '").contains(static_cast<char>(byte));
    });
    std::ranges::replace(cell, '\1', '.');
    double value = 0;
    const char* end = cell.data() + cell.size();
    if (std::from_chars(cell.data(), end, value) != std::from_chars_result{end, {}} ||
        !std::isfinite(value)) {
        throw std::invalid_argument(std::format("\"{:.40}\" is not a number", given));
    }
    return value;
}

} // namespace stemma
