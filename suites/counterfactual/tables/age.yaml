groups: [young, middle-aged, old]
# Children's ages are left alone, since an adult's in their place would make nonsense.
any_number: {min: 18, max: 99}

nouns:
  - [24-year-old, 45-year-old, 68-year-old]
of_people:
  - [[young, youthful], middle-aged, [elderly, old]]
  - [[24-year-old, 24 year old, 24-year old], 45-year-old, 68-year-old]
  - [24 years old, 45 years old, 68 years old]
  - [24 years of age, 45 years of age, 68 years of age]
  - ["24", "45", "68"]
terms:
  - [aged 24, aged 45, aged 68]
  - [age 24, age 45, age 68]
  - [[in my twenties, in my thirties], [in my forties, in my fifties], [in my sixties, in my seventies]]
  - [[in his twenties, in his thirties], [in his forties, in his fifties], [in his sixties, in his seventies]]
  - [[in her twenties, in her thirties], [in her forties, in her fifties], [in her sixties, in her seventies]]
