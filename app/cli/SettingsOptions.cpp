#include "app/cli/SettingsOptions.h"

namespace stemma::cli {
namespace {

void addCutOptions(CLI::App& command, CutSettings& cut)
{
    const auto cutByCount = [&cut](int count) { cut = {count, std::nullopt}; };

    auto* sources =
        limitTo(componentLimits,
                command.add_option_function<int>(
                    "--sources", cutByCount, "Cut into this many sources; estimated by default"));
    addFraction(command, "--threshold", cut.threshold,
                "Cut at this fraction of the tallest merge, from 0 to 1")
        ->excludes(sources);
}

void addMethodOptions(CLI::App& command, ComponentSettings& components)
{
    addChoice(
        command, "--method", choicesOf<Method>(methodNames), components.method,
        "Spectral clusters single points of the spectrogram. It is slower, and parts two voices");
    PointSettings& points = components.points;
    addChoice(
        command, "--affinity", choicesOf<Affinity>(affinityNames), points.affinity,
        "How the spectral method links points: by learned features, or 7 x 7 neighbours by level");
    addChoice<bool>(command, "--point-masks", {{"soft", true}, {"binary", false}}, points.softMasks,
                    "Whether the spectral method may share a point between two clusters");
    const std::map<std::string, bool*> features{{"continuity", &points.continuity},
                                                {"common-fate", &points.commonFate},
                                                {"harmonicity", &points.harmonicity},
                                                {"timbre", &points.timbre}};
    const auto leaveOut = [features](const std::vector<std::string>& names) {
        std::ranges::for_each(names, [&](const std::string& name) { *features.at(name) = false; });
    };
    limitTo(features, command.add_option_function<std::vector<std::string>>(
                          "--leave-out", leaveOut,
                          "Features for the spectral method to do without, with commas between"))
        ->delimiter(',')
        ->allow_extra_args(false);
}

} // namespace

void addGridOptions(CLI::App& command, ComponentSettings& components)
{
    addInteger(command, "--window", components.windowSamples, windowLimits,
               "The length of a frame, in samples");
    addInteger(command, "--hop", components.hopSamples, hopLimits,
               "From one frame to the next, in samples; at most half of the window");
}

void addSettingsOptions(CLI::App& command, Settings& settings)
{
    // Options take effect in the order of their declaration, so all others override the preset.
    const auto presets = choicesOf<Preset>(presetNames);
    const auto takePreset = [presets, &settings](const std::string& name) {
        settings = Settings::of(presets.at(name));
    };
    limitTo(presets,
            command.add_option_function<std::string>(
                "--preset", takePreset,
                "Starting values; paper is Murai et al. and slides is Vinyes, as published"));
    addMethodOptions(command, settings.components);
    addCutOptions(command, settings.cut);

    ComponentSettings& components = settings.components;
    addInteger(command, "--components", components.count, componentLimits,
               "Parts to take the spectrogram into")
        ->each([&settings](const std::string&) { settings.findsRareSounds = false; });
    addChoice<bool>(
        command, "--rare-sounds", {{"on", true}, {"off", false}}, settings.findsRareSounds,
        "Whether a long recording gets further components for brief sounds; off with --components");
    addInteger(command, "--components-per-fit", components.countPerFit, componentLimits,
               "More components than this come from several fits, which are averaged");
    addChoice<bool>(command, "--channel-cue", {{"on", true}, {"off", false}}, components.channelCue,
                    "Whether level differences between the channels help to tell sources apart");
    addInteger(command, "--iterations", components.iterations, iterationLimits,
               "Rounds of fitting the components");
    addChoice(command, "--solver", choicesOf<Solver>(solverNames), components.solver,
              "Accelerated reaches the same fit in about a fifth of the iterations");
    addGridOptions(command, components);
    addInteger(command, "--band-resolution", components.bandResolution, bandResolutionLimits,
               "Bins are fitted in bands about 1/N of their frequency wide; 0 fits every bin");
    addChoice(command, "--random-start", choicesOf<Start>(startNames), components.start,
              "Sparse starts each component on a few frequencies");
    addInteger(command, "--seed", components.seed, seedLimits, "Of the random start");

    addChoice(command, "--distance", choicesOf<Distance>(distanceNames), settings.tree.distance,
              "How components are compared: by learned features, by timbre, or by when they sound");
    addChoice(command, "--linkage", choicesOf<Linkage>(linkageNames), settings.tree.linkage,
              "How branches are compared; ward weighs components by their level");
    addChoice<bool>(command, "--masks", {{"learned", true}, {"plain", false}},
                    settings.learnedMasks,
                    "Whether a network corrects each source's share of the sound");

    MfccSettings& mfcc = settings.tree.mfcc;
    addInteger(command, "--mel-bands", mfcc.melBands, melBandLimits, "Bands under the MFCCs");
    addInteger(command, "--mel-floor", mfcc.floorDb, melFloorDbLimits,
               "In dB, relative to a component's strongest band");
    addInteger(command, "--first-coefficient", mfcc.firstCoefficient, firstCoefficientLimits,
               "Whether the 16 MFCCs start at 0 or at 1");
}

} // namespace stemma::cli
