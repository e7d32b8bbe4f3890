#pragma once

#include <QSplitter>

namespace gclens {

/// A splitter of two widgets, whose sizes are stored in the settings whenever the user changes them.
class StoredSplitter : public QSplitter {
    Q_OBJECT

public:
    /// `settingsKey` is also the object name.
    StoredSplitter(const char* settingsKey, Qt::Orientation orientation, QWidget* first, QWidget* second,
                   const QList<int>& defaultSizes);
};

} // namespace gclens
