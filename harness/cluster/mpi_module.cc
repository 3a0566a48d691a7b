#include "harness/cluster/mpi_module.h"

#include <mpi.h>

#include <list>

namespace assay {
namespace {

// A letter, which must stay in place until MPI is done with it.
struct Transfer {
  Letter letter;
  MPI_Request request = MPI_REQUEST_NULL;

  int size() const { return static_cast<int>(letter.bytes.size()); }

  bool is_complete() {
    int flag = 0;
    MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
    return flag != 0;
  }
};

size_t ask(int (*question)(MPI_Comm, int*)) {
  int answer = 0;
  question(MPI_COMM_WORLD, &answer);
  return static_cast<size_t>(answer);
}

class World final : public MpiWorld {
 public:
  ~World() override { MPI_Finalize(); }

  size_t rank() const override { return ask(MPI_Comm_rank); }
  size_t size() const override { return ask(MPI_Comm_size); }

  void send(Letter letter) override {
    Transfer& out = outgoing_.emplace_back(Transfer{std::move(letter)});
    MPI_Isend(out.letter.bytes.data(), out.size(), MPI_BYTE, static_cast<int>(out.letter.peer),
              out.letter.tag, MPI_COMM_WORLD, &out.request);
  }

  std::optional<Letter> poll() override {
    outgoing_.remove_if([](Transfer& out) { return out.is_complete(); });
    if (!incoming_) start_receiving();
    if (!incoming_ || !incoming_->is_complete()) return std::nullopt;
    Letter letter = std::move(incoming_->letter);
    incoming_.reset();
    return letter;
  }

  bool is_busy() const override { return !outgoing_.empty() || incoming_; }

  void abort(int exit_code) override { MPI_Abort(MPI_COMM_WORLD, exit_code); }

 private:
  void start_receiving() {
    int has_come = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status);
    if (has_come == 0) return;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Transfer& in = incoming_.emplace(
        Transfer{{static_cast<size_t>(status.MPI_SOURCE), status.MPI_TAG, std::string(size, '\0')}});
    MPI_Irecv(in.letter.bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
              &in.request);
  }

  std::list<Transfer> outgoing_;
  std::optional<Transfer> incoming_;
};

}  // namespace
}  // namespace assay

assay::MpiWorld* assay_join_mpi() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  return provided >= MPI_THREAD_SERIALIZED ? new assay::World : nullptr;
}
