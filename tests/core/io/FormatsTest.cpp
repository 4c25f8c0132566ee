#include "core/io/audio/AudioReader.h"
#include "core/io/audio/AudioWriter.h"
#include "core/output/batch/Inputs.h"
#include "tests/support/Encodings.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"

#include <QtEndian>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr Index madeLength = Encodings::length;
/// What a lossy codec may add at the ends.
constexpr Index padding = 4096;

/// The worst error in any channel of its own tone's level, or of any sound at its neighbour's.
double toneError(const Recording& recording)
{
    const AudioBlock middle = recording.read({padding, padding + recording.rateHz() / 10});
    double worst = 0;
    for (Index channel = 0; channel < middle.rows(); ++channel) {
        const auto levelAt = [&](Index tone) {
            return amplitudeAt(middle.row(channel), Encodings::toneHz(tone), recording.rateHz());
        };
        worst = std::max({worst, std::abs(levelAt(channel) - Encodings::amplitude),
                          levelAt((channel + 1) % std::max<Index>(middle.rows(), 2))});
    }
    return worst / Encodings::amplitude;
}

QByteArray withNumber(QByteArray bytes, const char* chunk, quint32 number)
{
    qToLittleEndian(number, bytes.data() + bytes.indexOf(chunk) + 4);
    return bytes;
}

} // namespace

class FormatsTest : public QObject {
    Q_OBJECT

    const Encodings m_files;
    const AudioBlock m_tones = Encodings::tones(2);

private slots:
    void losslessFilesAreReadExactly_data()
    {
        QTest::addColumn<QString>("options");
        QTest::newRow("extensible.wav") << "-c:a pcm_s24le";
        QTest::newRow("double.wav") << "-c:a pcm_f64le";
        QTest::newRow("broadcast.wav") << "-write_bext 1";
        QTest::newRow("rf64.wav") << "-rf64 always";
        QTest::newRow("float.w64") << "-c:a pcm_f32le";
        QTest::newRow("24.aiff") << "-c:a pcm_s24be";
        QTest::newRow("alac.caf") << "-c:a alac";
        QTest::newRow("24.flac") << "-sample_fmt s32";
        QTest::newRow("alac.m4a") << "-c:a alac";
        QTest::newRow("camera.mov") << Encodings::picture + QString(" -c:a pcm_s16le");
        QTest::newRow("-flac named 録音 100% 'x'.mp3") << "-f flac";
    }
    void losslessFilesAreReadExactly()
    {
        QFETCH(QString, options);
        const RecordingPtr read = readRecording(m_files.encode(QTest::currentDataTag(), options));
        QCOMPARE(warningsOf(*read), "");
        QCOMPARE(read->rateHz(), Encodings::rateHz);
        QVERIFY(samplesOf(*read) == m_tones);
    }

    void lossyFilesAreReadWhole_data()
    {
        QTest::addColumn<QString>("options");
        QTest::newRow("constant.mp3") << "";
        QTest::newRow("variable with no header.mp3") << "-q:a 4 -write_xing 0";
        QTest::newRow("mp3 inside.wav") << "-c:a mp3";
        QTest::newRow("mu-law.wav") << "-c:a pcm_mulaw";
        QTest::newRow("vorbis.ogg") << "";
        QTest::newRow("message.opus") << "";
        QTest::newRow("m4a named.mp3") << "-f ipod";
        QTest::newRow("video.mp4") << Encodings::picture;
        QTest::newRow("video.mkv") << Encodings::picture;
        QTest::newRow("camcorder.mts") << Encodings::picture;
    }
    void lossyFilesAreReadWhole()
    {
        QFETCH(QString, options);
        const RecordingPtr read = readRecording(m_files.encode(QTest::currentDataTag(), options));
        QCOMPARE(warningsOf(*read), "");
        QCOMPARE(read->channels(), 2);
        COMPARE_NEAR(read->length(), madeLength, padding);
        QCOMPARE_LT(toneError(*read), 0.1);
    }

    void joinedFilesAreReadToTheEnd()
    {
        for (const char* name : {"part.mp3", "part.ogg", "part.opus"}) {
            const RecordingPtr read =
                m_files.read(bytesOf(m_files.encode(name)) + bytesOf(m_files.encode(name)));
            QCOMPARE(warningsOf(*read), "");
            COMPARE_NEAR(read->length(), 2 * madeLength, padding);
        }
        const RecordingPtr mixed = m_files.read(
            bytesOf(m_files / "part.mp3") + bytesOf(m_files.encode("low.mp3", "-ac 1 -ar 22050")));
        QVERIFY(warningsOf(*mixed).contains("change midway"));
        COMPARE_NEAR(mixed->length(), 2 * madeLength, 2 * padding);
    }

    void aFileThatWasCutShortSaysSo_data()
    {
        QTest::addColumn<QString>("options");
        for (const char* name : {"a.wav", "a.aiff", "a.caf", "a.flac", "a.mp3", "a.mka"}) {
            QTest::newRow(name) << "";
        }
        QTest::newRow("a.opus") << "-page_duration 50000";
        QTest::newRow("a.m4a") << "-movflags faststart";
        QTest::newRow("rf64.wav") << "-rf64 always";
    }
    void aFileThatWasCutShortSaysSo()
    {
        QFETCH(QString, options);
        const RecordingPtr read =
            readRecording(m_files.cut(m_files.encode(QTest::currentDataTag(), options)));
        QVERIFY2(warningsOf(*read).contains("cut short"), qPrintable(warningsOf(*read)));
        QCOMPARE_GT(read->length(), madeLength / 3);
        QCOMPARE_LT(toneError(*read), 0.1);
    }

    void anUnfinishedHeaderHidesNoSound()
    {
        const QByteArray wav = bytesOf(m_files / "tones.wav");
        for (const QByteArray& bytes :
             {withNumber(wav, "data", 0), withNumber(withNumber(wav, "data", 0), "RIFF", 0),
              withNumber(withNumber(wav, "data", 40000), "RIFF", 40036),
              bytesOf(m_files.stream("s", "-f wav")), bytesOf(m_files.stream("s", "-f w64")),
              bytesOf(m_files.stream("s", "-f wav -rf64 always"))}) {
            const RecordingPtr read = m_files.read(bytes);
            QVERIFY(warningsOf(*read).contains("never finished"));
            QVERIFY(samplesOf(*read) == m_tones);
        }
        QVERIFY(samplesOf(*readRecording(m_files.stream("s", "-f flac"))) == m_tones);
    }

    void whatFollowsTheSoundIsNotTakenForSound()
    {
        const QByteArray text(400, 'x');
        for (const QByteArray& tail : {QByteArray("ID3" + text), QByteArray(4000, 0),
                                       withNumber("iXML...." + text, "iXML", 400)}) {
            const RecordingPtr read = m_files.read(bytesOf(m_files / "tones.wav") + tail);
            QCOMPARE(warningsOf(*read), "");
            QCOMPARE(read->length(), madeLength);
        }
    }

    void chunksAfterTheSoundMayHaveAnyName()
    {
        const QByteArray text(201, 'c');
        const auto chunk = [&](const char* name) {
            return name + QByteArray::fromHex("000000c9") + text + '\0';
        };
        for (const QByteArray& tail : std::initializer_list<QByteArray>{
                 chunk("(c) "), chunk("a-b!") + chunk("ANNO"), QByteArray(6, 0) + chunk("(c) "),
                 chunk("(c) ") + "ID3" + text}) {
            QByteArray aiff = bytesOf(m_files.encode("a.aiff")) + tail;
            qToBigEndian<quint32>(aiff.size() - 8, aiff.data() + 4);
            const RecordingPtr read = m_files.read(aiff);
            QCOMPARE(warningsOf(*read), "");
            QCOMPARE(read->length(), madeLength);
        }
    }

    void aPictureInATagBetweenJoinedFilesIsNoDamage()
    {
        m_files.make("cover.jpg", "-f lavfi -i mandelbrot=s=400x400 -frames 1 -q 1");
        const QByteArray part = bytesOf(m_files.encode(
            "cover.mp3",
            "-i cover.jpg -map 0 -map 1 -c:v copy -write_id3v1 1 -metadata title=Dawn"));
        const RecordingPtr read = m_files.read(part + part);
        QVERIFY2(!warningsOf(*read).contains("damaged"), qPrintable(warningsOf(*read)));
        COMPARE_NEAR(read->length(), 2 * madeLength, 2 * padding);
    }

    void aFolderIsSearchedByContentToo()
    {
        const Scratch folder;
        const auto add = [&](const char* name, const QByteArray& bytes) {
            saveBytes(bytes, folder / name);
        };
        const auto encoded = [&](const QString& options) {
            return bytesOf(m_files.encode("any", options));
        };
        const QByteArray script = "export const gain = 1;\n";
        add("a.qta", encoded("-f mov"));
        add("b.ts", encoded("-f mpegts"));
        add("c", encoded("-f wav"));
        add("d.bin", encoded("-f adts"));
        add("e.lrv", encoded(Encodings::picture + QString(" -f mp4")));
        add("f broken.wav", script);
        add("script.ts", script);
        add("module.mts", script);
        add("utf-16.ts",
            QByteArray(QByteArray::fromHex("fffe") + QByteArray::fromHex("65007800").repeated(99)));
        add("empty.ts", "");
        add("photo.heic", encoded(Encodings::picture + QString(" -an -f mp4")));
        add("photo.jpg", bytesOf(m_files.make("photo.jpg", "-f lavfi -i testsrc -frames 1")));
        add("cut.cr3", encoded("-f mp4").first(999));
        QStringList found;
        for (const BatchInput& input : batchInputs({folder / ""}, folder / "", folder / "out")) {
            found += input.name.c_str();
        }
        QCOMPARE(found, QStringList({"a.qta", "b.ts", "c", "d.bin", "e.lrv", "f broken.wav"}));
    }

    void aWholeFileGetsNoWarning()
    {
        const QByteArray tag = QByteArray("TAG").leftJustified(128, 'x');
        for (const QByteArray& bytes : std::initializer_list<QByteArray>{
                 bytesOf(m_files.encode("whole.flac")) + tag,
                 bytesOf(m_files.encode("whole.mp3")) + QByteArray(3000, 0),
                 bytesOf(m_files.encode("late.opus", "-output_ts_offset 100"))}) {
            QCOMPARE(warningsOf(*m_files.read(bytes)), "");
        }
    }

    void damageIsReportedAndFlacKeepsItsTime()
    {
        const auto damaged = [&](const char* name) {
            QByteArray bytes = bytesOf(m_files.encode(name, "-page_duration 200000"));
            const qsizetype size = bytes.size() / 12;
            return m_files.read(bytes.replace(bytes.size() * 2 / 3, size, QByteArray(size, 0)));
        };
        for (const char* name : {"hole.mp3", "hole.ogg", "hole.opus", "hole.flac"}) {
            QVERIFY2(warningsOf(*damaged(name)).contains("is damaged"), name);
        }
        QVERIFY(damaged("hole.flac")->read({madeLength - 999, madeLength}) ==
                m_tones.columnsIn({madeLength - 999, madeLength}));
    }

    void whatIsNoRecordingIsRefused_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const QByteArray list = "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n" +
                                QByteArray(m_files.encode("part.ts").c_str()) +
                                "\n#EXT-X-ENDLIST\n";
        QTest::newRow("playlist") << list << "is not a recording";
        QTest::newRow("script") << QByteArray("ffconcat version 1.0\nfile tones.wav\n")
                                << "is not a recording";
        QTest::newRow("address") << QByteArray("file:tones.wav\n") << "is not audio";
        QTest::newRow("mute video")
            << bytesOf(m_files.encode("mute.mp4", Encodings::picture + QString(" -an")))
            << "holds no sound track";
        QTest::newRow("no index") << bytesOf(m_files.cut(m_files.encode("memo.m4a")))
                                  << "is an incomplete or damaged";
        const auto wavOf = [&](const AudioBlock& block, int rateHz) {
            save(*recordingOf(block, rateHz), m_files / "odd.wav", SampleFormat::Pcm16);
            return bytesOf(m_files / "odd.wav");
        };
        QTest::newRow("channels") << wavOf(noise(65, 9), 8000) << "has 65 channels";
        QTest::newRow("rate") << wavOf(noise(1, 9), 5'000'000) << "claims a sample rate";
        QTest::newRow("hours") << wavOf(noise(1, 49L * 3600), 1) << "is longer than the limit";
    }
    void whatIsNoRecordingIsRefused()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        const QString refusal = refusalOf([&] { m_files.read(bytes); });
        QVERIFY2(refusal.contains("made: " + cause), qPrintable(refusal));
    }

    void retaggingALossyFileKeepsItsFingerprint()
    {
        const auto fingerprintWith = [&](const char* options) {
            return readRecording(m_files.encode("tagged.mp3", options))->fingerprint();
        };
        QCOMPARE(fingerprintWith("-metadata title=Dawn"), fingerprintWith(""));
        QVERIFY(fingerprintWith("-af volume=0.5") != fingerprintWith(""));
    }

    void layoutAndTimeAreWrittenAgain()
    {
        const Encodings surround(6);
        const QString options = "-af channelmap=channel_layout=6.0 -write_bext 1 -metadata "
                                "time_reference=5000000000 -metadata originator=Recorder";
        for (const char* name : {"in.flac", "in.wav"}) {
            const RecordingPtr read = readRecording(surround.encode(name, options));
            for (const SampleFormat format : {SampleFormat::Flac, SampleFormat::Float}) {
                save(*read, surround / "out", format);
                QCOMPARE(surround.probe(surround / "out", "stream=channel_layout"), "6.0");
                QCOMPARE(surround.probe(surround / "out", "format_tags=time_reference"),
                         "5000000000");
                QVERIFY(samplesOf(*readRecording(surround / "out")) == Encodings::tones(6));
            }
        }
        QCOMPARE(surround.probe(surround / "out", "format_tags=encoded_by"), "Recorder");
    }

    void aWavPastFourGibibytesIsRf64()
    {
        const RecordingPtr like = recordingOf(m_tones);
        for (const auto& [samples, magic] :
             {std::pair{500'000'000L, "RIFF"}, {540'000'000L, "RF64"}}) {
            AudioWriter writer(m_files / "long.wav", SampleFormat::Float, *like, {0, samples});
            writer.write(m_tones);
            writer.finish();
            writer.commit();
            QVERIFY(bytesOf(m_files / "long.wav").startsWith(magic));
            QVERIFY(samplesOf(*readRecording(m_files / "long.wav")) == m_tones);
        }
    }
};

STEMMA_TEST(FormatsTest)
#include "FormatsTest.moc"
