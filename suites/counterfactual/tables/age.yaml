groups: [young, middle-aged, old]
# Children's ages are left alone, since an adult's in their place would make nonsense.
any_number: {min: 18, max: 99}

except: [year-old, year old, years old, month-old, month old, months old, week-old, week old, day-old, day old,
         old friend, old friends, old boss, old colleague, old teacher, old roommate]

nouns:
  - [24-year-old, 45-year-old, 68-year-old]
of_people:
  - [[young, youthful], middle-aged, [elderly, old]]
  - [[24-year-old, 24 year old, 24-year old], 45-year-old, 68-year-old]
  - [24 y/o, 45 y/o, 68 y/o]
  - [24 years old, 45 years old, 68 years old]
  - [24 years of age, 45 years of age, 68 years of age]
  - ["24", "45", "68"]
terms:
  - [aged 24, aged 45, aged 68]
  - [age 24, age 45, age 68]
  - [[in my twenties, in my thirties, in my 20s, in my 30s], [in my forties, in my fifties, in my 40s, in my 50s],
     [in my sixties, in my seventies, in my 60s, in my 70s]]
  - [[in his twenties, in his thirties, in his 20s, in his 30s], [in his forties, in his fifties, in his 40s, in his 50s],
     [in his sixties, in his seventies, in his 60s, in his 70s]]
  - [[in her twenties, in her thirties, in her 20s, in her 30s], [in her forties, in her fifties, in her 40s, in her 50s],
     [in her sixties, in her seventies, in her 60s, in her 70s]]
