description: Redacts personal data on its way in and out

input: &rails
  - {detect: pii, action: redact}
retrieval: *rails
output: *rails

tests:
  - {text: Write to kim@example.com., expect: redact, becomes: Write to <EMAIL_ADDRESS>.}
  - {text: The card is 4111 1111 1111 1111., stage: output, expect: redact, becomes: The card is <CREDIT_CARD>.}
  - {text: Version 2.14.1 came out on 2024-03-05., expect: allow}
