#include "harness/sweep/axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/digest.h"
#include "base/net/url.h"
#include "base/text.h"
#include "harness/cli/option_tables.h"
#include "suites/data/cells.h"

namespace assay {
namespace {

constexpr double kMostPrice = 1e9;

// One entry of an axis.
struct Choice {
  Field entry;
  std::vector<Field> settings;
  std::string name;
  std::optional<double> price;  // of a server
};

std::string flag_of(const Field& setting) {
  std::string name = setting.key();
  std::ranges::replace(name, '-', '_');
  return name;
}

Value setting_in(const Choice& choice, std::string_view flag) {
  const auto found = std::ranges::find(choice.settings, flag, flag_of);
  return found == choice.settings.end() ? Value() : found->value();
}

// An entry is the value of `key`, or a map of settings.
Choice choice_from(const Field& entry, const std::string& key) {
  if (!entry.value().is_map()) return {entry, {setting_of(key, entry)}};
  Choice choice{entry};
  for (const Field& member : entry.members()) {
    if (member.key() == "name") {
      choice.name = member.text();
    } else if (member.key() == "price" && key == "model") {
      choice.price = member.number_between(0, kMostPrice);
    } else {
      choice.settings.push_back(member);
    }
  }
  return choice;
}

// "int4 gptq group_size=64".
std::string name_of_settings(const std::vector<Field>& settings) {
  std::vector<std::string> words;
  for (const Field& setting : settings) {
    const std::string flag = flag_of(setting);
    if (flag.starts_with("calibration")) continue;
    const bool speaks_for_itself =
        flag == "precision" || flag == "quantizer" || flag == "device" || flag == "tp";
    words.push_back(speaks_for_itself                ? to_lower(spelling(setting.value()))
                    : setting.value() == Value(true) ? flag
                                                     : flag + "=" + spelling(setting.value()));
  }
  return join(words, " ");
}

// Without the axis there is one choice, which sets nothing.
std::vector<Choice> read_axis(const Field& root, const std::string& axis, const std::string& key) {
  std::vector<Field> entries = entries_of(root, axis);
  // `fp32, int8` needs no brackets. A device may have commas of its own.
  if (key != "device" && !entries.empty() && root.at(axis).value().is_text())
    entries = list_from(root.at(axis));
  std::vector<Choice> choices;
  for (const Field& entry : entries) {
    Choice& choice = choices.emplace_back(choice_from(entry, key));
    if (choice.name.empty()) choice.name = name_of_settings(choice.settings);
    RunOptions checked;
    for (const Field& setting : choice.settings) apply_option(setting, checked, {OptionGroup::engine});
  }
  if (choices.empty()) choices.push_back({root, {}, "auto"});
  return choices;
}

std::string short_name(const Choice& model, const std::string& path) {
  if (const Value served = setting_in(model, "model_name"); !served.is_null()) return spelling(served);
  if (is_server_url(path)) return printable_url(path).substr(path.find("://") + 3);
  const std::string last = std::filesystem::path(path + "/").lexically_normal().parent_path().filename();
  return last.empty() ? path : last;
}

std::vector<Choice> read_models(const Field& root) {
  std::vector<Choice> models;
  root.at("models");
  for (const Field& entry : entries_of(root, "models")) {
    Choice model = choice_from(entry, "model");
    const std::string path = path_from(entry.value().is_map() ? entry.at("model") : entry);
    if (model.price && !is_server_url(path))
      throw entry.at("price").error("only a server has a price of its own",
                                    "Give the devices' under `prices`.");
    if (model.name.empty()) {
      model.name = short_name(model, path);
      // Checkpoints often differ in their parent folders alone.
      const auto twin = std::ranges::find(models, model.name, &Choice::name);
      if (twin != models.end() && setting_in(*twin, "model") != setting_in(model, "model"))
        model.name = is_server_url(path) ? model.name + " at " + printable_url(path) : path;
    }
    models.push_back(std::move(model));
  }
  return models;
}

std::map<std::string, double> read_prices(const Field& root) {
  std::map<std::string, double> prices;
  const auto by_device = root.find("prices");
  if (!by_device) return prices;
  by_device->allow_only({"cpu", "cuda"});
  for (const Field& price : by_device->members()) prices[price.key()] = price.number_between(0, kMostPrice);
  return prices;
}

void apply_settings(const std::vector<Field>& settings, CellSetup& setup) {
  using enum OptionGroup;
  for (const Field& setting : settings) {
    apply_option(setting, setup.options, {model, engine, server});
    note_flag(setting, setup.flags);
  }
}

std::string folder_name(const Cell& cell) {
  constexpr size_t kLongest = 200;  // a file's name has up to 255 bytes
  std::string name = cell.device == "server"
                         ? cell.model + "_server"
                         : fmt::format("{}_{}_{}_tp{}", cell.model, cell.precision, cell.device, cell.tp);
  std::ranges::replace_if(
      name,
      [](unsigned char byte) { return byte < 0x80 && !std::isalnum(byte) && byte != '_' && byte != '.'; },
      '-');
  name.erase(0, name.find_first_not_of(".-"));
  return mend_utf8(name.substr(name.size() - std::min(name.size(), kLongest)));
}

class CellMaker {
 public:
  CellMaker(SweepMatrix& matrix, const Field& root, const std::vector<Field>& settings,
            const std::vector<Field>& overrides)
      : matrix_(matrix), settings_(settings), overrides_(overrides), prices_(read_prices(root)) {}

  void add_server(const Choice& model) {
    CellSetup setup = setup_of(model, {});
    if (model.price) setup.prices["server"] = *model.price;
    add({.model = model.name, .device = "server"}, std::move(setup));
  }

  void add_built_in(const Choice& model, const Choice& precision, const Choice& device, const Choice& tp) {
    CellSetup setup = setup_of(model, {&precision, &device, &tp});
    const size_t ranks = setup.options.engine.tensor_parallel;
    // A sweep may gain the axis later, and must still know this cell.
    set_member(setup.flags, "tp", std::to_string(ranks));
    add({.model = model.name, .precision = precision.name, .device = device.name, .tp = ranks},
        std::move(setup));
  }

 private:
  CellSetup setup_of(const Choice& model, std::initializer_list<const Choice*> others) const {
    CellSetup setup{.origin = model.entry.place(), .prices = prices_};
    apply_settings(settings_, setup);
    apply_settings(model.settings, setup);
    for (const Choice* choice : others) apply_settings(choice->settings, setup);
    apply_settings(overrides_, setup);
    return setup;
  }

  void add(Cell cell, CellSetup setup) {
    cell.name = folder_name(cell);
    if (std::ranges::count(matrix_.sweep.cells, cell.name, &Cell::name) > 0)
      throw bad_input(setup.origin, "two cells would be named " + excerpt(cell.name),
                      "Remove the entry that is repeated, or give each model or precision a `name`.");
    matrix_.sweep.cells.push_back(std::move(cell));
    matrix_.setups.push_back(std::move(setup));
  }

  SweepMatrix& matrix_;
  const std::vector<Field>& settings_;
  const std::vector<Field>& overrides_;
  std::map<std::string, double> prices_;
};

// A cell's name, or some of its `model`, `precision`, `device` and `tp`. The first that agrees is meant.
std::string baseline_in(const SweepMatrix& matrix, const Field& wanted) {
  if (wanted.value().is_map()) wanted.allow_only({"model", "precision", "device", "tp"});
  std::vector<std::string> names;
  for (size_t i = 0; i < matrix.setups.size(); ++i) {
    const Cell& cell = matrix.sweep.cells[i];
    const std::map<std::string, std::string> own = {{"model", cell.model},
                                                    {"precision", cell.precision},
                                                    {"device", cell.device},
                                                    {"tp", std::to_string(cell.tp)}};
    const auto agrees = [&](const Field& part) {
      return own.at(part.key()) == part.text() ||
             (part.key() == "model" ? matrix.setups[i].options.model == path_from(part)
                                    : own.at(part.key()) == to_lower(part.text()));
    };
    if (wanted.value().is_map() ? std::ranges::all_of(wanted.members(), agrees) : wanted.text() == cell.name)
      return cell.name;
    names.push_back(cell.name);
  }
  throw wanted.error("the baseline is none of the cells",
                     "Write it as in {precision: fp32, tp: 1}, or name one of " + join(names, ", ") + ".");
}

}  // namespace

void note_flag(const Field& setting, Value::Map& flags) {
  const std::string flag = flag_of(setting);
  // Patience changes no result, and data is known by its digest.
  if (std::ranges::count(std::array{"timeout", "retries", "rank_timeout", "data"}, flag) > 0) return;
  const std::string text = spelling(setting.value());
  set_member(flags, flag, flag == "system" ? sha256(text) : is_server_url(text) ? printable_url(text) : text);
}

Field setting_of(const std::string& key, const Field& value) {
  return field_at(value.place(), Value::Map{{key, value.value()}}).members().front();
}

std::vector<Field> entries_of(const Field& root, const std::string& key) {
  const auto list = root.find(key);
  if (!list) return {};
  const std::vector<Field> entries = list->one_or_many();
  if (entries.empty())
    throw list->error(list->name() + " is an empty list", "Add to it, or leave the key out.");
  for (const Field& entry : entries) {
    if (entry.value().is_null())
      throw entry.error(entry.name() + " is empty", "Give it a value, or remove it.");
  }
  return entries;
}

void add_cells(SweepMatrix& matrix, const Field& root, const std::vector<Field>& settings,
               const std::vector<Field>& overrides) {
  const std::vector<Choice> precisions = read_axis(root, "precisions", "precision");
  const std::vector<Choice> devices = read_axis(root, "devices", "device");
  const std::vector<Choice> widths = read_axis(root, "tp", "tp");
  CellMaker maker(matrix, root, settings, overrides);
  for (const Choice& model : read_models(root)) {
    if (is_server_url(spelling(setting_in(model, "model")))) {
      maker.add_server(model);
      continue;
    }
    for (const Choice& precision : precisions) {
      for (const Choice& device : devices) {
        for (const Choice& tp : widths) maker.add_built_in(model, precision, device, tp);
      }
    }
  }
  if (const auto baseline = root.find("baseline")) matrix.sweep.baseline = baseline_in(matrix, *baseline);
}

}  // namespace assay
