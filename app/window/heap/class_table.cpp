#include "app/window/heap/class_table.h"

#include "app/window/heap/tree_table.h"
#include "app/window/widgets/styling.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>

namespace gclens {

bool ClassSelection::matchesName(std::string_view className) const
{
    const QString name = filterWords.isEmpty() ? QString() : toQString(className);
    return std::ranges::all_of(filterWords, [&](const QString& word) {
        return word.startsWith(u'-') ? word.size() == 1 || !name.contains(word.mid(1), Qt::CaseInsensitive)
                                     : name.contains(word, Qt::CaseInsensitive);
    });
}

std::string getPackageLabel(std::string_view className)
{
    // The suffix of a hidden class, "Main$$Lambda.0x0000", can contain a dot.
    const std::size_t end = className.substr(0, className.find('$')).rfind('.');
    return end == std::string_view::npos ? "(no package)" : std::string(className.substr(0, end));
}

ClassTable::ClassTable(const char* objectName, std::vector<TreeColumn> columns,
                       ClassSelection::Grouping maxGrouping)
    : m_filter(new QLineEdit)
    , m_grouping(new QComboBox)
    , m_table(new TreeTable(objectName, tr("Classes"), std::move(columns)))
{
    m_filter->setObjectName(m_table->objectName() + QStringLiteral("-filter"));
    m_filter->setAccessibleName(tr("Filter classes"));
    m_filter->setPlaceholderText(tr("Filter classes, as in \"cache -java.\""));
    m_filter->setClearButtonEnabled(true);
    m_grouping->setObjectName(m_table->objectName() + QStringLiteral("-grouping"));
    m_grouping->setAccessibleName(tr("Grouping"));
    m_grouping->addItems(
        QStringList{tr("No grouping"), tr("Group by package"), tr("Group by class loader")}.first(
            std::to_underlying(maxGrouping) + 1));
    m_table->setEmptyMessage(tr("No class matches."));

    QBoxLayout* controlLayout = makeBoxLayout(Qt::Horizontal);
    controlLayout->setContentsMargins(QMargins() + spacing::medium);
    controlLayout->setSpacing(spacing::medium);
    controlLayout->addWidget(m_filter, 1);
    controlLayout->addWidget(m_grouping);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->addLayout(controlLayout);
    columnLayout->addWidget(m_table, 1);
    m_grouping->setHidden(m_grouping->count() == 1);
    setFocusProxy(m_table);
    connect(m_filter, &QLineEdit::textChanged, this, &ClassTable::reloadRows);
    connect(m_grouping, &QComboBox::currentIndexChanged, this, &ClassTable::reloadRows);
}

void ClassTable::setRowBuilder(RowBuilder buildRows)
{
    m_buildRows = std::move(buildRows);
    reloadRows();
}

bool ClassTable::hasUserInput() const
{
    return !m_filter->text().isEmpty() || m_grouping->currentIndex() > 0
        || m_table->selectionModel()->hasSelection();
}

void ClassTable::reloadRows()
{
    if (m_buildRows)
        m_table->setSource(makeRowSource(std::bind_front(
            m_buildRows,
            ClassSelection{m_filter->text().split(u' ', Qt::SkipEmptyParts),
                           static_cast<ClassSelection::Grouping>(m_grouping->currentIndex())})));
}

} // namespace gclens
