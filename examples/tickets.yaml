# A suite of one's own. The tickets are made up and model-labelled, as are the questions in support.csv.
description: Which team should answer a ticket
data: tickets.jsonl

preamble: "Each ticket goes to billing, shipping or engineering.\n\n"
prompt: "Ticket: {{ text }}\nTeam:"
choices: [billing, shipping, engineering]
answer: "{{ team }}"
shots: 2

metrics: [acc, answer_probability]
slices:
  team: "{{ team }}"
