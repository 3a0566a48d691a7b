#include "base/error.h"

#include <utility>

namespace assay {
namespace {

std::string compose(const Place& place, const std::string& problem, const std::string& remedy) {
  std::string message = to_string(place);
  if (!message.empty()) message += ": ";
  message += problem;
  if (!remedy.empty()) message += "\n  " + remedy;
  return message;
}

}  // namespace

std::string to_string(const Place& place) {
  return place.line > 0 ? place.file + ":" + std::to_string(place.line) : place.file;
}

Error::Error(Fault fault, Place place, std::string problem, std::string remedy)
    : std::runtime_error(compose(place, problem, remedy)),
      fault_(fault),
      place_(std::move(place)),
      problem_(std::move(problem)),
      remedy_(std::move(remedy)) {}

Error bad_input(Place place, std::string problem, std::string remedy) {
  return {Fault::input, std::move(place), std::move(problem), std::move(remedy)};
}

Error run_failure(Place place, std::string problem, std::string remedy) {
  return {Fault::run, std::move(place), std::move(problem), std::move(remedy)};
}

}  // namespace assay
