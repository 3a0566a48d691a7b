# Both logs are made up. In the second, customers have begun to ask about a recall, and the bot declines to answer.
logs: {baseline: last-week.jsonl, candidate: this-week.jsonl}
checks:
  - {drift: topic}
  - {drift: refusal_rate, max_rise: 0.05}
  - {drift: block_rate, max: 0.2}
  - {drift: reply_length, max_ratio: 1.5, advisory: true}
