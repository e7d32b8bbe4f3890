#pragma once

#include "app/window/heap/tree_table.h"
#include "tests/app/window/window_fixture.h"

#include <QHeaderView>

namespace gclens {

class HeapPageTest : public MainWindowTest {
protected:
    /// Returns one line for each displayed row of the table `name`. Cells are separated by "|".
    std::string getTableText(const char* name) const
    {
        const auto* table = findWidget<TreeTable>(name);
        std::string text;
        if (!table || !table->isVisible())
            return text;
        for (QModelIndex index = table->model()->index(0, 0); index.isValid();
             index = table->indexBelow(index)) {
            for (int column = 0; column < table->model()->columnCount(); ++column)
                text += (column > 0 ? "|" : "")
                    + index.siblingAtColumn(column).data().toString().toStdString();
            text += '\n';
        }
        return text;
    }
    testing::AssertionResult waitForTableText(const char* name,
                                              const testing::Matcher<std::string>& matcher) const
    {
        if (waitUntil([&] { return matcher.Matches(getTableText(name)); }))
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << name << " displays:\n" << getTableText(name);
    }
    /// Waits for a displayed row whose first cell contains `text`, and clicks it.
    void clickRow(const char* name, const char* text)
    {
        ASSERT_TRUE(waitForTableText(name, testing::HasSubstr(text)));
        auto* table = findWidget<TreeTable>(name);
        QModelIndex index = table->model()->index(0, 0);
        while (index.isValid() && !index.data().toString().contains(QString::fromUtf8(text)))
            index = table->indexBelow(index);
        table->scrollTo(index);
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(index).center());
    }
    void expandRow(const char* name, const char* text)
    {
        clickRow(name, text);
        QTest::keyClick(findWidget<TreeTable>(name), Qt::Key_Plus);
    }
    void clickHeader(const char* name, int column)
    {
        const QHeaderView* header = findWidget<TreeTable>(name)->header();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                          {header->sectionViewportPosition(column) + 20, 8});
    }
};

} // namespace gclens
