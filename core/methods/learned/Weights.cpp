#include "core/methods/learned/Weights.h"

#include <cstring>
#include <format>

namespace stemma::weights {
namespace {

struct File {
    std::string_view name;
    std::string_view id;
    bool isCurrent;
    std::span<const unsigned char> bytes;
};

// CMake writes `files` from those in resources/model.
#include "Weights.inc"

const File& current(std::string_view name)
{
    return *std::ranges::find_if(
        files, [&](const File& file) { return file.name == name && file.isCurrent; });
}

std::vector<float> valuesOf(const File& file)
{
    std::vector<float> values(file.bytes.size() / sizeof(float));
    std::memcpy(values.data(), file.bytes.data(), file.bytes.size());
    return values;
}

} // namespace

std::string_view bytesOf(std::string_view name)
{
    return {reinterpret_cast<const char*>(current(name).bytes.data()), current(name).bytes.size()};
}

std::string idOf(std::string_view name)
{
    return std::string(current(name).id);
}

Network withId(std::string_view name, std::string_view id)
{
    for (const File& file : files) {
        if (file.name == name && file.id == id) {
            return Network(valuesOf(file));
        }
    }
    throw UnknownWeights(std::format("the {} network {:?}", name, id.substr(0, 16)));
}

const Network& of(Job job)
{
    static const auto networks = [] {
        std::vector<Network> all;
        for (const char* name : {"direct",
                                 "context",
                                 "count",
                                 "pitch",
                                 "harmonic",
                                 "track",
                                 "link",
                                 "share",
                                 "layers_direct",
                                 "layers_context",
                                 "layers_count",
                                 "layers_salience",
                                 "layers_link",
                                 "pointing_box",
                                 "pointing_member",
                                 "pointing_mask",
                                 "pointing_suspect",
                                 "pointing_intruder",
                                 "calls_likeness",
                                 "calls_verdict"}) {
            all.emplace_back(valuesOf(current(name)));
        }
        return all;
    }();
    return networks[std::to_underlying(job)];
}

std::span<const float> scales()
{
    static const std::vector<float> values = valuesOf(current("scales"));
    return values;
}

} // namespace stemma::weights
