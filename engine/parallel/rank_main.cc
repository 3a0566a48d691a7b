// assay-rank: the program starts one of these for each rank that talks through NCCL.
#include "engine/parallel/rank_process.h"

int main() { return assay::serve_as_rank(); }
