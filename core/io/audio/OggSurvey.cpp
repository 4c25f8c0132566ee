#include "core/io/audio/OggSurvey.h"

#include "core/base/Owned.h"

#include <ogg/ogg.h>

#include <map>

namespace stemma {
namespace {

struct Stream {
    long nextPage = 0;
    bool hasSound = false;
};

void note(const ogg_page& page, std::map<int, Stream>& streams, OggSurvey& survey)
{
    Stream& stream = streams[ogg_page_serialno(&page)];
    if (ogg_page_bos(&page) != 0) {
        ++survey.streams;
        stream = {};
    } else if (ogg_page_pageno(&page) != stream.nextPage && (stream.hasSound || survey.hasJunk)) {
        survey.lacksPages = true;
        survey.lostItsStart = survey.lostItsStart || (!stream.hasSound && survey.streams == 1);
    }
    stream = {ogg_page_pageno(&page) + 1, stream.hasSound || ogg_page_granulepos(&page) > 0};
    survey.endsOnLastPage = ogg_page_eos(&page) != 0;
}

} // namespace

OggSurvey::OggSurvey(const OpenFile& file)
{
    constexpr Index headerBytes = 27;
    constexpr Index readBytes = 1 << 16;
    ogg_sync_state state;
    ogg_sync_init(&state);
    const Owned<ogg_sync_state, ogg_sync_clear> sync(&state);
    std::map<int, Stream> bySerial;
    Index read = 0;
    Index passed = 0;
    while (true) {
        ogg_page page;
        const Index bytes = ogg_sync_pageseek(sync.get(), &page);
        passed += std::abs(bytes);
        hasJunk = hasJunk || bytes < 0;
        if (bytes > 0) {
            note(page, bySerial, *this);
        } else if (bytes == 0) {
            char* buffer = ogg_sync_buffer(sync.get(), readBytes);
            if (buffer == nullptr) {
                throw std::bad_alloc();
            }
            const Index count =
                file.read(read, std::as_writable_bytes(std::span(buffer, readBytes)));
            if (count == 0) {
                break;
            }
            ogg_sync_wrote(sync.get(), count);
            read += count;
        }
    }
    endsOnLastPage = endsOnLastPage && read - passed < headerBytes;
}

} // namespace stemma
