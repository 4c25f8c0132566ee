#include "tests/support/Encodings.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/WaveBytes.h"

#include <sndfile.h>

#include <random>

using namespace stemma;
using namespace stemma::test;

namespace {

/// From 1.5 s to 2.5 s.
constexpr SampleRange selection{24'000, 40'000};

QByteArray cue(quint32 id, quint32 sample)
{
    return bytes(id) + bytes(sample) + "data" + QByteArray(8, 0) + bytes(sample);
}

QByteArray label(quint32 id, const QByteArray& text)
{
    return chunk("labl", bytes(id) + text + '\0');
}

QByteArray region(quint32 id, quint32 length)
{
    return chunk("ltxt", bytes(id) + bytes(length) + "rgn " + QByteArray(8, 0));
}

QByteArray wamdOf(const QByteArray& stamp)
{
    return bytes<quint16>(1) + bytes<quint32>(3) + "SM4" + bytes<quint16>(5) +
           bytes<quint32>(stamp.size()) + stamp;
}

QByteArray element(const QByteArray& name, const QByteArray& content)
{
    return "<" + name + ">" + content + "</" + name + ">";
}

QByteArray syncPoint(const char* type, int sample)
{
    return element("SYNC_POINT", element("SYNC_POINT_TYPE", type) +
                                     element("SYNC_POINT_LOW", QByteArray::number(sample)) +
                                     element("SYNC_POINT_HIGH", "0"));
}

QByteArray recorderChunks()
{
    return chunk("bext", bextOf(5'000'000'000, unknownLoudness)) +
           chunk("iXML", element("BWFXML", element("SCENE", "12") + QByteArray(300'001, ' '))) +
           chunk("guan", "GUANO|Version: 1.0\nTimestamp: 2024-05-01T21:00:00\n") +
           chunk("wamd", wamdOf("2024-05-01 21:00:00+02:00")) + chunk("Xtra", "a maker's own") +
           chunk("cue ", bytes<quint32>(1) + cue(7, 1234)) +
           chunk("LIST", "adtl" + label(7, "Owl"));
}

} // namespace

class MetadataTest : public QObject {
    Q_OBJECT

    const Encodings m_files;

    std::filesystem::path saved(const QByteArray& content) const
    {
        saveBytes(content, m_files / "made");
        return m_files / "made";
    }

    QByteArray selectionOf(const QByteArray& chunks) const
    {
        return bytesOf(stemOfFile(saved(waveOf(chunks)), SampleFormat::Pcm16, selection));
    }

    static void compareRecorderChunks(const QByteArray& file)
    {
        for (const char* name : {"bext", "iXML", "guan", "wamd", "Xtra", "cue ", "labl"}) {
            QVERIFY2(chunkIn(file, name) == chunkIn(recorderChunks(), name), name);
        }
    }

private slots:
    void aRecordersChunksReachEveryFormatAndComeBack()
    {
        for (const QByteArray& wave : {waveOf(recorderChunks()), waveOf({}, recorderChunks())}) {
            const auto path = saved(wave);
            for (const SampleFormat format : {SampleFormat::Pcm24, SampleFormat::Flac}) {
                const auto stem = stemOfFile(path, format);
                compareRecorderChunks(bytesOf(stem));
                compareRecorderChunks(bytesOf(stemOfFile(stem)));
                SF_INFO info{};
                sf_close(sf_open(stem.c_str(), SFM_READ, &info));
                QCOMPARE(info.frames, 48'000);
                QVERIFY(samplesOf(*readRecording(stem)) == samplesOf(*readRecording(path)));
            }
        }
    }

    void rf64AndW64HaveChunksToo()
    {
        compareRecorderChunks(bytesOf(stemOfFile(
            saved(bytesOf(m_files.encode("in.wav", "-rf64 always")) + recorderChunks()))));

        QByteArray w64 = bytesOf(m_files.encode("in.w64"));
        const QByteArray bext = bextOf(99, unknownLoudness);
        const qsizetype data = w64.indexOf("data");
        w64.insert(data, "bext" + w64.mid(data + 4, 12) + bytes<quint64>(24 + bext.size()) + bext +
                             QByteArray(-bext.size() & 7, 0));
        w64.replace(16, 8, bytes<quint64>(w64.size()));
        QCOMPARE(chunkIn(bytesOf(stemOfFile(saved(w64))), "bext"), bext);
    }

    void noLoudnessIsInventedOrCopied()
    {
        const QByteArray xml =
            element("LOUDNESS", element("LOUDNESS_VALUE", "-23")) + element("SCENE", "12");
        for (const qint16 loudness : std::array<qint16, 2>{0, -2300}) {
            const QByteArray stem = bytesOf(
                stemOfFile(saved(waveOf(chunk("bext", bextOf(5, loudness)) + chunk("iXML", xml)))));
            QCOMPARE(chunkIn(stem, "bext"), bextOf(5, unknownLoudness));
            QCOMPARE(chunkIn(stem, "iXML").trimmed(), element("SCENE", "12"));
        }
        const auto tagged = m_files.encode("gain.flac", "-metadata REPLAYGAIN_TRACK_GAIN=-3dB");
        QVERIFY(!bytesOf(stemOfFile(tagged, SampleFormat::Flac)).contains("REPLAYGAIN"));
    }

    void markersMoveWithASelection()
    {
        const QByteArray stem = selectionOf(
            chunk("cue ", bytes<quint32>(4) + cue(1, 100) + cue(2, 20'000) + cue(3, 30'000) +
                              cue(4, 40'000)) +
            chunk("LIST", "adtl" + label(1, "Early") + region(2, 5000) + label(3, "M\xF6we")));
        QCOMPARE(chunkIn(stem, "cue "), bytes<quint32>(2) + cue(2, 0) + cue(3, 6000));
        QCOMPARE(chunkIn(stem, "LIST"), "adtl" + region(2, 1000) + label(3, "Möwe"));
    }

    void ixmlMovesWithASelection()
    {
        const auto xmlOf = [](const char* high, const char* low, const char* count,
                              const QByteArray& points) {
            return element("TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_HI", high) +
                   element("TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_LO", low) +
                   element("BWF_TIME_REFERENCE_LOW", low) +
                   element("BWF_TIME_REFERENCE_HIGH", high) +
                   element("SYNC_POINT_LIST",
                           element("SYNC_POINT_COUNT", count) + points + syncPoint("ABSOLUTE", 5));
        };
        const QByteArray xml =
            xmlOf("0", "4294967295", "3", syncPoint("RELATIVE", 5) + syncPoint("RELATIVE", 25'000));
        QCOMPARE(chunkIn(selectionOf(chunk("iXML", xml)), "iXML"),
                 xmlOf("1", "23999", "2", syncPoint("RELATIVE", 1000)));
    }

    void clockStampsMoveWithASelection_data()
    {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        const auto row = [](const char* name, const char* id, const QByteArray& before,
                            const QByteArray& after) {
            QTest::newRow(name) << chunk(id, before) << after;
        };
        row("GUANO", "guan", "Timestamp: 2024-12-31T23:59:59+02:00\nLength: 3\n",
            "Timestamp: 2025-01-01T00:00:00.500000+02:00\nLength: 1.000000\n");
        row("expanded", "guan", "TE: 10\nTimestamp:2024-05-01T21:00:00.123",
            "Timestamp:2024-05-01T21:00:00.273000");
        row("nanoseconds", "guan", "Timestamp:2024-05-01T21:00:00.100000000Z",
            "Timestamp:2024-05-01T21:00:01.600000Z");
        row("unreadable", "guan", "Timestamp: at dusk\n", "Timestamp: at dusk\n");
        row("wamd", "wamd", wamdOf("2024-05-01 21:00:59-05:00"),
            wamdOf("2024-05-01 21:01:00-05:00"));
        row("milliseconds", "wamd", wamdOf("2024-05-01 21:00:00.000"),
            wamdOf("2024-05-01 21:00:01.500"));
        row("AudioMoth", "LIST", "INFO" + chunk("ICMT", "Recorded at 23:59:59 30/04/2024 (UTC) by"),
            "Recorded at 00:00:00 01/05/2024 (UTC) by");
    }
    void clockStampsMoveWithASelection()
    {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, after);
        QVERIFY(selectionOf(before).contains(after));
    }

    void windowsTextKeepsItsLetters()
    {
        const auto path =
            saved(waveOf(chunk("LIST", "INFO" + chunk("ICOP", "\xA9 M\xFCller \x80\x81") +
                                           chunk("INAM", "Vögel 鳥"))));
        for (const SampleFormat format : {SampleFormat::Flac, SampleFormat::Float}) {
            QCOMPARE(m_files.probe(stemOfFile(path, format), "format_tags=copyright"),
                     "© Müller €");
            QCOMPARE(m_files.probe(stemOfFile(path, format), "format_tags=title"), "Vögel 鳥");
        }
    }

    void longAndUnusualTagsSurvive_data()
    {
        QTest::addColumn<QString>("options");
        for (const char* name : {"in.flac", "in.ogg", "in.opus", "in.mp3", "in.mka", "in.caf"}) {
            QTest::newRow(name) << "";
        }
        QTest::newRow("in.aiff") << "-write_id3v2 1 -id3v2_version 3";
        QTest::newRow("in.mov") << "-movflags use_metadata_tags";
    }
    void longAndUnusualTagsSurvive()
    {
        QFETCH(QString, options);
        // In Ogg, it fills more than a page.
        const QByteArray title = QByteArray("é").repeated(35'000);
        const auto path = m_files.encode(
            QTest::currentDataTag(), options + " -metadata SPECIES=Möwe -metadata title=" + title);
        for (const auto& from : {path, stemOfFile(path)}) {
            const auto flac = stemOfFile(from, SampleFormat::Flac);
            QCOMPARE(m_files.probe(flac, "format_tags=species"), "Möwe");
            QVERIFY(m_files.probe(flac, "format_tags=title") == title);
        }
    }

    void markersComeFromEveryFormat()
    {
        saveBytes(";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=500\nEND=900\ntitle=Owl\n",
                  m_files / "chapters");
        QByteArray aiff = bytesOf(m_files.encode("in.aiff"));
        aiff.insert(12, "MARK" + bigBytes<quint32>(12) + bigBytes<quint16>(1) +
                            bigBytes<quint16>(1) + bigBytes<quint32>(24'000) + "\x03Owl");
        QByteArray caf = bytesOf(m_files.encode("in.caf"));
        caf.insert(caf.indexOf("data"),
                   "strg" + bigBytes<quint64>(20) + bigBytes<quint32>(1) + bigBytes<quint32>(9) +
                       bigBytes<quint64>(0) + "Owl" + '\0' + "mark" + bigBytes<quint64>(36) +
                       bigBytes<quint64>(1) + bigBytes<quint32>(0) + bigBytes(24'000.0) +
                       bigBytes<quint32>(9) + QByteArray(12, 0));
        for (const QByteArray& file :
             {aiff, caf, bytesOf(m_files.encode("in.mka", "-i chapters -c:a flac")),
              bytesOf(m_files.encode(
                  "in.flac", "-metadata CHAPTER001=00:00:00.500 -metadata CHAPTER001NAME=Owl"))}) {
            const QByteArray stem = bytesOf(stemOfFile(saved(file)));
            QCOMPARE(chunkIn(stem, "cue "), bytes<quint32>(1) + cue(1, 24'000));
            QCOMPARE(chunkIn(stem, "LIST").mid(4), label(1, "Owl"));
        }
    }

    void layoutsAreNeitherLostNorInvented_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("mask");
        const QString layout = "-af channelmap=channel_layout=";
        QTest::newRow("plain.flac") << layout + "5.1(side)" << 0x60F;
        QTest::newRow("6.0.flac") << layout + "6.0" << 0x707;
        QTest::newRow("6.0.w64") << layout + "6.0" << 0x707;
        QTest::newRow("5.1.caf") << layout + "5.1" << 0x3F;
        QTest::newRow("5.1.aiff") << layout + "5.1" << 0x3F;
        QTest::newRow("hexagonal.caf") << layout + "FL+FR+FC+BL+BR+TC" << 0x837;
        QTest::newRow("5.1.m4a") << layout + "5.1" << 0x3F;
        QTest::newRow("none.mka") << "-c:a pcm_s16le" << 0;
        QTest::newRow("none.tta") << "" << 0;
        QTest::newRow("none.opus") << "-mapping_family 255" << 0;
    }
    void layoutsAreNeitherLostNorInvented()
    {
        QFETCH(QString, options);
        QFETCH(int, mask);
        const Encodings six(6);
        const auto flac =
            stemOfFile(six.encode(QTest::currentDataTag(), options), SampleFormat::Flac);
        QVERIFY(bytesOf(flac).contains("WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x" +
                                       QByteArray::number(mask, 16)));
        QCOMPARE(chunkIn(bytesOf(stemOfFile(flac)), "fmt ").mid(20, 4),
                 mask != 0 ? bytes(mask) : QByteArray());
    }

    void ambisonicsStayAmbisonics()
    {
        SF_INFO info{0, 48000, 4, SF_FORMAT_WAVEX | SF_FORMAT_PCM_16, 0, 0};
        SNDFILE* file = sf_open((m_files / "in.amb").c_str(), SFM_WRITE, &info);
        sf_command(file, SFC_WAVEX_SET_AMBISONIC, nullptr, SF_AMBISONIC_B_FORMAT);
        sf_write_float(file, noise(1, 400).cells().data(), 400);
        sf_close(file);
        file = sf_open(stemOfFile(stemOfFile(m_files / "in.amb", SampleFormat::Flac)).c_str(),
                       SFM_READ, &info);
        QCOMPARE(sf_command(file, SFC_WAVEX_GET_AMBISONIC, nullptr, 0), SF_AMBISONIC_B_FORMAT);
        sf_close(file);
    }

    void aCamerasTimecodeIsTheTimeReference_data()
    {
        QTest::addColumn<QString>("rate");
        QTest::addColumn<QString>("timecode");
        QTest::addColumn<qint64>("samples");
        for (const std::string extension : {".mov", ".mp4", ".mxf", ".mkv"}) {
            const auto row = [&](const std::string& name, const char* rate, const char* timecode,
                                 qint64 samples) {
                QTest::newRow((name + extension).c_str()) << rate << timecode << samples;
            };
            row("25", "25", "10:20:30:05", 37'230L * 48'000 + 5 * 1920);
            row("50", "50", "10:20:30:49", 37'230L * 48'000 + 49 * 960);
            row("60", "60", "01:00:00:30", 3600L * 48'000 + 30 * 800);
            row("23.976", "24000/1001", "01:00:00:12", (3600L * 24 + 12) * 2002);
            row("29.97", "30000/1001", "01:00:00:00", 3600L * 48'048);
            // An hour has 107,892 frames, and a minute that drops two has 1798.
            row("29.97 drop", "30000/1001", "01:01:00;05", (107'892L + 1798 + 5) * 8008 / 5);
            row("59.94 drop", "60000/1001", "01:00:00;01", (2 * 107'892L + 1) * 4004 / 5);
        }
    }
    void aCamerasTimecodeIsTheTimeReference()
    {
        QFETCH(QString, rate);
        QFETCH(QString, timecode);
        QFETCH(qint64, samples);
        const auto video = m_files.encode(
            QTest::currentDataTag(),
            QString("-f lavfi -i color=s=32x32:d=1:r=%1 -t 0.5 -c:v mpeg2video -timecode %2")
                .arg(rate, timecode));
        QCOMPARE(
            qFromLittleEndian<qint64>(
                chunkIn(bytesOf(stemOfFile(video)), "bext").leftJustified(346, 0).data() + 338),
            samples);
    }

    void damagedMetadataStopsNothing()
    {
        const QByteArray chunks = chunk("iXML", syncPoint("RELATIVE", 25'000)) + recorderChunks();
        std::mt19937 random(1);
        for (int round = 0; round < 200; ++round) {
            QByteArray damaged;
            for (const char* name : {"bext", "iXML", "guan", "wamd", "cue ", "LIST"}) {
                QByteArray content = chunkIn(chunks, name);
                content[static_cast<qsizetype>(random() % content.size())] =
                    static_cast<char>(random());
                damaged += chunk(
                    name, content.first(content.size() - static_cast<qsizetype>(random() % 12)));
            }
            const auto stem =
                stemOfFile(saved(waveOf({}, damaged, 1)), SampleFormat::Pcm16, selection);
            QCOMPARE(readRecording(stem)->length(), selection.size());
        }
    }
};

STEMMA_TEST(MetadataTest)
#include "MetadataTest.moc"
