#include "core/refine/hints/HintsFile.h"

#include "core/document/Names.h"
#include "core/io/files/Json.h"
#include "core/refine/hints/Hinting.h"

#include <cmath>
#include <format>

namespace stemma {
namespace {

constexpr const char* howToWriteTimes = "a number of seconds, such as 61.5";

double amountIn(const Json& json, const char* name, const char* wanted)
{
    if (json.contains(name) && !json[name].is_number()) {
        throw std::invalid_argument(std::format("\"{}\" is {}, but has to be {} with no quotes",
                                                name, textOf(json[name]).substr(0, 40), wanted));
    }
    return field(json, name, 0.0, 1e9);
}

Json parseHints(const std::string& text)
{
    require(!text.substr(0, 4).contains('\0'),
            "is saved as UTF-16, which some programs call Unicode. Save it as UTF-8");
    try {
        return parseShallow(text);
    } catch (const std::invalid_argument& fault) {
        // JSON ends the number 1:01.5 at its colon, and 01:01.5 after its zero.
        if (const std::string_view cause = fault.what();
            cause.contains("unexpected ':'") || cause.contains("unexpected number")) {
            throw std::invalid_argument(
                std::format("{}. A time has to be {}", fault.what(), howToWriteTimes));
        }
        throw;
    }
}

/// With no source yet.
Hint hintFrom(const Json& json, const Recording& recording)
{
    const auto sampleAt = [&](const char* name) {
        return std::llround(amountIn(json, name, howToWriteTimes) * recording.rateHz());
    };
    const auto hertz = [&](const char* name, double otherwise) {
        return json.contains(name) ? amountIn(json, name, "a number of hertz, such as 2500")
                                   : otherwise;
    };
    for (const auto& entry : json.items()) {
        if (!std::set<std::string>{"source", "start", "end", "low", "high", "kind"}.contains(
                entry.key())) {
            throw std::invalid_argument(
                std::format("\"{}\" is not a field of a hint", entry.key()));
        }
    }
    const Hint hint{0,
                    {sampleAt("start"), sampleAt("end")},
                    hertz("low", 0),
                    hertz("high", recording.rateHz() / 2.0),
                    json.contains("kind")
                        ? static_cast<HintKind>(choice(json, "kind", hintKindNames))
                        : HintKind::Mostly};
    if (hint.samples.empty() || hint.lowHz >= hint.highHz) {
        throw std::invalid_argument(hint.samples.empty() ? R"("end" is not after "start")"
                                                         : R"("high" is not above "low")");
    }
    if (!hint.touches(Area::wholeOf(recording))) {
        throw std::invalid_argument("it lies outside the recording");
    }
    return hint;
}

std::string sourceNameFrom(const Json& json)
{
    const auto name = field<std::string>(json, "source");
    require(!name.empty() && name != stemName({.id = restId}),
            R"("source" has to name a separated source, or a new one)");
    // The window's spelling would otherwise make a new source.
    return name.starts_with("Source ") && isGivenName("source-" + name.substr(7))
               ? "source-" + name.substr(7)
               : name;
}

} // namespace

HintsFile::HintsFile(const std::filesystem::path& path, const Recording& recording)
{
    constexpr Index mostBytes = 16 << 20;
    const OpenFile file = OpenFile::toRead(path);
    std::string place;
    try {
        require(file.size() <= mostBytes, "is too large to be a file of hints");
        const Json whole = parseHints(file.read({0, file.size()}));
        for (const Json& json : field<std::vector<Json>>(whole, "hints")) {
            place = std::format("hint {}: ", m_hints.size() + 1);
            std::string name = sourceNameFrom(json);
            m_hints.emplace_back(std::move(name), hintFrom(json, recording));
        }
    } catch (const std::invalid_argument& fault) {
        throw FileError(path, place + fault.what());
    }
    // "Not this" can only refine a search that has begun.
    std::ranges::stable_partition(
        m_hints, [](const auto& named) { return named.second.kind != HintKind::Silent; });
}

Document HintsFile::appliedTo(const Document& document, const Progress& progress) const
{
    Document next = document;
    for (auto [name, hint] : m_hints) {
        const auto found = std::ranges::find(next.sources(), name, stemName);
        const bool isNew = found == next.sources().end();
        hint.source = isNew ? next.freeId() : found->id;
        next = withHint(next, hint);
        if (isNew && next.source(hint.source) != nullptr) {
            next = next.withFirstName(hint.source, name);
        }
    }
    return followHints(next, progress);
}

} // namespace stemma
