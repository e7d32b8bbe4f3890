#include "core/string_pool.h"

#include <gtest/gtest.h>

namespace gclens {

TEST(StringPool, KeepsMoreThan65535DistinctStrings)
{
    StringPool pool;
    std::vector<StringId> ids;
    ids.reserve(70'000);
    for (int index = 0; index < 70'000; ++index)
        ids.push_back(pool.internString(std::to_string(index)));

    const StringPool copy = pool;
    EXPECT_EQ(copy.getString(ids.back()), "69999");
    EXPECT_EQ(copy.getString(ids[65'536]), "65536");
    EXPECT_EQ(pool.internString("65536"), ids[65'536]);
    EXPECT_EQ(pool.internString(""), StringId::None);
}

} // namespace gclens
