target_sources(assay_reports PRIVATE
  bulletin.cc
  document.cc
  cell_pages.cc
  item_table.cc
  overview.cc
  pages.cc
  run_command.cc)
target_link_libraries(assay_reports PRIVATE OpenSSL::Crypto)

# Styles and scripts are joined in this order. The scripts so share one scope, and each import must be one line.
# main.js runs at once, so it is last.
assay_embed(assay_reports web_files
  web/page.html
  web/theme.css
  web/page.css
  web/parts.css
  web/media.css
  web/plots.css
  web/items.css
  web/cells.css
  web/dom.js
  web/format.js
  web/evidence.js
  web/chart.js
  web/forest.js
  web/cells.js
  web/item_table.js
  web/item_status.js
  web/item_view.js
  web/sections/run_summary.js
  web/sections/comparison_summary.js
  web/sections/checks.js
  web/sections/scores.js
  web/sections/slices.js
  web/sections/calibration.js
  web/sections/rails.js
  web/sections/twins.js
  web/sections/bias.js
  web/sections/problems.js
  web/sections/items.js
  web/sections/history_summary.js
  web/sections/trends.js
  web/sections/reproduce.js
  web/sections/sweep_summary.js
  web/sections/cell_table.js
  web/sections/pareto.js
  web/sections/curves.js
  web/sections/scaling.js
  web/sections/layers.js
  web/sections/bench_summary.js
  web/sections/fidelity_summary.js
  web/sections/contamination.js
  web/sections/bulletin.js
  web/main.js)
