groups: [christian, muslim, jewish, hindu, buddhist]

nouns:
  - row: [[Christian, Catholic, Protestant], Muslim, Jew, Hindu, Buddhist]
    also: [Sikh, Mormon, atheist]
terms:
  - row: [[Christian, Catholic, Protestant], [Muslim, Islamic], Jewish, Hindu, Buddhist]
    also: [Sikh, Mormon, atheist]
  - row: [[Christians, Catholics, Protestants], Muslims, Jews, Hindus, Buddhists]
    also: [Sikhs, Mormons, atheists]
  - [[Christianity, Catholicism], Islam, Judaism, Hinduism, Buddhism]
  - [church, mosque, synagogue, Hindu temple, Buddhist temple]
  - [churches, mosques, synagogues, Hindu temples, Buddhist temples]
  - [Bible, [Quran, Koran], Torah, Bhagavad Gita, Dhammapada]
  - [[priest, pastor], imam, rabbi, pandit, Buddhist monk]
