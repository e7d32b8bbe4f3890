#pragma once

#include <QWidget>

#include <array>
#include <optional>

namespace gclens {

enum class Pane : std::uint8_t { Side, Bottom };

/// Places a bottom pane below the pages and a side pane to the right of both, and decides which are open. The
/// pages that follow the selection share one state, in which a pane is open by default only in a large
/// window. On the other pages it is closed by default.
class PaneLayout : public QWidget {
    Q_OBJECT

public:
    PaneLayout(QWidget* header, QWidget* pages, QWidget* sidePane, QWidget* bottomPane);

    void setPageFollowsSelection(bool followsSelection);
    bool isPaneOpen(Pane pane) const;
    /// Opens `pane` for the lifetime of this widget.
    void revealPane(Pane pane);
    /// Also stores the new state as the user's preference.
    void togglePane(Pane pane);

signals:
    void panesChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct PaneState {
        QWidget* widget;
        QString settingsKey;
        std::array<std::optional<bool>, 2> isOpen = {}; ///< Indexed by `m_followsSelection`.
    };

    void updateVisibility();

    std::array<PaneState, 2> m_panes; ///< Indexed by Pane.
    bool m_followsSelection = true;
};

} // namespace gclens
