#include "core/output/export/CleanedCopy.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/audio/SoundFile.h"
#include "core/refine/Separate.h"
#include "tests/support/Encodings.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"
#include "tests/support/WaveBytes.h"

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr int length = 48'000;
constexpr quint64 timeReference = 5'000'000'000;
/// In bytes, within the bext chunk.
constexpr Index timeReferenceOffset = 338;
constexpr SampleRange edited{20'000, 24'000};
constexpr Index fadeSamples = 512;

/// As a field recorder writes it, with chunks before and after the sound.
QByteArray broadcastWave(qint16 loudness = 0, const QByteArray& further = {})
{
    return waveOf(chunk("bext", bextOf(timeReference, loudness)) +
                      chunk("iXML", "<BWFXML>" + QByteArray(70'001, ' ') + "</BWFXML>") + further,
                  chunk("cue ", bytes<quint32>(1) + QByteArray(24, 1)));
}

Document documentOf(const std::filesystem::path& path, const std::vector<int>& channels = {0, 1})
{
    const RecordingPtr recording = readRecording(path);
    Area area = Area::wholeOf(*recording);
    area.samples = edited;
    area.channels = channels;
    Settings settings;
    settings.components.count = 6;
    settings.cut.sources = 2;
    return separate(Document(recording), {area, settings});
}

/// Without the first source.
QByteArray cleanedCopyOf(const QByteArray& file)
{
    const Scratch folder;
    saveBytes(file, folder / "take");
    const Document document = documentOf(folder / "take");
    saveCleanedCopy(document, gainsWithout(document, {1}), folder / "clean", false);
    return bytesOf(folder / "clean");
}

} // namespace

class CleanedCopyTest : public QObject {
    Q_OBJECT

private slots:
    void onlyTheEditedSamplesOfABroadcastWaveChange_data()
    {
        QTest::addColumn<QByteArray>("original");
        QTest::newRow("plain") << broadcastWave();
        QTest::newRow("a PEAK chunk for one channel of two")
            << broadcastWave(0, chunk("PEAK", bytes<quint64>(1) + bytes(0.5F) + bytes(7)));
    }
    void onlyTheEditedSamplesOfABroadcastWaveChange()
    {
        QFETCH(QByteArray, original);
        const QByteArray cleaned = cleanedCopyOf(original);
        const Index data = original.indexOf("data") + 8;
        const Index begin = data + 6 * (edited.begin - fadeSamples);
        const Index end = data + 6 * (edited.end + fadeSamples);
        QVERIFY(cleaned.first(begin) == original.first(begin));
        QVERIFY(cleaned.sliced(end) == original.sliced(end));
        QVERIFY(cleaned != original);
    }

    void aLoudnessDoesNotOutliveItsSound()
    {
        QCOMPARE(chunkIn(cleanedCopyOf(broadcastWave(-2300)), "bext"),
                 bextOf(timeReference, unknownLoudness));
    }

    void aFileThatIsWrittenAnewKeepsItsMetadata()
    {
        const Scratch folder;
        const QByteArray wave =
            broadcastWave(unknownLoudness, chunk("LIST", "INFO" + chunk("IENG", "Ada Brook")));
        saveBytes(wave, folder / "take.wav");
        for (const QByteArray& file :
             {wave.chopped(9999), bytesOf(stemOfFile(folder / "take.wav", SampleFormat::Flac))}) {
            const QByteArray cleaned = cleanedCopyOf(file);
            QCOMPARE(cleaned.first(4), file.first(4));
            QCOMPARE(chunkIn(cleaned, "bext"), chunkIn(wave, "bext"));
            QVERIFY(chunkIn(cleaned, "iXML") == chunkIn(wave, "iXML"));
            QVERIFY(cleaned.contains("Ada Brook"));
        }
    }

    void aFlacKeepsItsPicture()
    {
        const Encodings files;
        const auto flac = files.encode(
            "take.flac",
            "-f lavfi -i color=s=32x32:d=0.04 -map 0 -map 1 -c:v png -disposition:v attached_pic");
        saveBytes(cleanedCopyOf(bytesOf(flac)), files / "clean.flac");
        QCOMPARE(files.probe(files / "clean.flac", "stream=codec_name"), "flac\npng");
    }

    void aSelectionMovesTheTimeReference()
    {
        const Scratch folder;
        saveBytes(broadcastWave(), folder / "take.wav");
        const Document document = documentOf(folder / "take.wav");
        const ExportResult written =
            saveStems(document, {folder / "stems", SampleFormat::Pcm24, false, edited});
        const QByteArray stem = bytesOf(written.paths[1]);
        QCOMPARE(stem.sliced(stem.indexOf("bext") + 8 + timeReferenceOffset, 8),
                 bytes(timeReference + edited.begin));
    }

    void theFormatIsKept_data()
    {
        QTest::addColumn<int>("format");
        QTest::addColumn<int>("bits");
        QTest::newRow("take.wav") << (SF_FORMAT_WAV | SF_FORMAT_PCM_16) << 16;
        QTest::newRow("8.wav") << (SF_FORMAT_WAV | SF_FORMAT_PCM_U8) << 8;
        QTest::newRow("32.wav") << (SF_FORMAT_WAVEX | SF_FORMAT_PCM_32) << 24;
        QTest::newRow("float.wav") << (SF_FORMAT_RF64 | SF_FORMAT_FLOAT) << 24;
        QTest::newRow("take.aiff") << (SF_FORMAT_AIFF | SF_FORMAT_PCM_24) << 24;
        QTest::newRow("take.caf") << (SF_FORMAT_CAF | SF_FORMAT_DOUBLE) << 24;
        QTest::newRow("16.flac") << (SF_FORMAT_FLAC | SF_FORMAT_PCM_16) << 16;
        QTest::newRow("24.flac") << (SF_FORMAT_FLAC | SF_FORMAT_PCM_24) << 24;
    }
    void theFormatIsKept()
    {
        QFETCH(int, format);
        QFETCH(int, bits);
        const Scratch folder;
        const auto input = folder / QTest::currentDataTag();
        SF_INFO info{0, 16000, 2, format, 0, 0};
        SoundFile file(sf_open(input.c_str(), SFM_WRITE, &info));
        writeSamples(file.get(), format, noise(2, length), input);
        file.reset();

        const Document document = documentOf(input);
        const Gains gains = gainsWithout(document, {1});
        const auto output = folder / ("clean" + cleanedCopyExtension(*document.recording()));
        QCOMPARE(saveCleanedCopy(document, gains, output, false).clippedSamples, 0);
        const RecordingPtr cleaned = readRecording(output);
        QCOMPARE(cleaned->origin().format, document.recording()->origin().format);
        QCOMPARE(cleaned->length(), length);
        const SampleRange before{0, edited.begin - fadeSamples};
        QVERIFY(cleaned->read(before) == document.recording()->read(before));
        // Half a step, in a sound that peaks near half of full scale.
        QCOMPARE_LT(relativeError(samplesOf(*cleaned).cells(),
                                  renderSources(document, {gains}, {0, length})[0].cells()),
                    std::ldexp(2.1, -bits));
    }

    void anUntouchedChannelKeepsBitsThatAFloatCannotHold()
    {
        const Scratch folder;
        const auto valuesIn = [](const std::filesystem::path& path) {
            SF_INFO info{};
            std::vector<double> values(2L * length);
            sf_readf_double(SoundFile(sf_open(path.c_str(), SFM_READ, &info)).get(), values.data(),
                            length);
            return values;
        };
        for (const int encoding : {SF_FORMAT_PCM_32, SF_FORMAT_DOUBLE}) {
            std::vector<double> values(2L * length);
            std::ranges::transform(noise(2, length).cells(), values.begin(),
                                   [](double value) { return value / 3; });
            SF_INFO info{0, 16000, 2, SF_FORMAT_WAV | encoding, 0, 0};
            sf_writef_double(
                SoundFile(sf_open((folder / "take.wav").c_str(), SFM_WRITE, &info)).get(),
                values.data(), length);
            const Document document = documentOf(folder / "take.wav", {0});
            saveCleanedCopy(document, gainsOfOnly(document, {restId}), folder / "clean.wav", true);

            const std::vector<double> before = valuesIn(folder / "take.wav");
            const std::vector<double> after = valuesIn(folder / "clean.wav");
            for (Index sample = edited.begin; sample < edited.end; ++sample) {
                QVERIFY(after[2 * sample] == 0 && after[2 * sample + 1] == before[2 * sample + 1]);
            }
        }
    }

    void clippingIsCountedAndDoesNotWrap()
    {
        const Scratch folder;
        save(*recordingOf(AudioBlock(1, length, 0.75F)), folder / "take.wav", SampleFormat::Pcm16);
        const Document document(readRecording(folder / "take.wav"));
        QCOMPARE(saveCleanedCopy(document, {2}, folder / "loud.wav", false).clippedSamples, length);
        QVERIFY(samplesOf(*readRecording(folder / "loud.wav")) ==
                AudioBlock(1, length, 32767.0F / 32768));
    }

    void theRecordingIsNeitherReplacedNorTrustedOnceChanged()
    {
        const Scratch folder;
        save(*recordingOf(noise(1, length)), folder / "take.wav");
        const Document document(readRecording(folder / "take.wav"));
        QVERIFY_THROWS_EXCEPTION(FileError,
                                 saveCleanedCopy(document, {1}, folder / "take.wav", true));
        save(*recordingOf(noise(1, length, 2)), folder / "take.wav");
        QVERIFY_THROWS_EXCEPTION(FileError,
                                 saveCleanedCopy(document, {1}, folder / "copy.wav", true));
        QCOMPARE(namesIn(folder / ""), QStringList{"take.wav"});
    }
};

STEMMA_TEST(CleanedCopyTest)
#include "CleanedCopyTest.moc"
