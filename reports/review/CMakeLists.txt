target_sources(assay_reports PRIVATE
  concord.cc
  ratings.cc
  scale.cc
  sheet.cc)
