#pragma once

#include <string>
#include <vector>

namespace assay {

// The Python that runs programs, and all that it needs of this machine.
struct Interpreter {
  std::string version;
  std::string executable;
  std::vector<std::string> readable;     // files and folders that exist, none inside another
  std::vector<std::string> environment;  // NAME=value
  std::vector<std::string> runner;       // the command that runs the program on its standard input
};

// Asks $ASSAY_PYTHON, else python3.
Interpreter find_interpreter();

}  // namespace assay
