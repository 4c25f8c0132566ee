#include "app/cli/Commands.h"

#include "app/cli/EvaluateCommand.h"
#include "app/cli/ExportCommand.h"
#include "app/cli/IdealCommand.h"
#include "app/cli/LearnCommand.h"
#include "app/cli/SeparateCommand.h"
#include "app/cli/SettingsOptions.h"
#include "core/base/Memory.h"
#include "core/base/Parallel.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/audio/Decoder.h"

namespace stemma::cli {
namespace {

CLI::Option* addOutputOptions(CLI::App& command, ExportOptions& options)
{
    CLI::Option* folder =
        addFile(command, "-o,--output", options.folder, "Gets one file for each source")
            ->type_name("DIR");
    addChoice<SampleFormat>(command, "--format",
                            {{"float", SampleFormat::Float},
                             {"pcm16", SampleFormat::Pcm16},
                             {"pcm24", SampleFormat::Pcm24},
                             {"flac", SampleFormat::Flac}},
                            options.format, "Of the stems; float WAV by default");
    command.add_flag("--name-after-recording", options.namedAfterRecording,
                     "Start each sound file's name with the recording's");
    command.add_flag("--overwrite", options.overwrite, "Replace files that exist");
    limitTo(Limits{1, 1024}, command.add_option_function<int>("--threads", setThreadCount,
                                                              "One per core by default"));
    return folder;
}

/// From NAME=DB. A name may hold an equals sign too.
std::pair<std::string, float> gainFrom(const std::string& text)
{
    constexpr float lowestDb = -120;
    constexpr float highestDb = 24;
    const std::size_t sign = text.rfind('=');
    float decibels = 0;
    if (sign == std::string::npos || sign == 0 || sign + 1 == text.size() ||
        !CLI::detail::lexical_cast(text.substr(sign + 1), decibels) || std::isnan(decibels) ||
        decibels < lowestDb || decibels > highestDb) {
        throw CLI::ValidationError("--gain",
                                   std::format("must be a name and from {} to {} decibels, such as "
                                               "background=-12, not \"{}\"",
                                               lowestDb, highestDb, text));
    }
    return {text.substr(0, sign), decibels};
}

void addWhatToWrite(CLI::App& command, Outputs& outputs)
{
    CLI::Option* folder = addOutputOptions(command, outputs.order.options);
    auto* only = command
                     .add_option("--only", outputs.order.only,
                                 "Write just this source, or all voice or background. Repeatable")
                     ->type_name("NAME")
                     ->allow_extra_args(false);
    command
        .add_option("--without", outputs.order.without,
                    "Write the recording without this source, or without all voice or background. "
                    "Repeatable")
        ->allow_extra_args(false)
        ->type_name("NAME")
        ->excludes(only);
    const auto takeGains = [&order = outputs.order](const std::vector<std::string>& texts) {
        std::ranges::transform(texts, std::back_inserter(order.gainsDb), gainFrom);
    };
    command
        .add_option_function<std::vector<std::string>>(
            "--gain", takeGains,
            "Turn a source, or all voice or background, up or down in the mix. Repeatable")
        ->allow_extra_args(false)
        ->type_name("NAME=DB")
        ->excludes(only);
    command.add_flag("--remix", outputs.order.remix, "Write the mix, with its gains and mutes")
        ->excludes(only)
        ->excludes("--without");
    const auto takeKinds = [&order = outputs.order](const std::vector<std::string>& kinds) {
        order.stems = std::ranges::contains(kinds, "stems");
        order.events = std::ranges::contains(kinds, "events");
        order.clips = std::ranges::contains(kinds, "clips");
    };
    command
        .add_option_function<std::vector<std::string>>(
            "--write", takeKinds,
            "Stems by default; tables of events; a clip of each event. Such as events,clips")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"stems", "events", "clips"}))
        ->option_text("stems|events|clips")
        ->needs(folder);
    limitToNumbers(0, 1,
                   command.add_option("--event-threshold", outputs.order.eventThreshold,
                                      "The least score of an event, from 0 to 1"));
    addAmount(command, "--join", outputs.order.songGapSeconds,
              "Join events into songs, across pauses of up to so many seconds");
    addFile(
        command, "--cleaned-copy", outputs.cleanedCopy,
        "Write the mix in the recording's own format, with its metadata. With a video's extension, "
        "write the video with the new sound");
    limitToNumbers(0.001, longestRoomToneSeconds,
                   std::format("from 0.001 to {} seconds", longestRoomToneSeconds),
                   command.add_option_function<double>(
                       "--room-tone",
                       [&outputs](double seconds) { outputs.roomToneSeconds = seconds; },
                       "Write so many seconds of the background, in place of the stems"))
        ->type_name("SECONDS")
        ->needs(folder)
        ->excludes("--write")
        ->excludes("--remix")
        ->excludes(only);
    addFile(command, "--matrices", outputs.matrices,
            "Write the factors and the tree as a NumPy .npz file");
}

void completeOutputs(Outputs& outputs)
{
    // Stems ignore gains, so those ask for the remix unless something else takes them.
    Order& order = outputs.order;
    order.remix = order.remix ||
                  (!order.gainsDb.empty() && order.without.empty() && outputs.cleanedCopy.empty());
    if ((order.remix || !order.gainsDb.empty()) && order.options.folder.empty() &&
        outputs.cleanedCopy.empty()) {
        throw CLI::RequiredError("--output");
    }
    const bool hasOtherFile =
        !outputs.cleanedCopy.empty() || !outputs.matrices.empty() || !outputs.project.empty();
    if (outputs.order.options.folder.empty() && outputs.sound.empty() &&
        (!hasOtherFile || !outputs.order.only.empty())) {
        throw CLI::RequiredError("--output");
    }
}

void addSeparate(CLI::App& app, SeparateCommand& separate)
{
    CLI::App& command = *app.add_subcommand("separate", "Split a recording into stems");
    const auto takeInputs = [&separate](const std::vector<std::string>& paths) {
        if (std::ranges::contains(paths, "")) {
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
    addFile(command, "--stems", separate.stems, "Start from the stems that another separator made")
        ->type_name("DIR");
    limitTo(Limits{1, 1000}, command.add_option("--tracks", separate.tracks,
                                                "Read these sound tracks of a video, such as 1,2"))
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("LIST");
    command.add_flag("--subfolders", separate.subfolders,
                     "Give even a single input a folder of its own");
    command.add_flag("--skip-existing", separate.skipExisting,
                     "Leave finished inputs alone; implies --subfolders");
    addWhatToWrite(command, separate.outputs);
    addFile(command, "--save-project", separate.outputs.project,
            "Write a .stemma project for the window");
    const auto takeSounds = [&separate](const std::vector<std::string>& paths) {
        std::ranges::transform(paths, std::back_inserter(separate.recipe.sounds), openSound);
    };
    command
        .add_option_function<std::vector<std::string>>(
            "--sounds", takeSounds, "A saved sound to look for; it gets a stem. Repeatable")
        ->type_name("FILE")
        ->allow_extra_args(false);
    command.add_flag("--json", separate.json, "Describe the result as one JSON object");
    addAmount(command, "--start", separate.recipe.area.startSeconds,
              "Separate from this second on; what lies outside goes to rest.wav");
    addAmount(command, "--end", separate.recipe.area.endSeconds, "Separate up to this second");
    addAmount(command, "--low", separate.recipe.area.lowHz,
              "Separate from this frequency up, in Hz");
    addAmount(command, "--high", separate.recipe.area.highHz,
              "Separate up to this frequency, in Hz");
    limitTo(Limits{1, mostChannels},
            command.add_option("--channels", separate.recipe.area.channels,
                               "Separate only these, such as 1,2. The first is 1"))
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("LIST");
    addSettingsOptions(command, separate.recipe.settings);
    for (const char* other : {"--start", "--end", "--low", "--high", "--channels"}) {
        command.get_option("--stems")->excludes(other);
    }
    command.callback([&separate] {
        completeOutputs(separate.outputs);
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
    addWhatToWrite(command, exporting.outputs);
    addAmount(command, "--start", exporting.time.startSeconds, "Write stems from this second on");
    addAmount(command, "--end", exporting.time.endSeconds, "Write stems up to this second");
    addFile(command, "--recording", exporting.recording,
            "Where the recording is now, if it has moved");
    addFile(command, "--save-sound", exporting.outputs.sound,
            "Save the source that --only names, to look for it elsewhere")
        ->needs("--only");
    command.callback([&exporting] {
        completeOutputs(exporting.outputs);
        exporting.run();
    });
}

void addLearn(CLI::App& app, LearnCommand& learn)
{
    CLI::App& command = *app.add_subcommand("learn", "Save a sound, to look for it elsewhere");
    command
        .add_option("example", learn.examples,
                    "Recordings of the sound, or a saved sound to teach. With --table, the "
                    "recordings or folders that it is of")
        ->type_name("FILE");
    addFile(command, "-o,--output", learn.output, "NAME.sound; its stems are called NAME")
        ->required();
    command.add_flag("--overwrite", learn.overwrite, "Replace a file that exists");
    addAmount(command, "--start", learn.box.startSeconds, "The sound starts at this second");
    addAmount(command, "--end", learn.box.endSeconds, "It ends at this second");
    addAmount(command, "--low", learn.box.lowHz, "It lies above this frequency, in Hz");
    addAmount(command, "--high", learn.box.highHz, "It lies below this frequency, in Hz");
    CLI::Option* table = addFile(
        command, "--table", learn.table,
        "Examples and counter-examples: a Raven table, Audacity labels or a reviewed events.csv");
    for (const char* other : {"--start", "--end", "--low", "--high"}) {
        table->excludes(other);
    }
    command.add_option("--label", learn.label, "The table's name for the sound; NAME by default")
        ->type_name("TEXT")
        ->needs(table);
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
    addChoice<IdealMask>(command, "--mask",
                         {{"binary", IdealMask::Binary}, {"ratio", IdealMask::Ratio}}, ideal.mask,
                         "Binary by default");
    addGridOptions(command, ideal.settings);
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

} // namespace

bool runCommand(std::span<char*> words)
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
        app.parse(argumentsOf(words));
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0;
    }
    return true;
}

} // namespace stemma::cli
