#pragma once

#include <QString>

class QWidget;

namespace stemma {

enum class Answer { Yes, No, Cancel };

/// Asks in plain text, with a button for `yes`, one for `no` unless that is empty, and Cancel.
/// Return gives the usual answer, which is Yes or Cancel.
Answer ask(QWidget& parent, const QString& question, const QString& detail, const QString& yes,
           const QString& no = {}, Answer usual = Answer::Yes);

} // namespace stemma
