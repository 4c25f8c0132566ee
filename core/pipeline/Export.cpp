#include "core/pipeline/Export.h"

#include "core/audio/AudioWriter.h"
#include "core/base/Parallel.h"
#include "core/simd/VectorMath.h"

#include <fmt/core.h>

#include <deque>
#include <string_view>

namespace stemma {
namespace {

namespace fs = std::filesystem;

// File systems allow 255 bytes, which leaves room for a number and an extension.
constexpr std::size_t longestNameBytes = 200;

std::string unnamedStem(SourceId id)
{
    return fmt::format("source-{}", id);
}

/// The user's text, less what a file name cannot hold on Linux, macOS or Windows.
std::string fileNameOf(const Source& source)
{
    std::string name = source.name;
    std::ranges::replace_if(
        name,
        [](char c) {
            return static_cast<unsigned char>(c) < ' ' ||
                   std::string_view(R"(/\:*?"<>|)").find(c) != std::string_view::npos;
        },
        '_');
    std::size_t end = std::min(name.size(), longestNameBytes);
    while (end > 0 && (static_cast<unsigned char>(name[end]) & 0xC0U) == 0x80U) {
        --end; // Not in the middle of a UTF-8 character.
    }
    name.resize(end);
    if (name.starts_with('.')) {
        name.front() = '_';
    }
    return name.empty() ? unnamedStem(source.id) : name;
}

std::string lowerCase(std::string text)
{
    std::ranges::transform(text, text.begin(), [](char c) {
        return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    });
    return text;
}

/// Renders every stem of a document. The heaviest is what the others leave of the recording:
/// that saves its inverse transforms, and makes the sum exact.
class StemRenderer {
public:
    StemRenderer(const Document& document, const std::vector<Stem>& stems)
        : m_analysis(document.analysis()),
          m_mix{document.sourceIndexOfComponents(),
                Matrix(std::ssize(stems), std::ssize(document.sources()))}
    {
        const auto heaviest = std::ranges::max_element(stems, {}, [&](const Stem& stem) {
            return document.weight(*document.source(stem.source));
        });
        m_remainder = heaviest - stems.begin();
        for (Index stem = 0; stem < std::ssize(stems); ++stem) {
            m_mix.gains(stem, document.source(stems[stem].source) - document.sources().data()) = 1;
        }
        std::ranges::fill(m_mix.gains.row(m_remainder), 1.0F);
    }

    std::vector<AudioBlock> render(SampleRange range) const
    {
        std::vector<AudioBlock> blocks = Renderer(m_analysis).render(range, m_mix);
        for (Index stem = 0; stem < std::ssize(blocks); ++stem) {
            if (stem != m_remainder) {
                addScaled(blocks[m_remainder].cells(), blocks[stem].cells(), -1);
            }
        }
        return blocks;
    }

private:
    AnalysisPtr m_analysis;
    Mix m_mix;
    Index m_remainder = 0;
};

/// Writes all stems at `result.gain` if they fit the format at that gain. Returns the gain that
/// they need.
double tryWriting(const Document& document, const ExportResult& result, SampleFormat format,
                  const Progress& progress)
{
    const Recording& recording = document.analysis()->recording();
    const StemRenderer renderer(document, result.stems);
    std::deque<AudioWriter> writers;
    for (const Stem& stem : result.stems) {
        writers.emplace_back(stem.path, format, recording);
    }

    // Long enough that the frames shared with the next chunk, which are made twice, matter little.
    const Index chunkSamples = Index{32} * document.analysis()->grid().windowSamples();
    const SampleRange whole{0, recording.length()};
    const Range chunks{0, whole.chunkCount(chunkSamples)};
    const Index batchSize = Index{4} * threadCount();
    std::vector<double> gains(writers.size(), 1.0);
    for (Index number = 0; number < chunks.chunkCount(batchSize); ++number) {
        const Range batch = chunks.chunk(number, batchSize);
        progress.report(batch.begin, chunks.size());
        std::vector<std::vector<AudioBlock>> rendered(batch.size());
        parallelFor(batch.size(), [&](Index chunk) {
            rendered[chunk] = renderer.render(whole.chunk(batch.begin + chunk, chunkSamples));
        });
        parallelFor(std::ssize(writers), [&](Index stem) {
            for (const auto& blocks : rendered) {
                gains[stem] = std::min(gains[stem], gainToFit(format, blocks[stem].cells()));
                writers[stem].write(blocks[stem], result.gain);
            }
        });
    }
    progress.report(1);

    const double needed = std::ranges::min(gains);
    if (needed >= result.gain) {
        std::ranges::for_each(writers, &AudioWriter::finish);
        std::ranges::for_each(writers, &AudioWriter::commit);
    }
    return needed;
}

} // namespace

fs::path unnamedStemPath(SourceId id, const ExportOptions& options)
{
    return options.folder / (unnamedStem(id) + fileExtension(options.format));
}

std::vector<Stem> planStems(const Document& document, const ExportOptions& options)
{
    std::vector<Stem> stems;
    // Without case, because many drives that sound travels on ignore it.
    std::set<std::string> taken;
    for (const Source& source : document.sources()) {
        if (source.components.empty()) {
            continue;
        }
        const std::string wanted = fileNameOf(source);
        std::string name = wanted;
        for (int copy = 2; !taken.insert(lowerCase(name)).second; ++copy) {
            name = fmt::format("{} {}", wanted, copy);
        }
        stems.push_back({source.id, options.folder / (name + fileExtension(options.format))});
    }
    return stems;
}

void requireReplaceable(const fs::path& stem, const fs::path& recording,
                        const ExportOptions& options)
{
    std::error_code error;
    if (fs::equivalent(stem, recording, error)) {
        throw FileError(stem, "is the recording itself, which is never replaced");
    }
    if (fs::is_directory(stem, error)) {
        throw FileError(stem, "is a folder, and cannot be replaced with a stem");
    }
    if (!options.overwrite && fs::exists(fs::symlink_status(stem, error))) {
        throw FileExists(stem);
    }
}

ExportResult exportStems(const Document& document, const ExportOptions& options,
                         const Progress& progress)
{
    ExportResult result{planStems(document, options), 1};
    for (const Stem& stem : result.stems) {
        requireReplaceable(stem.path, document.analysis()->recording().path(), options);
    }
    std::error_code error;
    if (fs::create_directories(options.folder, error); error) {
        throw FileError(options.folder, "cannot be made a folder: " + error.message());
    }
    if (const double needed = tryWriting(document, result, options.format, progress); needed < 1) {
        result.gain = needed;
        tryWriting(document, result, options.format, progress);
    }
    return result;
}

} // namespace stemma
