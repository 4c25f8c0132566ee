#include "app/cli/EvaluateCommand.h"
#include "app/cli/ExportCommand.h"
#include "app/cli/IdealCommand.h"
#include "app/cli/LearnCommand.h"
#include "app/cli/SeparateCommand.h"
#include "app/cli/Terminal.h"
#include "core/base/Parallel.h"
#include "core/project/Project.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <map>

namespace stemma::cli {
namespace {

constexpr int fileFailure = 1;
constexpr int usageFailure = 2;
constexpr const char* outOfMemory =
    "there is not enough memory for this recording with these settings";

template <typename Value>
CLI::Option* addChoice(CLI::App& command, const std::string& name,
                       const std::map<std::string, Value>& choices,
                       const std::function<void(Value)>& take, const std::string& help)
{
    const auto choose = [=](const std::string& choice) { take(choices.at(choice)); };
    return command.add_option_function<std::string>(name, choose, help)
        ->check(CLI::IsMember(choices));
}

template <typename Target>
CLI::Option* addInteger(CLI::App& command, const std::string& name, Target& target, Limits limits,
                        const std::string& help)
{
    return command.add_option_function<int>(
                      name, [&target](int value) { target = value; }, help)
        ->check(CLI::Range(limits.lowest, limits.highest));
}

template <typename Target>
CLI::Option* addFraction(CLI::App& command, const std::string& name, Target& target,
                         const std::string& help)
{
    const auto take = [&target, name](double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw CLI::ValidationError(name, "must be from 0 to 1");
        }
        target = fraction;
    };
    return command.add_option_function<double>(name, take, help);
}

void addCutOptions(CLI::App& command, CutSettings& cut)
{
    const auto cutByCount = [&cut](int count) { cut = {count, std::nullopt}; };

    auto* sources =
        command
            .add_option_function<int>("--sources", cutByCount,
                                      "Cut into this many sources; estimated by default")
            ->check(CLI::Range(componentLimits.lowest, componentLimits.highest));
    addFraction(command, "--threshold", cut.threshold,
                "Cut at this fraction of the tallest merge, from 0 to 1")
        ->excludes(sources);
}

void addGridOptions(CLI::App& command, ComponentSettings& components)
{
    addInteger(command, "--window", components.windowSamples, windowLimits, "In samples");
    addInteger(command, "--hop", components.hopSamples, hopLimits,
               "In samples; at most half of the window");
}

void addMethodOptions(CLI::App& command, ComponentSettings& components)
{
    addChoice<Method>(
        command, "--method", {{"nmf", Method::Nmf}, {"spectral", Method::Spectral}},
        [&components](Method method) { components.method = method; },
        "Spectral clusters single points of the spectrogram. It is slower, and parts two voices");
    PointSettings& points = components.points;
    addChoice<Affinity>(
        command, "--affinity",
        {{"learned", Affinity::Learned}, {"neighbours", Affinity::Neighbours}},
        [&points](Affinity affinity) { points.affinity = affinity; },
        "How the spectral method links points: by learned cues, or 7 x 7 neighbours by level");
    addChoice<bool>(
        command, "--point-masks", {{"soft", true}, {"binary", false}},
        [&points](bool soft) { points.softMasks = soft; },
        "Whether the spectral method may share a point between two clusters");
    const std::map<std::string, bool*> cues{{"continuity", &points.continuity},
                                            {"common-fate", &points.commonFate},
                                            {"harmonicity", &points.harmonicity},
                                            {"timbre", &points.timbre}};
    const auto leaveOut = [cues](const std::vector<std::string>& names) {
        std::ranges::for_each(names, [&](const std::string& name) { *cues.at(name) = false; });
    };
    command
        .add_option_function<std::vector<std::string>>("--leave-out", leaveOut,
                                                       "Cues for the spectral method to do without")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(cues));
}

void addSettingsOptions(CLI::App& command, Settings& settings)
{
    // Options take effect in the order of their declaration, so all others override the preset.
    addChoice<Preset>(
        command, "--preset",
        {{"default", Preset::Default}, {"paper", Preset::Paper}, {"slides", Preset::Slides}},
        [&settings](Preset preset) { settings = Settings::of(preset); },
        "Starting values; paper is Murai et al. and slides is Vinyes, as published");
    addMethodOptions(command, settings.components);
    addCutOptions(command, settings.cut);

    ComponentSettings& components = settings.components;
    addInteger(command, "--components", components.count, componentLimits,
               "Parts to take the spectrogram into")
        ->each([&settings](const std::string&) { settings.findsRareSounds = false; });
    addChoice<bool>(
        command, "--rare-sounds", {{"on", true}, {"off", false}},
        [&settings](bool finds) { settings.findsRareSounds = finds; },
        "Whether a long recording gets further components for brief sounds; off with --components");
    addInteger(command, "--components-per-fit", components.countPerFit, componentLimits,
               "More components than this come from several fits, which are averaged");
    addChoice<bool>(
        command, "--channel-cue", {{"on", true}, {"off", false}},
        [&components](bool cue) { components.channelCue = cue; },
        "Whether level differences between the channels help to tell sources apart");
    addInteger(command, "--iterations", components.iterations, iterationLimits,
               "Rounds of fitting the components");
    addChoice<Solver>(
        command, "--solver", {{"plain", Solver::Plain}, {"accelerated", Solver::Accelerated}},
        [&components](Solver solver) { components.solver = solver; },
        "Accelerated reaches the same fit in about a fifth of the iterations");
    addGridOptions(command, components);
    addInteger(command, "--band-resolution", components.bandResolution, bandResolutionLimits,
               "Bins are fitted in bands about 1/N of their frequency wide; 0 fits every bin");
    addChoice<Start>(
        command, "--random-start", {{"uniform", Start::Uniform}, {"sparse", Start::Sparse}},
        [&components](Start start) { components.start = start; },
        "Sparse starts each component on a few frequencies");
    addInteger(command, "--seed", components.seed, seedLimits, "Of the random start");

    addChoice<Distance>(
        command, "--distance",
        {{"learned", Distance::Learned},
         {"mfcc", Distance::MfccCosine},
         {"activation", Distance::Activation}},
        [&settings](Distance distance) { settings.tree.distance = distance; },
        "How components are compared: by learned cues, by timbre, or by when they sound");
    addChoice<Linkage>(
        command, "--linkage",
        {{"ward", Linkage::WeightedWard},
         {"average", Linkage::Average},
         {"complete", Linkage::Complete}},
        [&settings](Linkage linkage) { settings.tree.linkage = linkage; },
        "How branches are compared; ward weighs components by their level");
    addChoice<bool>(
        command, "--masks", {{"learned", true}, {"plain", false}},
        [&settings](bool learned) { settings.learnedMasks = learned; },
        "Whether a network corrects each source's share of the sound");

    MfccSettings& mfcc = settings.tree.mfcc;
    addInteger(command, "--mel-bands", mfcc.melBands, melBandLimits, "Bands under the MFCCs");
    addInteger(command, "--mel-floor", mfcc.floorDb, melFloorDbLimits,
               "In dB, relative to a component's strongest band");
    addInteger(command, "--first-coefficient", mfcc.firstCoefficient, {0, 1},
               "Whether the 16 MFCCs start at 0 or at 1");
}

CLI::Option* addFile(CLI::App& command, const std::string& name, std::filesystem::path& path,
                     const std::string& help)
{
    const auto take = [&path, name](const std::string& text) {
        if (text.empty()) {
            throw CLI::ValidationError(name, "is empty");
        }
        path = text;
    };
    return command.add_option_function<std::string>(name, take, help)->type_name("FILE");
}

void addAmount(CLI::App& command, const std::string& name, std::optional<double>& amount,
               const std::string& help)
{
    const auto take = [&amount, name](double value) {
        if (!(value >= 0)) {
            throw CLI::ValidationError(name, "must be 0 or more");
        }
        amount = value;
    };
    command.add_option_function<double>(name, take, help);
}

CLI::Option* addOutputOptions(CLI::App& command, ExportOptions& options)
{
    CLI::Option* folder =
        addFile(command, "-o,--output", options.folder, "Gets one file for each source")
            ->type_name("DIR");
    addChoice<SampleFormat>(
        command, "--format",
        {{"float", SampleFormat::Float},
         {"pcm16", SampleFormat::Pcm16},
         {"pcm24", SampleFormat::Pcm24},
         {"flac", SampleFormat::Flac}},
        [&options](SampleFormat format) { options.format = format; },
        "Of the stems; float WAV by default");
    command.add_flag("--overwrite", options.overwrite, "Replace files that exist");
    command.add_option_function<int>("--threads", setThreadCount, "One per core by default")
        ->check(CLI::Range(1, 1024));
    return folder;
}

void addDeliveryOptions(CLI::App& command, Delivery& delivery)
{
    CLI::Option* folder = addOutputOptions(command, delivery.order.options);
    auto* only =
        command.add_option("--only", delivery.order.only, "Write just this source. Repeatable")
            ->type_name("NAME")
            ->allow_extra_args(false);
    command
        .add_option("--without", delivery.order.without,
                    "Write the recording without this source. Repeatable")
        ->allow_extra_args(false)
        ->type_name("NAME")
        ->excludes(only);
    const auto takeKinds = [&order = delivery.order](const std::vector<std::string>& kinds) {
        order.stems = std::ranges::count(kinds, "stems") > 0;
        order.events = std::ranges::count(kinds, "events") > 0;
        order.clips = std::ranges::count(kinds, "clips") > 0;
    };
    command
        .add_option_function<std::vector<std::string>>(
            "--write", takeKinds,
            "Stems by default; tables of events; a clip of each event. Such as events,clips")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"stems", "events", "clips"}))
        ->needs(folder);
    addFraction(command, "--event-threshold", delivery.order.eventThreshold,
                "The least score of an event, from 0 to 1");
    addFile(command, "--cleaned-copy", delivery.cleanedCopy,
            "Write the mix in the recording's own format, with its metadata");
    addFile(command, "--matrices", delivery.matrices,
            "Write the factors and the tree as a NumPy .npz file");
}

void requireAnOutput(const Delivery& delivery)
{
    const bool hasOtherFile =
        !delivery.cleanedCopy.empty() || !delivery.matrices.empty() || !delivery.project.empty();
    if (delivery.order.options.folder.empty() && delivery.sound.empty() &&
        (!hasOtherFile || !delivery.order.only.empty())) {
        throw CLI::RequiredError("--output");
    }
}

void addSeparate(CLI::App& app, SeparateCommand& separate)
{
    CLI::App& command = *app.add_subcommand("separate", "Split a recording into stems");
    const auto takeInputs = [&separate](const std::vector<std::string>& paths) {
        if (std::ranges::count(paths, "") > 0) {
            throw CLI::ValidationError("input", "is empty");
        }
        separate.inputs.assign(paths.begin(), paths.end());
    };
    command
        .add_option_function<std::vector<std::string>>("input", takeInputs,
                                                       "Sound or video files, or folders of them")
        ->type_name("PATH")
        ->required();
    addFile(command, "--hints", separate.hints, "Boxes that say which source is where, as JSON");
    command.add_flag("--subfolders", separate.subfolders,
                     "Give even a single input a folder of its own");
    command.add_flag("--skip-existing", separate.skipExisting,
                     "Leave finished inputs alone; implies --subfolders");
    addDeliveryOptions(command, separate.delivery);
    addFile(command, "--save-project", separate.delivery.project,
            "Write a .stemma project for the window");
    const auto takeSounds = [&separate](const std::vector<std::string>& paths) {
        std::ranges::transform(paths, std::back_inserter(separate.sounds), openSound);
    };
    command
        .add_option_function<std::vector<std::string>>(
            "--sounds", takeSounds, "A saved sound to look for; it gets a stem. Repeatable")
        ->type_name("FILE")
        ->allow_extra_args(false);
    command.add_flag("--json", separate.json, "Describe the result as one JSON object");
    addAmount(command, "--start", separate.area.startSeconds,
              "Separate from this second on; what lies outside goes to rest.wav");
    addAmount(command, "--end", separate.area.endSeconds, "Separate up to this second");
    addAmount(command, "--low", separate.area.lowHz, "Separate from this frequency up, in Hz");
    addAmount(command, "--high", separate.area.highHz, "Separate up to this frequency, in Hz");
    command.add_option("--channels", separate.area.channels, "Separate only these, such as 1,2")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::PositiveNumber);
    addSettingsOptions(command, separate.settings);
    command.callback([&separate] {
        requireAnOutput(separate.delivery);
        try {
            separate.run();
        } catch (const std::bad_alloc&) {
            throw FileError(separate.inputs.front(), outOfMemory);
        }
    });
}

void addExport(CLI::App& app, ExportCommand& exporting)
{
    CLI::App& command = *app.add_subcommand("export", "Write the stems of a saved project");
    addFile(command, "project", exporting.project, "A .stemma file")->required();
    addDeliveryOptions(command, exporting.delivery);
    command
        .add_flag("--remix", exporting.delivery.order.remix,
                  "Write the mix, with the project's gains and mutes")
        ->excludes("--only")
        ->excludes("--without");
    addAmount(command, "--start", exporting.time.startSeconds, "Write stems from this second on");
    addAmount(command, "--end", exporting.time.endSeconds, "Write stems up to this second");
    addFile(command, "--recording", exporting.recording,
            "Where the recording is now, if it has moved");
    addFile(command, "--save-sound", exporting.delivery.sound,
            "Save the source that --only names, to look for it elsewhere")
        ->needs("--only");
    command.callback([&exporting] {
        requireAnOutput(exporting.delivery);
        exporting.run();
    });
}

void addLearn(CLI::App& app, LearnCommand& learn)
{
    CLI::App& command = *app.add_subcommand("learn", "Save a sound, to look for it elsewhere");
    command.add_option("example", learn.examples, "Recordings of the sound")
        ->type_name("FILE")
        ->required();
    addFile(command, "-o,--output", learn.output, "NAME.sound; its stems are called NAME")
        ->required();
    command.add_flag("--overwrite", learn.overwrite, "Replace a file that exists");
    addAmount(command, "--start", learn.box.startSeconds, "The sound starts at this second");
    addAmount(command, "--end", learn.box.endSeconds, "It ends at this second");
    addAmount(command, "--low", learn.box.lowHz, "It lies above this frequency, in Hz");
    addAmount(command, "--high", learn.box.highHz, "It lies below this frequency, in Hz");
    command.callback([&learn] { learn.run(); });
}

void addIdeal(CLI::App& app, IdealCommand& ideal)
{
    CLI::App& command =
        *app.add_subcommand("ideal", "Separate by a mask made from the true sources");
    addFile(command, "--mixture", ideal.mixture, "The recording")->required();
    addFile(command, "--references", ideal.references, "The true sources")
        ->type_name("DIR")
        ->required();
    addChoice<IdealMask>(
        command, "--mask", {{"binary", IdealMask::Binary}, {"ratio", IdealMask::Ratio}},
        [&ideal](IdealMask mask) { ideal.mask = mask; }, "Binary by default");
    addGridOptions(command, ideal.settings.components);
    addOutputOptions(command, ideal.options)->required();
    command.callback([&ideal] { ideal.run(); });
}

void addEvaluate(CLI::App& app, EvaluateCommand& evaluate)
{
    CLI::App& command = *app.add_subcommand("evaluate", "Measure stems against the true sources");
    addFile(command, "--mixture", evaluate.mixture, "The recording that was separated")->required();
    addFile(command, "--references", evaluate.references, "The true sources")
        ->type_name("DIR")
        ->required();
    addFile(command, "--estimates", evaluate.estimates, "The stems")->type_name("DIR")->required();
    command.add_flag("--merge", evaluate.merge,
                     "Add each stem to the reference that it holds most of");
    command.add_flag("--json", evaluate.json, "Print one JSON object in place of the table");
    command.callback([&evaluate] { evaluate.run(); });
}

/// Last first, as CLI11 takes them. It would read a file called -old.wav as `-o ld.wav`.
std::vector<std::string> argumentsOf(std::span<char*> words)
{
    std::vector<std::string> arguments(words.rbegin(), words.rend());
    for (std::string& argument : arguments) {
        const std::filesystem::path path = argument;
        if (std::error_code error;
            argument.starts_with('-') && path.has_extension() && exists(path, error)) {
            argument.insert(0, "./");
        }
    }
    return arguments;
}

int run(int argc, char** argv)
{
    CLI::App app("Splits one recording into its sounds.", "stemma-cli");
    app.set_version_flag("--version", "stemma-cli " STEMMA_VERSION);
    app.require_subcommand(1);
    SeparateCommand separate;
    addSeparate(app, separate);
    ExportCommand exporting;
    addExport(app, exporting);
    LearnCommand learn;
    addLearn(app, learn);
    IdealCommand ideal;
    addIdeal(app, ideal);
    EvaluateCommand evaluate;
    addEvaluate(app, evaluate);
    try {
        app.parse(argumentsOf({argv + 1, argv + argc}));
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : usageFailure;
    }
    return 0;
}

int fail(int status, const char* message, const char* advice = "")
{
    printError(std::string(message) + advice);
    return status;
}

} // namespace
} // namespace stemma::cli

int main(int argc, char** argv)
{
    using namespace stemma::cli;
    try {
        return run(argc, argv);
    } catch (const stemma::Cancelled&) {
        exitBySignal();
        return fileFailure;
    } catch (const stemma::SettingsError& error) {
        return fail(usageFailure, error.what());
    } catch (const stemma::FileExists& error) {
        return fail(fileFailure, error.what(), ". Choose another place, or add --overwrite");
    } catch (const stemma::RecordingNeeded& error) {
        return fail(fileFailure, error.what(), ". Say where the recording is with --recording");
    } catch (const std::bad_alloc&) {
        return fail(fileFailure, outOfMemory);
    } catch (const std::exception& error) {
        return fail(fileFailure, error.what());
    }
}
