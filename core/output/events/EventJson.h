#pragma once

#include "core/io/files/Json.h"
#include "core/output/events/EventTables.h"

namespace stemma {

/// Without its verdict and its print.
inline Json jsonOfEvent(const NamedEvent& named)
{
    const Event& event = named.event;
    return {{"source", named.name},        {"start", event.startSeconds}, {"end", event.endSeconds},
            {"low", event.lowHz},          {"high", event.highHz},        {"score", event.score},
            {"channel", event.channel + 1}};
}

/// Throws Json::exception.
inline NamedEvent eventOfJson(const Json& json)
{
    return {json.at("source"),
            {0, json.at("start"), json.at("end"), json.at("low"), json.at("high"), json.at("score"),
             std::max(json.value("channel", 1), 1) - 1}};
}

} // namespace stemma
