assay_library(metrics estimate.cc intervals.cc)
target_link_libraries(assay_metrics PUBLIC assay::base PRIVATE Boost::headers)
