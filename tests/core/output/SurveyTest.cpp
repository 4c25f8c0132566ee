#include "core/dsp/Shifting.h"
#include "core/output/display/Colouring.h"
#include "core/output/survey/HourlyCounts.h"
#include "core/output/survey/Ranking.h"
#include "core/output/survey/TableReader.h"
#include "core/output/survey/Teaching.h"
#include "core/output/survey/Verdicts.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sweeps.h"
#include "tests/support/WaveBytes.h"

#include <QStringEncoder>
#include <QTest>

#include <format>
#include <ranges>

using namespace stemma;
using namespace stemma::test;

namespace {

NamedEvent callAt(double start, double score = 0.8, Verdict verdict = Verdict::None)
{
    return {"wren", {0, start, start + 0.2, 3000, 5000, score}, verdict};
}

FieldNotes notesOfFile(const std::string& name, const QByteArray& chunks)
{
    const Scratch folder;
    saveBytes(waveOf(chunks), folder / name);
    return listingOf(*readHeader(folder / name)).notes;
}

QByteArray wamdField(quint16 id, const QByteArray& value)
{
    return bytes(id) + bytes<quint32>(value.size()) + value;
}

QByteArray encoded(const QString& text, QStringConverter::Encoding encoding)
{
    return QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text);
}

} // namespace

class SurveyTest : public QObject {
    Q_OBJECT

private slots:
    void tablesAreReadAsProgramsSaveThem_data()
    {
        QTest::addColumn<QByteArray>("table");
        const QString raven = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq "
                              "(Hz)\tHigh Freq (Hz)\tAnnotation\r\n"
                              "1\tWaveform 1\t1\t0.5\t0.75\t0\t8000\tmésange\r\n"
                              "1\tSpectrogram 1\t1\t0.5\t0.75\t2500.0\t6000.0\tmésange\r\n"
                              "2\tSpectrogram 1\t1\t1.25\t2\t1000\t2000\t=x\r\n";
        QTest::newRow("Raven") << raven.toUtf8();
        QTest::newRow("Raven on Windows") << raven.toLatin1();
        QTest::newRow("Excel's Unicode text") << encoded(raven, QStringConverter::Utf16LE);
        QTest::newRow("Raven, several files")
            << QByteArray("Begin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\tBegin "
                          "Path\tFile Offset (s)\tSpecies\tNotes\n"
                          "60.5\t60.75\t2500\t6000\tD:\\card\\a.wav\t0.5\tmésange\t\"faint\n"
                          "61.25\t62\t1000\t2000\tD:\\card\\a.wav\t1.25\t=x\n");
        QTest::newRow("a title, and a second label")
            << QByteArray("Dawn "
                          "survey;;;;\nday;start;end;low;high;species;label\n01.05.2024;0,500;0,"
                          "750;2500;6000;mésange;song\n01.05.2024;1,250;2,000;1000;2000;=x;song\n");
        QTest::newRow("Audacity") << QByteArray(
            "0.5\t0.75\tmésange\n\\\t2500\t6000\n1\t1\ta point\n\\\t-1\t-1\n1.25\t2\t=x\n");
        QTest::newRow("Audacity in German") << QByteArray(
            "0,500000\t0,750000\tmésange\r\n\\\t2500,000000\t6000,000000\r\n1,25\t2,0\t=x");
        QTest::newRow("Excel in French")
            << encoded("file;source;start;end;low;high;;\r\na.wav;mésange;0,5;0,75;2\u202f500;6."
                       "000,0;;\r\n;;;;;;;\r\n"
                       "a.wav;'=x;1,250;2;1000;2000;;\r\n",
                       QStringConverter::Utf8);
        QTest::newRow("thousands, and an old Mac") << QByteArray(
            "sep=,\r\"High\", Low "
            ",Start,End,Source\r\"6,000\",\"2,500\",0.5,0.75,mésange\r\r2000,1000,1.250,2,'=x\r");
    }

    void tablesAreReadAsProgramsSaveThem()
    {
        QFETCH(const QByteArray, table);
        const Scratch folder;
        saveBytes(waveOf({}), folder / "a.wav");
        saveBytes(table, folder / "a.Table.1.selections.txt");
        const Catalogue read = readTable(folder / "a.Table.1.selections.txt", {});
        QCOMPARE(read.files.size(), 1U);
        QCOMPARE(read.files[0].path, folder / "a.wav");
        QCOMPARE(read.finds.size(), 2U);
        QCOMPARE(read.finds[0].name, "mésange");
        QCOMPARE(read.finds[0].event, Event(0, 0.5, 0.75, 2500, 6000, 1));
        QCOMPARE(read.finds[1].name, "=x");
        QCOMPARE(read.finds[1].event.startSeconds, 1.25);
    }

    void aBadTableIsRefusedByItsNameAndRow()
    {
        const Scratch folder;
        for (const auto& [table, cause] :
             {std::pair{"start,end\n1,2\n3,soon\n", "row 3: \"soon\" is not a number"},
              {"start,end\n2,1\n", "row 2: it ends before it starts"},
              {"Selection\tBegin Time (s)\tEnd Time (s)\tBegin "
               "File\n1\t1\t2\ta.wav\n2\t61\t62\tb.wav\n",
               "needs the column"},
              {"name,age\nwren,1\n", "no columns for the start"},
              {"PK\3\4", "has to be saved as CSV"}}) {
            saveBytes(table, folder / "t.csv");
            const QString refusal = refusalOf([&] { readTable(folder / "t.csv", {}); });
            QVERIFY2(refusal.contains("t.csv: ") && refusal.contains(cause), qPrintable(refusal));
        }
    }

    void aTableTeachesByItsLabelsAndVerdicts()
    {
        Catalogue table;
        NamedEvents rows{callAt(1), callAt(2), callAt(3), callAt(4)};
        rows[1].name = "robin";
        const auto sidesFor = [&](const std::string& label) {
            table = {};
            table.add({"a.wav"}, rows);
            std::string sides;
            for (const Find& find : teachersInTable(table, label)) {
                sides += std::format("{}{}", find.isCounterExample() ? '-' : '+',
                                     find.event.startSeconds);
            }
            return sides;
        };
        QCOMPARE(sidesFor("Robin"), "+2-1-3-4");
        const std::vector<std::string> names{"better wren", "ROBIN"};
        QCOMPARE(labelMeantIn(table, names, true), "ROBIN");
        QCOMPARE(labelMeantIn(table, std::span(names).first(1), true), std::nullopt);
        rows = {callAt(1, 1, Verdict::Accepted), callAt(2, 1, Verdict::Rejected), callAt(3),
                callAt(4, 1, Verdict::Accepted)};
        rows[3].label = "robin";
        QCOMPARE(sidesFor("wren"), "+1-2-4");
        QCOMPARE(labelMeantIn(table, std::span(names).first(1), true), "wren");
        QCOMPARE(labelMeantIn(table, std::span(names).first(1), false), std::nullopt);
        QCOMPARE(sidesFor("robin"), "+4-1");
    }

    void verdictsOutliveARerunAndACrash()
    {
        const Scratch folder;
        const std::filesystem::path path = folder / "verdicts.jsonl";
        const std::string file = "caf\xE9.wav";
        Verdicts::append(path, file,
                         {callAt(1, 1, Verdict::Rejected), callAt(5, 1, Verdict::Accepted),
                          callAt(7, 1, Verdict::Accepted)});
        saveBytes(bytesOf(path) + "\n{\"file\":\"ca", path);
        Verdicts::append(path, file, {callAt(1, 1, Verdict::Accepted), callAt(7)});

        const NamedEvents rerun =
            Verdicts(path).appliedTo(file, {callAt(1.04), callAt(1.3), callAt(7)});
        std::string seen;
        for (const NamedEvent& find : rerun) {
            seen += std::format("{} {};", find.event.startSeconds,
                                verdictNames.at(std::to_underlying(find.verdict)));
        }
        QCOMPARE(seen, "1 accepted;1.3 ;5 accepted;7 ;");
        QCOMPARE(Verdicts(path).appliedTo("b.wav", {callAt(1)}).front().verdict, Verdict::None);
    }

    void precisionCountsTheVerdictsOverEachThreshold()
    {
        Catalogue judged;
        judged.add({}, {callAt(1, 0.9, Verdict::Accepted), callAt(2, 0.6, Verdict::Rejected),
                        callAt(3, 0.3, Verdict::Accepted), callAt(4, 0.95)});
        std::string seen;
        for (const auto& [threshold, right, count] : precisionsOf(judged.finds, 4)) {
            seen += std::format("{}/{} ", right, count);
        }
        QCOMPARE(seen, "2/3 2/3 1/2 1/1 0/0 ");
    }

    void timeAndPlaceComeFromWhateverTheRecorderWrote()
    {
        const FieldNotes guano =
            notesOfFile("20200101_000000.wav",
                        chunk("guan", "GUANO|Version: 1.0\nTimestamp: 2024-05-01T23:59:59.5+02:00\n"
                                      "Loc Position: 51.5 -0.125\nTE: 10\n"));
        QCOMPARE(guano.stampAt(10), "2024-05-02T00:00:00.500+02:00");
        QCOMPARE(csvRows({"a.wav", {}, 3, guano}, {callAt(1)}),
                 "\"a.wav\",\"wren\",1.000,1.200,30000.0,50000.0,0.80,2024-05-01T23:59:59.600+02:"
                 "00,51.500000,-0.125000,,\r\n");

        const FieldNotes wamd =
            notesOfFile("a.wav", chunk("wamd", wamdField(5, "2023-07-04 21:10:00-04:00") +
                                                   wamdField(0x14, "WGS84,42.25,S,71.5,W")));
        QCOMPARE(wamd.stampAt(0), "2023-07-04T21:10:00.000-04:00");
        QCOMPARE(wamd.place.value_or(FieldNotes::Place()).latitude, -42.25);
        QCOMPARE(wamd.place.value_or(FieldNotes::Place()).longitude, -71.5);

        const QByteArray comment =
            "Recorded at 04:30:00 02/06/2022 (UTC-3:30) by AudioMoth 24F3190361CBE990";
        QCOMPARE(notesOfFile("a.wav", chunk("LIST", "INFO" + chunk("ICMT", comment))).stampAt(0),
                 "2022-06-02T04:30:00.000-03:30");
        QCOMPARE(notesOfFile("a.wav", chunk("bext", bextOf(0, 0))).stampAt(0),
                 "2024-01-02T10:00:00.000");
        for (const char* name : {"S4A02019_20240501_053000.wav", "site 7 2024-05-01T05-30-00.wav",
                                 "20240501053000.wav"}) {
            QCOMPARE(notesOfFile(name, {}).stampAt(0), "2024-05-01T05:30:00.000");
        }
        for (const char* name : {"take 20241301_000000.wav", "XC821730.wav"}) {
            QCOMPARE(notesOfFile(name, {}).stampAt(0), "");
        }
    }

    void findsAreCountedByTheHourAndJoinedIntoSongs()
    {
        Catalogue all;
        all.add({"a.wav", "/card/a.wav", 7200, notesOfFile("20240501_233000.wav", {})},
                {callAt(10), callAt(10.3, 0.9), callAt(1900)});
        const HourlyCounts counts = hourlyCountsOf(all, [](const Find&) { return true; });
        QCOMPARE(std::format("{}", counts),
                 "{2024-05-01 23:00:00: 2, 2024-05-02 00:00:00: 1, 2024-05-02 01:00:00: 0}");

        const NamedEvents songs = joinedIntoSongs(all.byFile()[0], 0.15);
        QCOMPARE(songs.size(), 2U);
        QCOMPARE(songs[0].event, Event(0, 10, 10.5, 3000, 5000, 0.9));

        RavenSequence sequence;
        sequence.rowsOf(all.files[0], songs);
        QCOMPARE(sequence.rowsOf({"quiet.wav", "/card/quiet.wav", 60},
                                 {callAt(1, 1, Verdict::Rejected)}),
                 "");
        QCOMPARE(sequence.rowsOf({"b.wav", "/card/b.wav", 60}, {callAt(1)}),
                 "3\tSpectrogram "
                 "1\t1\t7201.000\t7201.200\t3000.0\t5000.0\twren\t0.80\t/card/b.wav\t1.000000\t\n");
    }

    void partsOfAFileAreReadAsTheWholeIs()
    {
        const Scratch folder;
        for (const auto& [name, format] :
             {std::pair{"a.wav", SampleFormat::Pcm16}, {"a.flac", SampleFormat::Flac}}) {
            save(*recordingOf(noise(2, 200'000)), folder / name, format);
            const RecordingPtr whole = readRecording(folder / name);
            const std::vector<SampleRange> parts{
                {150'000, 250'000}, {-5, 10}, {90'000, 160'000}, {300'000, 300'010}};
            for (const auto& [part, cutting] :
                 std::views::zip(parts, readCuttings(folder / name, parts))) {
                QCOMPARE(samplesOf(*cutting.recording),
                         whole->read(part.intersection({0, whole->length()})));
            }
        }
    }

    void ultrasoundIsShiftedDownAtItsOwnPace()
    {
        constexpr int rateHz = 384'000;
        const RecordingPtr bat =
            recordingOf(sweepsIn(0.3, rateHz, {{{0.05, 45'000, 45'000}, 0.1}}, 0), rateHz);
        const Tracks low =
            shiftedDown({1,
                         rateHz,
                         1,
                         {0, bat->length()},
                         [&](SampleRange range) { return std::vector{bat->read(range)}; }},
                        10);
        const AudioBlock all = low.render(low.range).front();
        const AudioBlock during = all.columnsIn({rateHz / 10, rateHz * 3 / 20});
        QCOMPARE_GT(amplitudeAt(during.row(0), 4500, rateHz), 0.1);
        QCOMPARE_GT(energyOf(during), 0.99 * energyOf(all));
        QCOMPARE(low.render({45'001, 46'000}).front(), all.columnsIn({45'001, 46'000}));
    }

    void aLongViewIsExposedForItsFaintSounds()
    {
        constexpr auto levelOf = [](int decibels) {
            return static_cast<Level>(topLevel + levelsPerDb * decibels);
        };
        Levels hour{{}, Table<Level>(1000, 100, levelOf(-85))};
        std::ranges::fill(hour.cells.row(0), levelOf(0));
        for (const Index column : Range{100, 130}.indices()) {
            std::ranges::fill(hour.cells.row(column), levelOf(-70));
        }
        const auto [rangeDb, topDb] = Exposure{90}.fittedTo({&hour, 1});
        QCOMPARE_LT(topDb + 70, rangeDb / 3);
        QCOMPARE_GT(topDb + 85, rangeDb / 2);
    }
};

STEMMA_TEST(SurveyTest)
#include "SurveyTest.moc"
