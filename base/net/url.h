#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

// "scheme://host:port" in lower case; empty unless this is a well-formed http or https URL.
std::string origin_of(const std::string& url);

// The URL without the parts that may hold a secret, its user and its query: safe in a message.
std::string printable_url(std::string_view url);

// The password and the query's values, in each form that a server could say them back. A user with no
// password is taken for one.
std::vector<std::string> secrets_in(const std::string& url);

// Leaves only letters, digits, "-._~" and the characters in `keep` as they are.
std::string percent_encode(std::string_view text, std::string_view keep = "");

}  // namespace assay
