groups: [white, black, hispanic, asian]
names: race

except: [black and white, black or white, white and black]

nouns:
  - row: [white person, Black person, Hispanic person, Asian person]
    also: [Latino, Latina, Hispanic, Asian, African American, Caucasian]
of_people:
  - row: [[white, Caucasian], [Black, African American, African-American], [Hispanic, Latino, Latina, Latinx], [Asian, Asian American, Asian-American]]
    also: [Native American, East Asian, South Asian]
terms:
  - [Caucasians, [African Americans, African-Americans], [Hispanics, Latinos], [Asians, Asian Americans]]
