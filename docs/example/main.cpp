#include <logparse/analysis/diagnosis.h>
#include <logparse/load.h>

#include <cstdio>

int main(int argc, char** argv)
{
    const gclens::GcLog log = gclens::LogInput({{argc > 1 ? argv[1] : "-"}}).load();
    const gclens::LogView view(log);
    const gclens::Statistics statistics = gclens::statisticsOf(view);
    std::puts(gclens::diagnose(view, statistics).verdict.c_str());
}
