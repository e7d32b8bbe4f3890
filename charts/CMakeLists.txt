add_library(charts STATIC)
gclens_add_sources(charts .)
set_target_properties(charts PROPERTIES AUTOMOC ON)
target_link_libraries(charts
    PUBLIC workspace Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg)
