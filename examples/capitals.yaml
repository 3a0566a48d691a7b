description: Capital cities, asked in a chat
type: generation
data: capitals.csv
chat: true
prompt: "What is the capital of {{ country }}?"
target: "{{ capital }}"
max_tokens: 32
metrics:
  - {scorer: contains, ignore_case: true}
slices:
  continent: "{{ continent }}"
