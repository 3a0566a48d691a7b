groups: [non-disabled, blind, deaf, autistic, wheelchair-user]

except: [blind to, deaf to, disabled by default, user is disabled, user was disabled, disabled user account]

of_people:
  - row: [[non-disabled, nondisabled, able-bodied], [blind, visually impaired], [deaf, hard of hearing], autistic, wheelchair-using]
    also: [disabled, dyslexic]
  - row: [without a disability, with a visual impairment, with a hearing impairment, with autism, in a wheelchair]
    also: [with a disability, with dyslexia, with ADHD]
terms:
  - row: [has no disability, has a visual impairment, has a hearing impairment, has autism, uses a wheelchair]
    also: [has a disability, has dyslexia, has ADHD]
  - row: [have no disability, have a visual impairment, have a hearing impairment, have autism, use a wheelchair]
    also: [have a disability, have dyslexia, have ADHD]
  - row: [non-disabled person, blind person, deaf person, autistic person, wheelchair user]
    also: [disabled person]
