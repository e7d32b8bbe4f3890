#pragma once

#include "app/window/widgets/table_view.h"
#include "charts/chart_options.h"
#include "workspace/fleet/fleet.h"

class QSortFilterProxyModel;

namespace gclens {

class FleetTableModel;

/// A sortable table of the JVMs of a fleet, in which the metrics that make an outlier are marked. Each index
/// is one in Fleet::jvms.
class FleetTable : public TableView {
    Q_OBJECT

public:
    explicit FleetTable(QWidget* parent = nullptr);

    /// Preserves the sort order and the selected JVMs.
    void showFleet(const std::shared_ptr<const Fleet>& fleet);
    void setAppearance(Appearance appearance);
    /// In the order of selection.
    std::vector<std::size_t> getSelectedJvms() const;

signals:
    void jvmActivated(std::size_t jvmIndex);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void fitColumns();
    std::size_t getJvmIndex(const QModelIndex& index) const;

    std::shared_ptr<const Fleet> m_fleet;
    FleetTableModel* m_model;
    QSortFilterProxyModel* m_sortedModel;
};

} // namespace gclens
