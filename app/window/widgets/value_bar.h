#pragma once

#include "app/window/widgets/labels.h"

namespace gclens {

/// A row of values below their captions. If it is narrow, each column shrinks to its text, and then the last
/// ones are hidden.
class ValueBar : public QWidget {
    Q_OBJECT

public:
    explicit ValueBar(double valueFontScale, QWidget* parent = nullptr);

    /// Returns the label of the value, whose object name is `name`. While there is room, the column
    /// is at least as wide as `sampleValue`, so that it does not move when the value changes.
    StatusLabel* addColumn(const QString& caption, std::string_view name, const QString& sampleValue);
    void removeColumns();

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

protected:
    bool event(QEvent* event) override;

private:
    struct ValueColumn {
        StatusLabel* caption;
        StatusLabel* value;
        int sampleWidth;
    };

    void layOutColumns();

    double m_valueFontScale;
    std::vector<ValueColumn> m_columns;
};

} // namespace gclens
