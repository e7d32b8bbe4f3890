#pragma once

#include "logparse/analysis/diagnosis.h"
#include "logparse/load.h"

#include <QDialog>

class QFormLayout;
class QLabel;

namespace gclens {

/// Edits the user's goals and the defaults for values that a log may omit: JVM start time, max heap and
/// Metaspace sizes, jstat sampling interval and time zone.
class AnalysisSettingsDialog : public QDialog {
    Q_OBJECT

public:
    AnalysisSettingsDialog(LoadOptions options, const Goals& goals, QWidget* parent);

    const LoadOptions& getOptions() const { return m_options; }
    const Goals& getGoals() const { return m_goals; }
    void accept() override;

private:
    template <typename Value>
    void addField(const QString& label, const QString& example, Value& target,
                  Value (*parse)(std::string_view), const std::string& initialText);

    LoadOptions m_options;
    Goals m_goals;
    QFormLayout* m_form;
    QLabel* m_errorLabel;
    // One per field. Each stores the parsed value, or shows an error and returns false.
    std::vector<std::function<bool()>> m_fieldParsers;
};

} // namespace gclens
