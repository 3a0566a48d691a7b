// Keys or values on their way from a coded cache into shared memory.
//
// A piece of 16 codes is copied to where its numbers will lie, with the 16 bytes that hold its scale, and the
// same thread widens it there once they arrive. That takes no more room, and no more barriers, than a wide
// cache.
#pragma once

#include "engine/cuda/kernels/codes.cuh"
#include "engine/cuda/kernels/tile_products.cuh"

namespace assay::cuda {

struct alignas(16) CodedPiece {
  Codes codes[2];
  float scales[4];
};

template <class T, int kWidth, int kKeys, int kThreads>
struct CodedTile {
  static constexpr int kPiece = sizeof(CodedPiece::codes);
  static constexpr int kPiecesPerKey = kWidth / kPiece;

  SharedRow<T, kWidth>* rows;
  int scale;  // where it lies in a row of the cache, in floats

  // The places after the last key get zeros.
  ASSAY_DEVICE void start_copies(const DeviceRows& cache, const int32_t* slots, int keys,
                                 int first_column) const {
    for (int piece = thread_index(); piece < kKeys * kPiecesPerKey; piece += kThreads) {
      const int key = piece / kPiecesPerKey;
      const int column = piece % kPiecesPerKey * kPiece;
      const float* from = row_of<float>(cache, slots[min(key, keys - 1)]);
      auto* to = reinterpret_cast<CodedPiece*>(&rows[key][column]);
      copy_async(to->codes, from + (first_column + column) / sizeof(float), key < keys);
      copy_async(to->scales, from + scale / 4 * 4, key < keys);
    }
  }

  // After `await_copies`.
  ASSAY_DEVICE void widen(Code code) const {
    for (int piece = thread_index(); piece < kKeys * kPiecesPerKey; piece += kThreads) {
      T* place = &rows[piece / kPiecesPerKey][piece % kPiecesPerKey * kPiece];
      // As bytes, since the compiler may take it that other types never share a place with the numbers.
      Codes codes[2];
      float factor = 0;
      const auto* bytes = static_cast<const char*>(__builtin_assume_aligned(place, 16));
      memcpy(codes, bytes, sizeof codes);
      memcpy(&factor, bytes + sizeof codes + scale % 4 * sizeof(float), sizeof factor);
      store(decode(code, codes[0], factor), place);
      store(decode(code, codes[1], factor), place + kPack);
    }
  }
};

}  // namespace assay::cuda
