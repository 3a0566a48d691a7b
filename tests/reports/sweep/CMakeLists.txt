assay_library(made_up_sweep made_up_sweep.cc)
target_link_libraries(assay_made_up_sweep PUBLIC assay::scored_runs assay::test_support)

assay_test(sweep_reports SOURCES sweep_test.cc LINK assay::made_up_sweep)
