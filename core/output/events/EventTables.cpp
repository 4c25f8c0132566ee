#include "core/output/events/EventTables.h"

#include <format>

namespace stemma {
namespace {

std::string asText(std::string text)
{
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    // A spreadsheet strips a cell's quotes and may strip its spaces, and then reads a formula.
    const std::size_t first = text.find_first_not_of(' ');
    return first != std::string::npos && text.find_first_of("=+-@\"") == first ? "'" + text : text;
}

std::string csvCell(const std::string& text)
{
    std::string cell = "\"";
    for (const char c : asText(text)) {
        cell.append(c == '"' ? 2 : 1, c);
    }
    return cell + '"';
}

} // namespace

std::string audacityLabels(const NamedEvents& events)
{
    std::string text;
    for (const auto& [name, event] : events) {
        text += std::format("{:.3f}\t{:.3f}\t{}\n\\\t{:.1f}\t{:.1f}\n", event.startSeconds,
                            event.endSeconds, asText(name), event.lowHz, event.highHz);
    }
    return text;
}

std::string ravenSelections(const NamedEvents& events)
{
    std::string text = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\t"
                       "High Freq (Hz)\tSource\tScore\n";
    int number = 0;
    for (const auto& [name, event] : events) {
        text += std::format("{}\tSpectrogram 1\t{}\t{:.3f}\t{:.3f}\t{:.1f}\t{:.1f}\t{}\t{:.2f}\n",
                            ++number, event.channel + 1, event.startSeconds, event.endSeconds,
                            event.lowHz, event.highHz, asText(name), event.score);
    }
    return text;
}

std::string csvRows(const std::string& file, const NamedEvents& events)
{
    std::string text;
    for (const auto& [name, event] : events) {
        text += std::format("{},{},{:.3f},{:.3f},{:.1f},{:.1f},{:.2f}\r\n", csvCell(file),
                            csvCell(name), event.startSeconds, event.endSeconds, event.lowHz,
                            event.highHz, event.score);
    }
    return text;
}

} // namespace stemma
