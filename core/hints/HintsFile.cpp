#include "core/base/AtomicFile.h"
#include "core/export/Export.h"
#include "core/hints/Hinting.h"
#include "core/project/SettingsJson.h"

#include <fmt/core.h>

#include <cmath>
#include <fstream>

namespace stemma {
namespace {

/// With no source yet.
Hint hintFrom(const Json& json, const Recording& recording)
{
    const auto amount = [&](const char* name, double otherwise) {
        return json.contains(name) ? field(json, name, 0.0, 1e9) : otherwise;
    };
    for (const auto& entry : json.items()) {
        if (!std::set<std::string>{"source", "start", "end", "low", "high", "kind"}.contains(
                entry.key())) {
            throw std::invalid_argument(
                fmt::format("\"{}\" is not a field of a hint", entry.key()));
        }
    }
    const Hint hint{0,
                    {std::llround(field(json, "start", 0.0, 1e9) * recording.rateHz()),
                     std::llround(field(json, "end", 0.0, 1e9) * recording.rateHz())},
                    amount("low", 0),
                    amount("high", recording.rateHz() / 2.0),
                    json.contains("kind") ? hintKindFrom(json) : Hint::Kind::Mostly};
    if (hint.samples.empty() || hint.lowHz >= hint.highHz) {
        throw std::invalid_argument(hint.samples.empty() ? R"("end" is not after "start")"
                                                         : R"("high" is not above "low")");
    }
    if (!hint.touches(Area::wholeOf(recording))) {
        throw std::invalid_argument("it lies outside the recording");
    }
    return hint;
}

Document withHint(const Document& document, const Json& json)
{
    auto name = field<std::string>(json, "source");
    // The window's spelling would otherwise make a new source.
    name = name.starts_with("Source ") && isGivenName("source-" + name.substr(7))
               ? "source-" + name.substr(7)
               : name;
    Hint hint = hintFrom(json, *document.recording());
    const auto found = std::ranges::find(document.sources(), name, stemName);
    if (name.empty() || (found != document.sources().end() && found->id == restId)) {
        throw std::invalid_argument(R"("source" has to name a separated source, or a new one)");
    }
    hint.source = found != document.sources().end() ? found->id : document.freeId();
    Hints hints = document.hints();
    hints.push_back(hint);
    return document.withHints(hints, found != document.sources().end() ? "" : name);
}

} // namespace

Document withHintsFrom(const std::filesystem::path& path, const Document& document,
                       const Progress& progress)
{
    std::ifstream file(path);
    if (!file || is_directory(path)) {
        throw FileError(path, file ? "is a folder, not a file of hints"
                                   : "cannot be opened: " + lastSystemError());
    }
    Document next = document;
    std::string place;
    try {
        int number = 0;
        for (const Json& json : field<std::vector<Json>>(parseShallow(file), "hints")) {
            place = fmt::format("hint {}: ", ++number);
            next = withHint(next, json);
        }
    } catch (const std::invalid_argument& fault) {
        throw FileError(path, place + fault.what());
    }
    const Index layers = std::ssize(next.layers());
    for (Index layer = 0; layer < layers; ++layer) {
        next = withCorrection(
            next, correctionOf(next, next.layers()[layer], progress.step(layer, layers)));
    }
    return next;
}

} // namespace stemma
