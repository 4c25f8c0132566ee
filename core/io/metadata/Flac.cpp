#include "core/io/metadata/Flac.h"

#include "core/io/metadata/Chunks.h"
#include "core/io/metadata/Fields.h"
#include "core/io/metadata/Id3.h"
#include "core/io/metadata/Text.h"
#include "core/io/metadata/VorbisComments.h"

#include <array>
#include <set>

namespace stemma {
namespace {

constexpr std::string_view application = "\x02";
constexpr std::string_view commentsBlock = "\x04";
constexpr std::string_view cueSheet = "\x05";
constexpr unsigned lastBlock = 0x80;

/// Empty if the file is not FLAC.
std::vector<Chunk> blocksOf(const OpenFile& file)
{
    constexpr Index mostBytes = 64'000'000;
    constexpr std::size_t mostBlocks = 10'000;
    const Index start = id3Bytes(file.read({0, 10}));
    std::vector<Chunk> blocks;
    bool goesOn = file.read({start, start + 4}) == "fLaC";
    for (Index offset = start + 4;
         goesOn && offset - start < mostBytes && blocks.size() < mostBlocks;) {
        const std::string header = file.read({offset, offset + 4});
        Fields fields(header, std::endian::big);
        const std::uint64_t type = fields.number(1);
        const Range bytes{offset + 4, offset + 4 + static_cast<Index>(fields.number(3))};
        if (bytes.end > file.size()) {
            break;
        }
        blocks.push_back({littleEndian(type % lastBlock, 1), file.read(bytes)});
        goesOn = type < lastBlock;
        offset = bytes.end;
    }
    return blocks;
}

} // namespace

std::optional<Metadata> flacMetadata(const OpenFile& file, int rateHz, int channels)
{
    const std::vector<Chunk> blocks = blocksOf(file);
    if (blocks.empty()) {
        return std::nullopt;
    }
    Metadata metadata;
    std::vector<Chunk> waveChunks;
    std::string_view commentBlock;
    for (const Chunk& block : blocks) {
        const std::string_view bytes = block.bytes;
        if (block.id == commentsBlock) {
            commentBlock = bytes;
        } else if (block.id == application && bytes.starts_with("riff")) {
            waveChunks.append_range(riffChunksIn(bytes.substr(4), std::endian::little));
        } else if (block.id == flacPicture || block.id == cueSheet ||
                   // These two would promise a file of other samples.
                   (block.id == application && !bytes.starts_with("aiff") &&
                    !bytes.starts_with("w64 "))) {
            metadata.flacBlocks.push_back(block);
        }
    }
    constexpr std::array<std::uint32_t, 8> impliedSpeakers{0x4,   0x3,   0x7,   0x33,
                                                           0x607, 0x60F, 0x70F, 0x63F};
    metadata.speakers = channels > 0 && channels <= std::ssize(impliedSpeakers)
                            ? impliedSpeakers.at(channels - 1)
                            : 0;
    addWaveChunks(metadata, waveChunks, std::endian::little);

    // Programs edit the comments, and leave the WAV's copy of them as it was.
    const std::vector<Tag> waveTags = std::exchange(metadata.tags, {});
    addVorbisComments(metadata, commentBlock, rateHz);
    std::set<std::string> names;
    std::set<std::string> texts;
    for (const Tag& tag : metadata.tags) {
        names.insert(inCapitals(tag.name));
        texts.insert(tag.text);
    }
    std::ranges::copy_if(waveTags, std::back_inserter(metadata.tags), [&](const Tag& tag) {
        return !names.contains(inCapitals(tag.name)) && !texts.contains(tag.text);
    });
    return metadata;
}

std::string flacBlocksOf(const Metadata& metadata, const SoundShape& shape)
{
    std::vector<Chunk> blocks{
        {std::string(commentsBlock), vorbisCommentsOf(metadata, shape.rateHz, shape.channels)}};
    blocks.append_range(metadata.flacBlocks);
    if (!metadata.chunks.empty() || !metadata.markers.empty() || !metadata.id3Frames.empty() ||
        metadata.isAmbisonic) {
        WaveEnvelope envelope = waveEnvelopeOf(metadata, shape, shape.length);
        envelope.before.append_range(envelope.after);
        for (const std::string& chunk : envelope.before) {
            blocks.push_back({std::string(application), "riff" + chunk});
        }
    }
    std::erase_if(blocks, [](const Chunk& block) { return block.bytes.size() >= 1 << 24; });
    std::string bytes;
    for (const Chunk& block : blocks) {
        bytes += static_cast<char>(block.id.front() + (&block == &blocks.back() ? lastBlock : 0));
        bytes.append(bigEndian(block.bytes.size(), 3)).append(block.bytes);
    }
    return bytes;
}

} // namespace stemma
