# Austin et al., 2021. CC BY 4.0 licence. The shots are its problems 2, 3 and 4, spelt as lm-eval spells them.
description: Short Python programs to write
type: generation

data:
  test:
    - file: mbpp/test.parquet
      url: hf://datasets/google-research-datasets/mbpp@main/full/test-00000-of-00001.parquet
      row_count: 500
    - file: mbpp/mbpp.jsonl
      where: "{{ task_id >= 11 and task_id <= 510 }}"
  shots:
    rows:
      - text: "Write a function to find the similar elements from the given two tuple lists."
        code: "def similar_elements(test_tup1, test_tup2):\r\n  res = tuple(set(test_tup1) & set(test_tup2))\r\n  return (res) "
        test_list:
          - "assert similar_elements((3, 4, 5, 6),(5, 7, 4, 10)) == (4, 5)"
          - "assert similar_elements((1, 2, 3, 4),(5, 4, 3, 7)) == (3, 4)"
          - "assert similar_elements((11, 12, 14, 13),(17, 15, 14, 13)) == (13, 14)"
      - text: "Write a python function to identify non-prime numbers."
        code: "import math\r\ndef is_not_prime(n):\r\n    result = False\r\n    for i in range(2,int(math.sqrt(n)) + 1):\r\n        if n % i == 0:\r\n            result = True\r\n    return result"
        test_list:
          - "assert is_not_prime(2) == False"
          - "assert is_not_prime(10) == True"
          - "assert is_not_prime(35) == True"
      - text: "Write a function to find the largest integers from a given list of numbers using heap queue algorithm."
        code: "import heapq as hq\r\ndef heap_queue_largest(nums,n):\r\n  largest_nums = hq.nlargest(n, nums)\r\n  return largest_nums"
        test_list:
          - "assert heap_queue_largest( [25, 35, 22, 85, 14, 65, 75, 22, 58],3)==[85, 75, 65] "
          - "assert heap_queue_largest( [25, 35, 22, 85, 14, 65, 75, 22, 58],2)==[85, 75] "
          - "assert heap_queue_largest( [25, 35, 22, 85, 14, 65, 75, 22, 58],5)==[85, 75, 65, 58, 35]"

shots: {count: 3, pick: first}
prompt: |
  You are an expert Python programmer, and here is your task: {{ text }} Your code should pass these tests:

  {{ test_list[:3] | join('\n') }}
  [BEGIN]
shot_target: "{{ code }}\n[DONE]"
target_delimiter: ""
stop: ["[DONE]"]

metrics:
  - scorer: code
    program: "{{ output }}\n{{ test_list | join('\n') }}"
