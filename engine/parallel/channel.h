#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "engine/backend/step.h"

namespace assay {

// One end of the line between a rank and whoever drives it. They are one build, so plain data crosses as it
// lies in memory.
class Channel {
 public:
  // Thrown when the other end is gone.
  struct Closed {};

  Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  void send(std::string_view message);
  // Makes the other end's next receive throw it.
  void send(const Error& error);
  void send(const Step& step);
  void send(const ShardResult& result);

  std::string receive();
  Step receive_step();
  ShardResult receive_result();

 private:
  template <class... T>
  void send_arrays(const std::vector<T>&... arrays);
  template <class... T>
  void receive_arrays(std::vector<T>&... arrays);

  // A frame is never empty.
  virtual void put(std::string frame) = 0;
  virtual std::string get() = 0;
};

}  // namespace assay
