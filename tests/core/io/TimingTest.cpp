#include "core/dsp/VectorMath.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/audio/Timeline.h"
#include "tests/support/Encodings.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"

#include <numbers>
#include <random>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr int rateHz = 48000;
constexpr Index takeLength = 6 * rateHz + 100;
constexpr Index firstClick = rateHz;
constexpr Index lastClick = 5 * rateHz;
/// Matroska counts in milliseconds.
constexpr Index millisecond = rateHz / 1000;
/// By which a lossy codec can move a click's peak.
constexpr Index blur = 3;

const QString picture = "-f lavfi -i testsrc=s=32x32:r=25:d=6 ";
const QString sound = "-i clicks.wav ";

/// Hiss, with a click upwards and a later one downwards.
AudioBlock clicks()
{
    AudioBlock block = noise(1, takeLength);
    std::ranges::for_each(block.cells(), [](float& sample) { sample *= 0.02F; });
    for (Index step = -12; step <= 12; ++step) {
        const auto height = static_cast<float>(
            0.4 + 0.4 * std::cos(std::numbers::pi * static_cast<double>(step) / 12));
        block(0, firstClick + step) = height;
        block(0, lastClick + step) = -height;
    }
    return block;
}

/// Looks within a tenth of a second, since damage can be louder.
Index clickNear(const Recording& recording, Index expected, float sign, Index channel = 0)
{
    constexpr Index reach = rateHz / 10;
    const AudioBlock block = recording.read({expected - reach, expected + reach});
    const auto samples = block.row(channel);
    const auto peak = std::ranges::max_element(samples, {}, [=](float x) { return sign * x; });
    return sign * *peak > 0.25F ? expected - reach + (peak - samples.begin()) : -1;
}

QString without(int firstPacket, int lastPacket)
{
    return QString(R"( -bsf:a noise=amount=0:drop=between(n\,%1\,%2))")
        .arg(firstPacket)
        .arg(lastPacket);
}

/// The length of the timeline of 500 blocks of 20 ms, which are late by this many samples.
Index lengthWith(const std::function<Index(Index block)>& lateness)
{
    constexpr Index blockLength = 960;
    Timeline timeline({.rateHz = rateHz, .hasPicture = true, .tick = millisecond});
    for (Index block = 0; block < 500; ++block) {
        timeline.add({std::vector<float>(blockLength), block * blockLength + lateness(block)});
    }
    timeline.flush();
    return timeline.length();
}

} // namespace

/// Sound keeps its place against the picture, and against the clock.
class TimingTest : public QObject {
    Q_OBJECT

    const Encodings m_files;

    RecordingPtr made(const QString& arguments) const
    {
        return readRecording(m_files.make(QTest::currentDataTag(), arguments));
    }

private slots:
    void initTestCase()
    {
        save(*recordingOf(clicks(), rateHz), m_files / "clicks.wav", SampleFormat::Pcm16);
    }

    void sampleZeroIsTheFirstPicture_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<Index>("delay");
        QTest::addColumn<Index>("tolerance");
        const auto add =
            [](const char* name, const QString& codecs, double seconds, Index tolerance) {
                const QString offset = QString("-itsoffset %1 ").arg(std::abs(seconds));
                QTest::newRow(name)
                    << (seconds < 0 ? offset + picture + sound : picture + offset + sound) +
                           "-fps_mode passthrough " + codecs
                    << Index{std::llround(seconds * rateHz)} << tolerance;
            };
        add("late.mov", "-c:v mpeg4 -c:a pcm_s16le", 0.8, 0);
        add("early.mov", "-c:v mpeg4 -c:a pcm_s16le", -0.4, 0);
        add("level.mp4", "-c:v libx264", 0, blur);
        add("late.mp4", "-c:v libx264", 0.8, millisecond);
        add("level.mkv", "-c:v libx264 -c:a aac", 0, blur);
        add("late.mkv", "-c:v mpeg4 -c:a flac", 0.8, 0);
        add("early.mkv", "-c:v mpeg4 -c:a ac3", -0.4, millisecond);
        add("level.webm", "-c:v libvpx -c:a libopus", 0, blur);
        add("vorbis.webm", "-c:v libvpx -c:a libvorbis", 0.8, millisecond);
        add("late.mts", "-c:v libx264 -c:a ac3", 0.8, blur);
        add("early.ts", "-c:v mpeg2video -bf 2 -c:a aac", -0.4, blur);
        add("clock wraps.ts", "-c:v mpeg2video -output_ts_offset 95440", 0.8, blur);
        add("late.mpg", "-c:v mpeg2video -c:a mp2", 0.8, blur);
        add("late.flv", "-c:v flv -c:a aac", 0.8, millisecond);
        add("level.avi", "-c:v mpeg4 -c:a pcm_s16le", 0, 0);
        add("level.mxf", "-c:v mpeg2video -bf 2 -c:a pcm_s24le", 0, 0);
        add("level.ogv", "-c:v libtheora -c:a libvorbis", 0, blur);
    }
    void sampleZeroIsTheFirstPicture()
    {
        QFETCH(QString, arguments);
        QFETCH(Index, delay);
        QFETCH(Index, tolerance);
        const RecordingPtr read = made(arguments);
        COMPARE_NEAR(clickNear(*read, firstClick + delay, 1), firstClick + delay, tolerance);
        COMPARE_NEAR(clickNear(*read, lastClick + delay, -1), lastClick + delay, tolerance);
        QCOMPARE(read->placement().runs.size(), 1U);
        QCOMPARE(warningsOf(*read).contains("before the first picture"), delay < 0);
        QCOMPARE(read->warnings().size(), delay < 0 ? 1U : 0U);
    }

    void aCutByAnEditListIsFollowed()
    {
        m_files.make("whole.mp4", picture + sound + "-c:v libx264");
        const RecordingPtr read =
            readRecording(m_files.make("cut.mp4", "-ss 0.6 -i whole.mp4 -c copy"));
        constexpr Index place = lastClick - rateHz * 6 / 10;
        COMPARE_NEAR(clickNear(*read, place, -1), place, blur);
        QCOMPARE(warningsOf(*read), "");
    }

    void aLateStartLastsAsLongAsThePictureBearsOut()
    {
        for (const char* name : {"long.mkv", "long.mov"}) {
            const RecordingPtr read = readRecording(
                m_files.make(name, "-f lavfi -i color=s=16x16:r=1:d=130 -itsoffset 120 " + sound +
                                       "-c:v mpeg4 -ar 8000 -c:a pcm_s16le"));
            COMPARE_NEAR(read->seconds(), 126.0, 0.01);
        }
    }

    void missingPacketsBecomeSilence_data()
    {
        QTest::addColumn<QString>("arguments");
        const QString video = picture + sound + "-c:v mpeg4 ";
        QTest::newRow("opus.mkv") << video + "-c:a libopus" + without(100, 124);
        QTest::newRow("one packet.mkv") << video + "-c:a aac" + without(100, 100);
        QTest::newRow("aac.mp4") << video + without(100, 124);
        QTest::newRow("ac3.ts") << video + "-c:a ac3 -pes_payload_size 0" + without(70, 99);
        QTest::newRow("sound only.webm") << sound + without(100, 124);
    }
    void missingPacketsBecomeSilence()
    {
        QFETCH(QString, arguments);
        const RecordingPtr read = made(arguments);
        COMPARE_NEAR(clickNear(*read, firstClick, 1), firstClick, blur);
        COMPARE_NEAR(clickNear(*read, lastClick, -1), lastClick, blur);
        QVERIFY(warningsOf(*read).contains("became silence"));
    }

    void damageBecomesSilence_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<Index>("tolerance");
        const auto add = [](const char* name, const QString& arguments, Index tolerance = 0) {
            QTest::newRow(name) << arguments << tolerance;
        };
        add("video.webm", picture + sound + "-c:v libvpx -cluster_time_limit 500");
        add("sound.webm", sound + "-cluster_time_limit 500");
        add("video.mp4", picture + sound + "-c:v mpeg4");
        add("video.ts", picture + sound + "-c:v mpeg2video");
        add("pcm.avi", picture + sound + "-c:v mpeg4 -c:a pcm_s16le");
        add("mp3.avi", picture + sound + "-c:v mpeg4 -c:a mp3");
        add("video.mxf", picture + sound + "-c:v mpeg2video -c:a pcm_s16le");
        add("a.m4a", sound);
        add("a.flac", sound);
        add("flac.mka", sound + "-c:a flac");
        add("alac.caf", sound + "-c:a alac");
        add("a.wv", sound);
        add("a.tta", sound);
        add("a.opus", sound);
        add("a.ogg", sound, 1024);
        add("a.mp3", sound);
        add("a.ac3", sound);
        // Only the mean bit rate tells how much is lost.
        add("a.aac", sound, rateHz / 20);
    }
    void damageBecomesSilence()
    {
        QFETCH(QString, arguments);
        QFETCH(Index, tolerance);
        const auto path = m_files.make(QTest::currentDataTag(), arguments);
        const RecordingPtr whole = readRecording(path);
        for (const bool isNoise : {false, true}) {
            QByteArray bytes = bytesOf(path);
            std::minstd_rand random;
            std::generate_n(bytes.begin() + bytes.size() / 2, bytes.size() / 12,
                            [&] { return static_cast<char>(isNoise ? random() >> 8 : 0); });
            const RecordingPtr read = m_files.read(bytes);
            COMPARE_NEAR(clickNear(*read, lastClick, -1), clickNear(*whole, lastClick, -1),
                         tolerance);
            QVERIFY2(warningsOf(*read).contains("is damaged"), qPrintable(warningsOf(*read)));
        }
    }

    void oneWrongBitInALosslessFileMakesNoNoise()
    {
        for (const char* name : {"bit.wv", "bit.tta", "bit.flac"}) {
            QByteArray bytes = bytesOf(m_files.make(name, sound));
            bytes[bytes.size() / 2] ^= 0x10;
            const RecordingPtr read = m_files.read(bytes);
            QCOMPARE_LT(largestMagnitude(read->read({2 * rateHz, 4 * rateHz}).cells()), 0.02F);
            QVERIFY(warningsOf(*read).contains("is damaged"));
        }
    }

    void damageInTheLastOggPageButOneKeepsTheLength()
    {
        for (const char* name : {"late.opus", "late.ogg", "late.oga"}) {
            QByteArray bytes = bytesOf(m_files.make(name, sound + "-t 5.6"));
            std::fill_n(bytes.begin() + bytes.lastIndexOf("OggS") - 100, 16, 'x');
            COMPARE_NEAR(m_files.read(bytes)->length(), 56 * rateHz / 10, rateHz / 30);
        }
    }

    void damageAtEitherEndKeepsItsLength()
    {
        for (const char* name : {"ends.m4a", "ends.flac"}) {
            QByteArray bytes = bytesOf(m_files.make(name, sound + "-movflags faststart"));
            const bool hasIndex = bytes.contains("mdat");
            const qsizetype start =
                hasIndex ? bytes.indexOf("mdat") + 4 : bytes.indexOf("\xFF\xF8", 42);
            std::fill_n(bytes.begin() + start, bytes.size() / 12, 'x');
            if (hasIndex) {
                std::fill(bytes.end() - bytes.size() / 12, bytes.end(), 'x');
            }
            const RecordingPtr read = m_files.read(bytes);
            COMPARE_NEAR(clickNear(*read, lastClick, -1), lastClick, blur);
            COMPARE_NEAR(read->length(), takeLength, millisecond);
            QVERIFY(warningsOf(*read).contains("is damaged"));
        }
    }

    void thePictureRunsOnOverAJoin()
    {
        const auto part = [&](const char* clock) {
            return bytesOf(m_files.make("part.ts", picture + "-itsoffset 0.2 -t 5.5 " + sound +
                                                       "-c:v mpeg2video -output_ts_offset " +
                                                       clock));
        };
        const RecordingPtr read =
            m_files.read(part("500") + part("500") + part("9000") + part("0"));
        for (Index number = 0; number < 4; ++number) {
            const Index place = number * 6 * rateHz + lastClick + rateHz / 5;
            COMPARE_NEAR(clickNear(*read, place, -1), place, blur);
        }
    }

    void anAbsurdTimestampMakesNoSilence_data()
    {
        QTest::addColumn<QString>("arguments");
        const QString video = picture + sound + "-c:v mpeg4 -c:a pcm_s16le ";
        const QString jump = R"(-bsf:a setts=ts=TS+gte(N\,50)*36000/TB)";
        QTest::newRow("midway.mkv") << video + jump;
        QTest::newRow("midway.mka") << sound + jump;
        QTest::newRow("midway.mov") << video + R"(-bsf:a setts=ts=TS+gte(N\,50)*9000/TB -c:a aac)";
        QTest::newRow("start.mkv") << video + "-bsf:a setts=ts=TS+36000/TB";
    }
    void anAbsurdTimestampMakesNoSilence()
    {
        QFETCH(QString, arguments);
        const RecordingPtr read = made(arguments);
        COMPARE_NEAR(read->length(), takeLength, 1024);
        QVERIFY2(warningsOf(*read).contains("timestamps jump"), qPrintable(warningsOf(*read)));
    }

    void onlyAStepThatLastsIsAGap()
    {
        constexpr Index whole = 500 * 960;
        std::minstd_rand random;
        QCOMPARE(lengthWith([&](Index) { return static_cast<Index>(random() % 1500); }), whole);
        QCOMPARE(lengthWith([](Index block) { return -block % 4 * 960; }), whole);
        QCOMPARE(lengthWith([](Index block) { return block == 99 ? rateHz : 0; }), whole);
        QCOMPARE(lengthWith([](Index block) { return block * 2; }), whole);
        QCOMPARE(lengthWith([](Index block) { return block / 9 * 960; }), whole + 55 * 960);
        QCOMPARE(lengthWith([](Index block) { return block > 99 ? -2000 : 0; }), whole - 2000);
        // Each is believable, but not all together.
        QCOMPARE_LT(lengthWith([](Index block) { return block / 9 * 30 * rateHz; }), 120 * rateHz);
    }

    void aCodecsPaddingIsTrimmed_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<Index>("expected");
        QTest::newRow("aac.m4a") << sound << takeLength;
        QTest::newRow("aac.mov") << picture + sound + "-c:v mpeg4" << takeLength;
        QTest::newRow("opus.mp4") << sound + "-c:a libopus" << takeLength;
        QTest::newRow("no edit list.m4a") << sound + "-use_editlist 0" << takeLength + 1024;
    }
    void aCodecsPaddingIsTrimmed()
    {
        QFETCH(QString, arguments);
        QFETCH(Index, expected);
        QCOMPARE(made(arguments)->length(), expected);
    }

    void monoTracksOfAKindAreChannels_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("channels");
        QTest::newRow("camera.mxf") << "-c:v mpeg2video" << 3;
        QTest::newRow("camera.mov") << "" << 3;
        QTest::newRow("aac.mp4") << "-c:a aac" << 3;
        QTest::newRow("dubbed.mkv") << "-metadata:s:a:2 language=fra" << 2;
        QTest::newRow("commentary.mkv") << "-disposition:a:2 comment" << 2;
        QTest::newRow("other rate.mov") << "-ar:a:2 8000" << 2;
        QTest::newRow("stereo mix.mov") << "-ac:a:2 2" << 2;
    }
    void monoTracksOfAKindAreChannels()
    {
        QFETCH(QString, options);
        QFETCH(int, channels);
        const RecordingPtr read = made(picture + sound +
                                       "-map 0 -map 1 -map 1 -map 1 -filter:a:1 "
                                       "volume=-1:precision=float -c:v mpeg4 -c:a pcm_s24le " +
                                       options);
        QCOMPARE(read->channels(), channels);
        for (int channel = 0; channel < channels; ++channel) {
            COMPARE_NEAR(clickNear(*read, lastClick, channel == 1 ? 1 : -1, channel), lastClick,
                         blur);
        }
        QCOMPARE(warningsOf(*read),
                 channels == 3 ? "" : "it has 3 sound tracks; only 2 mono ones of a kind are read");
    }

    void eachTrackKeepsItsOwnTime()
    {
        const RecordingPtr read = readRecording(
            m_files.make("uneven.mov", picture + "-t 2 " + sound + "-itsoffset 0.5 " + sound +
                                           "-map 0 -map 1 -map 2 -c:v mpeg4 -c:a pcm_s16le"));
        QCOMPARE(clickNear(*read, firstClick, 1, 0), firstClick);
        QCOMPARE(clickNear(*read, lastClick + rateHz / 2, -1, 1), lastClick + rateHz / 2);
        QCOMPARE(read->length(), takeLength + rateHz / 2);
        QCOMPARE(warningsOf(*read), "");
    }
};

STEMMA_TEST(TimingTest)
#include "TimingTest.moc"
