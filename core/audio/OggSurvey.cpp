#include "core/audio/OggSurvey.h"

namespace stemma {

OggSurvey::OggSurvey(const OpenFile& file)
{
    constexpr std::string_view mark = "OggS";
    constexpr Index headerBytes = 27;
    constexpr Index searchBytes = 1 << 16;
    constexpr unsigned firstPage = 2;
    constexpr unsigned lastPage = 4;
    const Index size = file.size();
    for (Index offset = 0; offset + headerBytes <= size;) {
        const std::string page = file.read({offset, offset + headerBytes + 255});
        if (!page.starts_with(mark)) {
            const std::size_t next = file.read({offset, offset + searchBytes}).find(mark);
            offset += next == std::string::npos ? searchBytes - std::ssize(mark)
                                                : static_cast<Index>(next);
            hasGaps = true;
            continue;
        }
        const auto flags = static_cast<unsigned char>(page[5]);
        const auto segments = static_cast<unsigned char>(page[headerBytes - 1]);
        offset += headerBytes + segments;
        for (const unsigned char bytes : page.substr(headerBytes, segments)) {
            offset += bytes;
        }
        streams += (flags & firstPage) != 0 ? 1 : 0;
        endsOnLastPage = (flags & lastPage) != 0 && offset <= size;
    }
}

} // namespace stemma
