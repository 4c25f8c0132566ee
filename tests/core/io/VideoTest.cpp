#include "core/document/project/Project.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/metadata/Clock.h"
#include "core/io/metadata/Ixml.h"
#include "core/output/export/CleanedCopy.h"
#include "tests/support/Encodings.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Programs.h"
#include "tests/support/Registry.h"

using namespace stemma;
using namespace stemma::test;

class VideoTest : public QObject {
    Q_OBJECT

    /// A pip after one second, in each of so many sound tracks, beside a picture with frames out of
    /// order.
    static std::filesystem::path videoOf(const Encodings& files, const std::string& name,
                                         const QString& coding, int tracks = 1)
    {
        return files.make(
            name, "-f lavfi -i testsrc=s=64x48:r=30000/1001:d=2 -f lavfi -i "
                  "aevalsrc=0.5*sin(6000*t)*exp(-400*abs(t-1)):s=48000:d=2:c=stereo -map 0" +
                      QString(" -map 1").repeated(tracks) +
                      " -c:v mpeg4 -bf 2 -timecode 10:20:30;04 " + coding);
    }

    static QByteArray hashesOf(const Encodings& files, const std::filesystem::path& video,
                               const QString& stream)
    {
        return runIn(files, "ffprobe",
                     QString("-v error -select_streams %1 -show_data_hash md5 -show_entries "
                             "packet=data_hash -of csv %2")
                         .arg(stream, video.c_str()))
            .output;
    }

    static Index pipIn(const Recording& recording)
    {
        const AudioBlock samples = samplesOf(recording);
        return std::ranges::max_element(samples.row(0)) - samples.row(0).begin();
    }

    static Clock clockOf(const Recording& recording)
    {
        return Clock::of(*recording.origin().metadata, recording.rateHz()).value();
    }

private slots:
    void aCleanedVideoKeepsItsPictureItsTimecodeAndItsSync_data()
    {
        QTest::addColumn<QString>("extension");
        QTest::addColumn<QString>("coding");
        QTest::addColumn<bool>("isLossy");
        QTest::newRow("MOV") << ".mov" << "-c:a pcm_s24le" << false;
        QTest::newRow("MP4") << ".mp4" << "-c:a aac" << true;
        QTest::newRow("MKV") << ".mkv" << "-c:a aac" << true;
        QTest::newRow("MKV with Opus") << ".mkv" << "-c:a libopus" << true;
    }

    void aCleanedVideoKeepsItsPictureItsTimecodeAndItsSync()
    {
        QFETCH(const QString, extension);
        QFETCH(const QString, coding);
        QFETCH(const bool, isLossy);
        const Encodings files;
        const RecordingPtr take =
            readRecording(videoOf(files, "take" + extension.toStdString(), coding));
        const std::filesystem::path path =
            files / ("cleaned" + cleanedCopyExtensions(*take).front());
        const CleanedCopy saved = saveCleanedCopy(Document(take), {0.5}, path, false);
        QCOMPARE(saved.warnings.size(), isLossy ? 1U : 0U);

        const RecordingPtr copy = readRecording(path);
        QCOMPARE_GT(hashesOf(files, path, "v").count('\n'), 50);
        QCOMPARE(hashesOf(files, path, "v"), hashesOf(files, take->path(), "v"));
        QCOMPARE(clockOf(*copy).timecodeAt(0), "10:20:30;04");
        // Matroska counts in milliseconds.
        COMPARE_NEAR(pipIn(*copy), pipIn(*take), extension == ".mkv" ? 48 : 0);
        COMPARE_NEAR(copy->peak(), take->peak() / 2, isLossy ? 0.05F : 1e-6F);
    }

    void chosenTracksLieSideBySideAndTheOthersAreCopied()
    {
        const Encodings files;
        const auto video = videoOf(files, "take.mov", "-c:a pcm_s16le", 3);
        QCOMPARE(soundTracksOf(video).size(), 3U);
        QVERIFY(refusalOf([&] { readRecording(video, {}, {}, {4}); }).contains("no sound track 4"));
        const Document document(readRecording(video, {}, {}, {1, 3}));
        QCOMPARE(document.recording()->channels(), 4);
        QVERIFY(document.recording()->warnings().empty());

        saveCleanedCopy(document, {0}, files / "cleaned.mov", false);
        QCOMPARE(readRecording(files / "cleaned.mov", {}, {}, {1, 3})->peak(), 0.0F);
        QCOMPARE(readRecording(files / "cleaned.mov", {}, {}, {2})->peak(),
                 document.recording()->peak());
        saveProject(document, files / "take.stemma");
        QCOMPARE(openProject(files / "take.stemma").recording()->channels(), 4);
    }

    void timecodeSkipsTheFramesThatItDrops()
    {
        const Clock clock{0, 30'000, 1001, true};
        const auto atFrame = [&](int frame) { return clock.timecodeAt(frame * 1001.0 / 30'000); };
        QCOMPARE(atFrame(1799), "00:00:59;29");
        QCOMPARE(atFrame(1800), "00:01:00;02");
        QCOMPARE(atFrame(17'982), "00:10:00;00");
        QCOMPARE((Clock{3600.0 * 1.001, 24'000, 1001}.timecodeAt(0)), "01:00:00:00");
    }

    void ixmlNamesTheChannelsByTheirPlaceInTheFile()
    {
        const std::vector<std::string> names = trackNamesIn(
            "<TRACK_LIST><TRACK_COUNT>2</TRACK_COUNT><TRACK><CHANNEL_INDEX>5</CHANNEL_INDEX>"
            "<INTERLEAVE_INDEX>3</INTERLEAVE_INDEX><NAME>Ann &amp; Bo</NAME></TRACK>"
            "<TRACK><INTERLEAVE_INDEX>1</INTERLEAVE_INDEX><NAME>Boom</NAME></TRACK></TRACK_LIST>",
            3);
        QCOMPARE(names, (std::vector<std::string>{"Boom", "", "Ann & Bo"}));
    }
};

STEMMA_TEST(VideoTest)
#include "VideoTest.moc"
