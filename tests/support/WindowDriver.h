#pragma once

#include "tests/support/Desktop.h"
#include "tests/support/Sounds.h"
#include "ui/sources/SourceList.h"
#include "ui/spectrogram/SpectrogramPlot.h"
#include "ui/steps/StepList.h"
#include "ui/tree/TreePlot.h"
#include "ui/window/MainWindow.h"

namespace stemma::test {

/// A place in the spectrogram.
struct Spot {
    double seconds;
    double hz;
};

// In the demo, the middle of a chirp and of the marimba's first note.
constexpr Spot bird{0.405, 2885};
constexpr Spot marimba{0.1, 220};

/// The real window, worked by events that enter where the window system's do.
class WindowDriver {
public:
    using Reply = std::function<void(QWidget& dialog)>;

    explicit WindowDriver(QSize size = {1440, 900});

    MainWindow window;
    Workspace& workspace = window.workspace();
    Session& session = workspace.session;
    Focus& focus = workspace.focus;
    Analyser& analyser = workspace.analyser;
    SpectrogramPlot& spectrogram = child<SpectrogramPlot>("spectrogram");
    TreePlot& tree = child<TreePlot>("tree");
    SourceList& sources = child<SourceList>("sources");
    StepList& steps = child<StepList>("steps");

    template <typename Widget = QWidget>
    Widget& child(const char* name) const
    {
        auto* found = window.findChild<Widget*>(name);
        if (found == nullptr) {
            qFatal("the window has no %s", name);
        }
        return *found;
    }

    const Document& document() const { return session.document(); }
    /// The text of the message bar, if it shows.
    QString notice() const;

    /// These wait until the window has nothing left to do.
    void openDemo();
    void open(const std::filesystem::path& path);
    void settle();

    void press(const QString& keys);
    /// Into whatever has the focus, in place of its text, and then Return.
    static void enter(const QString& text);
    /// For commands that have no key.
    void choose(const char* command) const;
    /// In the combo box of that name.
    static void select(QWidget& parent, const char* name, int index);

    /// Points are in the coordinates of the screen.
    void point(QPoint at);
    void click(QPoint at, Qt::KeyboardModifiers modifiers = {});
    void click(const char* name);
    void doubleClick(QPoint at);
    void grab(QPoint at);
    void release(QPoint at);
    void drag(QPoint from, QPoint to);
    void wheel(QPoint at, int notches);

    QPoint inSpectrogram(double seconds, double hz) const;
    QPoint inSpectrogram(Spot spot) const { return inSpectrogram(spot.seconds, spot.hz); }
    /// On the screen, once the window has settled.
    QColor colourAt(Spot spot);
    QPoint onBranch(NodeId node) const;
    /// On the handle's track.
    QPoint cutAt(double height) const;
    QPoint onSource(SourceId id, QRect SourceRow::* part) const;
    /// In the list of steps, whose rows count from the top with those of hints.
    QPoint onStep(int row) const;
    QPoint onSwitch(int row) const;

    /// Deals with the next modal dialog that has no reply yet.
    void expectDialog(const Reply& reply);
    void expectQuestion(const QString& button);
    void expectFileDialog(const QString& path);
    bool allDialogsCame() const { return m_replies.empty(); }
    /// Exports through the dialog, which `prepare` may change first.
    void exportTo(const std::filesystem::path& folder, const Reply& prepare = [](QWidget&) {});

private:
    void replyToDialog();
    void activate();

    std::deque<Reply> m_replies;
    QTimer m_dialogWatch;
};

/// Saves the demo's three true sources, in their order, and returns the paths.
QStringList saveDemoSounds(const Scratch& folder);

} // namespace stemma::test
