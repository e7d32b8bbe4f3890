#pragma once

#include "app/window/shell/document.h"

#include <QWidget>

namespace gclens {

class CodeLine;
class JvmSettingsView;
class ReportTextView;

/// Shows the recommended flags as one line and as a table of changes, and the current flags.
class FlagsPanel : public QWidget {
    Q_OBJECT

public:
    explicit FlagsPanel(QWidget* parent = nullptr);

    void showFlags(DocumentPtr document);

private:
    DocumentPtr m_document;
    CodeLine* m_proposedFlags;
    ReportTextView* m_details;
    JvmSettingsView* m_settings;
};

} // namespace gclens
