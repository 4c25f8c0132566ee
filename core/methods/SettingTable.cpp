#include "core/methods/SettingTable.h"

#include "core/methods/Methods.h"

namespace stemma {
namespace {

/// `place` gives the address of a member of the settings.
template <typename Place>
Setting::Field at(Place place)
{
    using Member = std::remove_pointer_t<std::invoke_result_t<Place, Settings&>>;
    using Plain = decltype(std::optional(Member()))::value_type;
    using enum Setting::Kind;
    return {std::is_enum_v<Plain>         ? Choice
            : std::is_same_v<Plain, bool> ? Flag
            : std::is_integral_v<Plain>   ? WholeNumber
                                          : Number,
            [place](const Settings& settings) {
                return std::optional(*place(settings)).transform([](Plain x) {
                    return static_cast<double>(x);
                });
            },
            [place](Settings& settings, Setting::Value value) {
                *place(settings) = value ? Member(static_cast<Plain>(*value)) : Member();
            }};
}

} // namespace

#define AT(member) at([](auto& settings) { return &settings.member; })

std::vector<Setting> settingTable()
{
    const std::vector<Setting::Choice> onOff{{"off"}, {"on"}};
    const auto usesNmf = [](const Settings& settings) { return settings.components.usesNmf(); };
    const auto usesPoints = [](const Settings& settings) {
        return settings.components.method == Method::Spectral;
    };
    const auto feature = [](const char* key, Setting::Field field, const char* name) {
        return Setting{.key = key,
                       .field = std::move(field),
                       .choices = {{name}},
                       .option = leaveOutOption,
                       .help =
                           "Features for the spectral method to do without, with commas between"};
    };
    std::vector<Setting::Choice> methodNames;
    for (const MethodEntry& method : methods()) {
        methodNames.push_back({method.name});
    }
    Setting::Field sources = AT(cut.sources);
    sources.set = [](Settings& settings, Setting::Value count) {
        settings.cut = {std::optional<int>(count), {}};
    };

    // clang-format off
    return {
        {.key = "method", .field = AT(components.method), .choices = methodNames, .option = "--method",
         .help = "Layers tells voice, background and other sounds apart before NMF. Spectral clusters single points, and parts two voices"},
        {.key = "affinity", .field = AT(components.points.affinity),
         .choices = {{"learned"}, {"neighbours"}}, .option = "--affinity",
         .help = "How the spectral method links points: by learned features, or 7 x 7 neighbours by level"},
        feature("continuity", AT(components.points.continuity), "continuity"),
        feature("common_fate", AT(components.points.commonFate), "common-fate"),
        feature("harmonicity", AT(components.points.harmonicity), "harmonicity"),
        feature("timbre", AT(components.points.timbre), "timbre"),
        {.key = "sources", .field = sources, .lowest = 1, .highest = componentLimits.highest,
         .option = "--sources", .label = "Clusters", .help = "The number of sounds, if you know it",
         .applies = [](const Settings& settings) { return methodOf(settings).takesSourceCount; }},
        {.key = "threshold", .field = AT(cut.threshold), .option = "--threshold",
         .help = "Cut at this fraction of the tallest merge, from 0 to 1"},
        {.key = "soft_masks", .field = AT(components.points.softMasks),
         .choices = {{"binary", "Binary"}, {"soft", "Soft"}}, .option = "--point-masks", .label = "Masks",
         .help = "Whether the spectral method may share a doubtful point between two sounds",
         .applies = usesPoints},
        {.key = "distance", .field = AT(tree.distance),
         .choices = {{"learned", "Learned"}, {"mfcc", "Timbre (MFCC cosine)"}, {"activation", "Timing (activation)"}},
         .option = "--distance", .label = "Distance",
         .help = "What makes two parts belong together: all that Stemma has learned, their timbre, or when they sound"},
        {.key = "linkage", .field = AT(tree.linkage),
         .choices = {{"ward", "Weighted Ward"}, {"average", "Average"}, {"complete", "Complete"}},
         .option = "--linkage", .label = "Linkage",
         .help = "How branches join. Ward keeps faint, odd parts from becoming sources of their own"},
        {.key = "components", .field = AT(components.count), .lowest = componentLimits.lowest,
         .highest = componentLimits.highest, .option = "--components", .label = "Parts",
         .help = "The parts that the sound is taken into. More give finer control, and take longer"},
        {.key = "rare_sounds", .field = AT(components.findsScenes), .choices = onOff, .option = "--rare-sounds",
         .help = "Whether the method layers analyses a long recording scene by scene, which finds brief sounds"},
        {.key = "components_per_fit", .field = AT(components.countPerFit), .lowest = 1,
         .highest = componentLimits.highest, .option = "--components-per-fit",
         .help = "More components than this come from several fits, which are averaged"},
        {.key = "channel_cue", .field = AT(components.channelCue), .choices = onOff, .option = "--channel-cue",
         .help = "Whether level differences between the channels help to tell sources apart"},
        {.key = "window_seconds", .field = AT(components.windowSeconds), .highest = 100},
        {.key = "hops_per_window", .field = AT(components.hopsPerWindow), .lowest = 2, .highest = 16},
        {.key = "window", .field = AT(components.windowSamples), .lowest = windowLimits.lowest,
         .highest = windowLimits.highest, .unit = "samples", .option = "--window", .label = "Window",
         .help = "A long window tells close pitches apart, and a short one keeps clicks sharp"},
        {.key = "hop", .field = AT(components.hopSamples), .lowest = 1, .highest = windowLimits.highest / 2.0,
         .unit = "samples", .option = "--hop", .help = "From one frame to the next, up to half of the window"},
        {.key = "iterations", .field = AT(components.iterations), .lowest = 1, .highest = 100'000,
         .option = "--iterations", .label = "Iterations",
         .help = "More fit the recording more closely, which does not always separate it better", .applies = usesNmf},
        {.key = "solver", .field = AT(components.solver),
         .choices = {{"plain", "Plain"}, {"accelerated", "Accelerated"}}, .option = "--solver", .label = "Solver",
         .help = "Accelerated reaches the same fit in about a fifth of the iterations", .applies = usesNmf},
        {.key = "band_resolution", .field = AT(components.bandResolution), .highest = windowLimits.highest,
         .option = "--band-resolution",
         .help = "Bins are fitted in bands about 1/N of their frequency wide; 0 fits every bin"},
        {.key = "start", .field = AT(components.start), .choices = {{"uniform"}, {"sparse"}},
         .option = "--random-start", .help = "Sparse starts each component on a few frequencies"},
        {.key = "seed", .field = AT(components.seed), .highest = 2'147'483'647, .option = "--seed", .label = "Seed",
         .help = "The random start. If two sounds will not come apart, another may do it"},
        {.key = "least_cells", .field = AT(components.leastCellsToLearnFrom), .lowest = 1, .highest = 1e12},
        {.key = "mask_exponent", .field = AT(maskExponent), .lowest = 0.1, .highest = 8},
        {.key = "learned_masks", .field = AT(learnedMasks), .choices = {{"plain"}, {"learned"}}, .option = "--masks",
         .help = "Whether a network corrects each source's share of the sound"},
        {.key = "mel_bands", .field = AT(tree.mfcc.melBands), .lowest = mfccCount + 1, .highest = 256,
         .option = "--mel-bands", .help = "Bands under the MFCCs"},
        {.key = "mel_floor", .field = AT(tree.mfcc.floorDb), .lowest = -200, .highest = -10, .unit = "dB",
         .option = "--mel-floor", .help = "Relative to a component's strongest band"},
        {.key = "first_coefficient", .field = AT(tree.mfcc.firstCoefficient), .option = "--first-coefficient",
         .help = "Whether the 16 MFCCs start at 0 or at 1"}};
    // clang-format on
}

#undef AT

} // namespace stemma
