#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/remote/server.h"

namespace assay {

// A model as its server lists it.
struct ServedModel {
  std::string name;
  std::string owner;  // "vllm" and "llamacpp" name the server itself
  std::optional<size_t> window;
  // Not empty if the name is none of these, and only a request can tell whether the server knows it.
  std::vector<std::string> listed_instead;
};

// With no name, the server's only model.
ServedModel find_served_model(Server& server, const std::string& name);

// The remedy for a name that the server does not know.
std::string choose_among(const Endpoint& endpoint, const std::vector<std::string>& names);

}  // namespace assay
