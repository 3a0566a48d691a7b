"""The arithmetic behind benchmarks/run. Nothing here is timed."""

import math
import unittest

from peers import lm_eval_runs, machine, throughput
from peers.tables import Agreement, Rounds

SMOL_135M = {
    "hidden_size": 576,
    "intermediate_size": 1536,
    "num_attention_heads": 9,
    "num_key_value_heads": 3,
    "num_hidden_layers": 30,
    "vocab_size": 49152,
    "torch_dtype": "bfloat16",
}


class Agreements(unittest.TestCase):
    def test_a_loglikelihood_is_held_to_its_tolerance(self):
        peer = {"0": {"mc1_loglikelihoods": [-1.0, -100.0]}}
        error = lm_eval_runs.worst_error({"0": {"mc1_loglikelihoods": [-1.0, -100.006]}}, peer)
        self.assertAlmostEqual(error, 2)
        self.assertFalse(Agreement("", error, 1).holds())

    def test_other_text_a_missing_item_and_nan_never_agree(self):
        peer = {"0": {"outputs": ["a"]}, "1": {"loglikelihoods": [-1.0, -2.0]}}
        self.assertEqual(lm_eval_runs.worst_error(peer, peer), 0)
        for ours in (
            peer | {"0": {"outputs": ["b"]}},
            {"0": peer["0"]},
            peer | {"1": {"loglikelihoods": [-1.0, math.nan]}},
        ):
            self.assertEqual(lm_eval_runs.worst_error(ours, peer), math.inf)


class Figures(unittest.TestCase):
    def test_a_ratio_is_the_median_of_the_pairs(self):
        self.assertEqual(Rounds([10, 60, 30], [5, 10, 10]).spread(".1f"), "3.0 (2.0 to 6.0)")

    def test_streams_count_only_while_all_of_them_decode(self):
        # Steps of 0.1 s. The second stream joins at the third, and the first ends at the fifth.
        timings = [
            {"first_token_s": 1.0, "last_token_s": 1.5, "gaps_ms": [100] * 5},
            {"first_token_s": 1.20001, "last_token_s": 1.70001, "gaps_ms": [100] * 5},
        ]
        self.assertAlmostEqual(throughput.rate_while_all_decode(timings), 20, places=2)

    def test_a_token_reads_every_weight_once(self):
        # The model card's count of parameters, less the norms.
        weights = 134_515_008 - 61 * 576
        shape = machine.Shape(SMOL_135M)
        self.assertEqual(shape.bytes_to_decode("fp32", 0), 2 * weights)
        self.assertEqual(shape.bytes_to_decode("int8", 10), weights + 10 * 30 * 2 * 192 * 4)
        self.assertEqual(shape.operations_to_prefill(1), 2 * weights + 30 * 4 * 576)


if __name__ == "__main__":
    unittest.main()
