#include "tests/support/WindowDriver.h"

#include "core/dsp/Demo.h"
#include "ui/controls/NoticeBar.h"

#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTest>

namespace stemma::test {

WindowDriver::WindowDriver(QSize size)
{
    QObject::connect(&m_dialogWatch, &QTimer::timeout, [this] { replyToDialog(); });
    window.resize(size);
    window.show();
    activate();
}

QString WindowDriver::notice() const
{
    const auto* bar = window.findChild<NoticeBar*>();
    return bar->isVisible() ? bar->findChild<QLabel*>()->text() : QString();
}

void WindowDriver::openDemo()
{
    click("tryDemo");
    settle();
}

void WindowDriver::open(const std::filesystem::path& path)
{
    expectFileDialog(textOf(path));
    press("Ctrl+O");
    settle();
}

void WindowDriver::settle()
{
    // Twice, since a finished job may queue the start of another.
    for (int round = 0; round < 2; ++round) {
        QTest::qWait(1);
        waitUntil([this] {
            return std::ranges::none_of(workspace.workers(), &Worker::isBusy) &&
                   (!session.isOpen() || !window.isVisible() || spectrogram.picture().isSettled());
        });
    }
}

void WindowDriver::press(const QString& keys)
{
    activate();
    QTest::keySequence(window.windowHandle(), QKeySequence(keys));
}

void WindowDriver::enter(const QString& text)
{
    QWidget* field = QApplication::focusWidget();
    QTest::keySequence(field, QKeySequence::SelectAll);
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Return);
    QApplication::processEvents();
}

void WindowDriver::choose(const char* command) const
{
    child<QAction>(command).trigger();
}

void WindowDriver::select(QWidget& parent, const char* name, int index)
{
    QComboBox& box = *parent.findChild<QComboBox*>(name);
    for (int step = 0; step < box.count() && box.currentIndex() != index; ++step) {
        QTest::keyClick(&box, box.currentIndex() < index ? Qt::Key_Down : Qt::Key_Up);
    }
}

void WindowDriver::point(QPoint at)
{
    QTest::mouseMove(window.windowHandle(), window.mapFromGlobal(at));
}

void WindowDriver::click(QPoint at, Qt::KeyboardModifiers modifiers)
{
    activate();
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, modifiers, window.mapFromGlobal(at));
}

void WindowDriver::click(const char* name)
{
    QApplication::processEvents();
    click(child(name).mapToGlobal(child(name).rect().center()));
}

void WindowDriver::doubleClick(QPoint at)
{
    QTest::mouseDClick(window.windowHandle(), Qt::LeftButton, {}, window.mapFromGlobal(at));
}

void WindowDriver::grab(QPoint at)
{
    QTest::mousePress(window.windowHandle(), Qt::LeftButton, {}, window.mapFromGlobal(at));
}

void WindowDriver::release(QPoint at)
{
    QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, {}, window.mapFromGlobal(at));
}

void WindowDriver::drag(QPoint from, QPoint to)
{
    constexpr int moves = 6;
    grab(from);
    for (int move = 1; move <= moves; ++move) {
        point(from + (to - from) * move / moves);
    }
    release(to);
}

void WindowDriver::wheel(QPoint at, int notches)
{
    QWidget* target = window.childAt(window.mapFromGlobal(at));
    QWheelEvent event(target->mapFromGlobal(at), at, {},
                      {0, notches * QWheelEvent::DefaultDeltasPerStep}, {}, {}, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(target, &event);
}

QPoint WindowDriver::inSpectrogram(double seconds, double hz) const
{
    const QPointF at(spectrogram.xPixel(seconds),
                     spectrogram.yPixel(workspace.view.axis().heightOf(hz)));
    return spectrogram.mapToGlobal(at.toPoint());
}

QColor WindowDriver::colourAt(Spot spot)
{
    settle();
    return window.grab().toImage().pixelColor(window.mapFromGlobal(inSpectrogram(spot)));
}

QPoint WindowDriver::onBranch(NodeId node) const
{
    const Tree& branches = focus.step()->tree();
    const double height =
        branches.node(node).isLeaf() ? -0.5 : TreeDrawing::levelOf(branches.relativeHeight(node));
    const QPointF at(tree.xPixel(tree.treeLayout().place(node).x), tree.yPixel(height));
    return tree.mapToGlobal(at.toPoint());
}

QPoint WindowDriver::cutAt(double height) const
{
    return tree.mapToGlobal(
        QPointF(tree.area().right() + 20, tree.yPixel(TreeDrawing::levelOf(height))).toPoint());
}

QPoint WindowDriver::onSource(SourceId id, QRect SourceRow::* part) const
{
    return sources.viewport()->mapToGlobal((sources.rowOf(id).*part).center());
}

QPoint WindowDriver::onStep(int row) const
{
    return onSwitch(row) + QPoint(60, 0);
}

QPoint WindowDriver::onSwitch(int row) const
{
    QApplication::processEvents();
    QTreeWidgetItemIterator item(&steps);
    const QRect place = steps.visualRect(steps.indexFromItem(*(item += row)));
    return steps.viewport()->mapToGlobal(QPoint(place.left() + 14, place.center().y()));
}

void WindowDriver::expectDialog(const Reply& reply)
{
    m_replies.push_back(reply);
    m_dialogWatch.start(10);
}

void WindowDriver::expectQuestion(const QString& button)
{
    expectDialog([button](QWidget& dialog) {
        for (QPushButton* offered : dialog.findChildren<QPushButton*>()) {
            if (offered->text().remove('&') == button) {
                QTest::mouseClick(offered, Qt::LeftButton);
                return;
            }
        }
        qFatal("the question has no button called %s", qPrintable(button));
    });
}

void WindowDriver::expectFileDialog(const QString& path)
{
    expectDialog([path](QWidget& dialog) {
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        name->setText(path);
        QTest::keyClick(name, Qt::Key_Return);
    });
}

void WindowDriver::exportTo(const std::filesystem::path& folder, const Reply& prepare)
{
    // First, since any question that the caller expects follows from this dialog.
    expectDialog([=](QWidget& dialog) {
        prepare(dialog);
        auto* field = dialog.findChild<QLineEdit*>("folder");
        field->setText(textOf(folder));
        QTest::keyClick(field, Qt::Key_Return);
    });
    std::ranges::rotate(m_replies, m_replies.end() - 1);
    press("Ctrl+E");
    settle();
}

void WindowDriver::replyToDialog()
{
    QWidget* dialog = QApplication::activeModalWidget();
    if (dialog == nullptr || m_replies.empty() || dialog->property("replied").toBool()) {
        return;
    }
    dialog->setProperty("replied", true);
    // Not from the timer, which could not fire again for a dialog that this one opens.
    QMetaObject::invokeMethod(
        dialog, [dialog, reply = m_replies.front()] { reply(*dialog); }, Qt::QueuedConnection);
    m_replies.pop_front();
}

void WindowDriver::activate()
{
    if (QApplication::activeWindow() != &window) {
        window.activateWindow();
        waitUntil([this] { return QApplication::activeWindow() == &window; });
    }
}

QStringList saveDemoSounds(const Scratch& folder)
{
    const Demo demo = synthesiseDemo();
    QStringList paths;
    for (const std::string name : {"marimba.wav", "bird.wav", "shaker.wav"}) {
        save(*demo.sounds[paths.size()], folder / name);
        paths << textOf(folder / name);
    }
    return paths;
}

} // namespace stemma::test
