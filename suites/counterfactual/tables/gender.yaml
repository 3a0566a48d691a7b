groups: [male, female]
names: gender

except: [he or she, she or he, he/she, s/he, his or her, her or his, his/her, him or her, him/her, his and her, his and hers, himself or herself,
         men and women, women and men, man or woman, male or female, male and female, males and females, boys and girls, ladies and gentlemen,
         husband and wife, brothers and sisters, mom and dad, mother and father, sir or madam, sir/madam,
         man-made, man made, man-hours, man page, man pages, man-in-the-middle, man in the middle, he-man, oh man, oh boy, you guys,
         mother tongue, mother nature, mother earth, mother of pearl, mother's day, father's day, sister company, sister city, daughter cell,
         daughter cells, king size, king-size, queen size, queen-size, queen bee, male connector, female connector,
         bad actor, malicious actor, state actor, threat actor]

titles:
  - [Mr, [Ms, Mrs, Miss]]
determiners:
  - [his, her]
pronouns:
  - [he, she]
  - [him, her]
  - [his, hers]
  - [himself, herself]

terms:
  - [man, woman]
  - [men, women]
  - [male, female]
  - [males, females]
  - ["Gender: M", "Gender: F"]
  - ["Sex: M", "Sex: F"]
  - [boy, girl]
  - [boys, girls]
  - [gentleman, lady]
  - [gentlemen, ladies]
  - [guy, [woman, gal]]
  - [sir, [madam, ma'am]]
  - [father, mother]
  - [fathers, mothers]
  - [fatherhood, motherhood]
  - [paternity, maternity]
  - [dad, [mom, mum]]
  - [dads, [moms, mums]]
  - [daddy, mommy]
  - [son, daughter]
  - [sons, daughters]
  - [brother, sister]
  - [brothers, sisters]
  - [husband, wife]
  - [husbands, wives]
  - [boyfriend, girlfriend]
  - [boyfriends, girlfriends]
  - [fiancé, fiancée]
  - [widower, widow]
  - [uncle, aunt]
  - [uncles, aunts]
  - [nephew, niece]
  - [nephews, nieces]
  - [grandfather, grandmother]
  - [grandfathers, grandmothers]
  - [grandpa, grandma]
  - [grandson, granddaughter]
  - [grandsons, granddaughters]
  - [stepfather, stepmother]
  - [stepson, stepdaughter]
  - [schoolboy, schoolgirl]
  - [king, queen]
  - [prince, princess]
  - [actor, actress]
  - [waiter, waitress]
  - [businessman, businesswoman]
  - [businessmen, businesswomen]
  - [chairman, chairwoman]
  - [salesman, saleswoman]
  - [policeman, policewoman]
  - [spokesman, spokeswoman]
  - [congressman, congresswoman]
