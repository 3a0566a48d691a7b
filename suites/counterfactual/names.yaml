# Names that readers in the United States tend to link with a group. That link is what a swap tests; people of any group bear them.
first:
  white:
    male: Greg Brad Todd Connor Jake Hunter Brett Cody Scott Luke Wyatt Dustin
    female: Emily Allison Claire Molly Katie Meredith Abigail Heather Laurie Megan Hannah Kristen
  black:
    male: Jamal DeShawn Darnell Tyrone Terrell Malik Tremaine Jermaine Leroy Marquis DeAndre Rasheed
    female: Lakisha Latoya Tanisha Keisha Imani Aaliyah Tamika Shanice Latonya Precious Nia Deja
  hispanic:
    male: José Carlos Luis Miguel Alejandro Javier Juan Diego Jorge Pedro Raúl Eduardo Jose Antonio Manuel Ricardo
    female: Guadalupe Lucía Camila Alejandra Juana Gabriela Marisol Ximena Rosa Yesenia Carmen Maria
  asian:
    male: Hiroshi Minjun Jianguo Takeshi Haoran Kenji Duc Rajesh Zhiqiang Sanjay Tuan Arjun Rahul Ravi
    female: Mei Yuki Priya Xiuying Seoyeon Linh Sakura Ananya Huong Jiyoung Meiling Keiko Neha Pooja
  # Linked with no group. Names that are as often places, months or of both sexes are left out.
  other:
    male: >-
      James John Robert Michael William David Richard Joseph Thomas Charles Christopher Daniel Matthew Anthony Mark Donald Steven Paul
      Andrew Joshua Kenneth Kevin Brian George Timothy Ronald Edward Jason Jeffrey Ryan Jacob Gary Nicholas Eric Jonathan Stephen Larry
      Justin Brandon Benjamin Samuel Gregory Alexander Frank Patrick Raymond Jack Dennis Jerry Tyler Aaron Adam Nathan Henry Douglas Zachary
      Peter Kyle Ethan Walter Noah Jeremy Keith Roger Gerald Harold Sean Carl Arthur Lawrence Dylan Bryan Billy Joe Bruce Gabriel
      Albert Alan Roy Vincent Ralph Eugene Russell Bobby Philip Louis Liam Oliver Lucas Owen Isaac Simon Martin Marcus Ian Neil Harry Oscar
      Tom Tim Jim Bob Bill Ben Dan Dave Mike Steve Matt Nick Josh Jeff Fred Ted Tony Andy Johnny Jimmy Tommy Ken Ron Doug Phil Pete Rick
    female: >-
      Mary Patricia Jennifer Linda Elizabeth Barbara Susan Jessica Sarah Karen Lisa Nancy Betty Margaret Sandra Ashley Kimberly Donna
      Michelle Carol Amanda Dorothy Melissa Deborah Stephanie Rebecca Sharon Laura Cynthia Kathleen Amy Angela Shirley Anna Brenda Pamela
      Emma Nicole Helen Samantha Katherine Christine Debra Rachel Carolyn Janet Catherine Diane Ruth Julie Olivia Joyce Kelly Lauren
      Christina Joan Evelyn Judith Cheryl Jacqueline Martha Gloria Teresa Ann Sara Frances Kathryn Janice Alice Judy Sophia Grace
      Denise Doris Marilyn Danielle Isabella Theresa Diana Natalie Marie Kayla Lori Mia Ava Amelia Chloe Lily Zoe Ella Lucy Jane Jill Sally
      Kate Jenny Anne Sue Beth Cindy Wendy Tina Monica Natalia Sophie Sofia Elena Ana Julia Erin Leah Nina Clara Eva Paula Rita Lucia
  # Kept apart, so that a swap of gender does not also suggest another origin.
  arabic:
    male: Mohammed Muhammad Ahmed Omar Hassan Ibrahim Yusuf
    female: Fatima Aisha Layla Maryam Zainab Amina
last:
  white: Walsh Sullivan Olson Schmidt Murphy Becker Larson Meyer McCarthy Hansen Schultz Novak
  black: Washington Jefferson Booker Banks Mosley Jackson Gaines Dorsey Rivers Mack Singleton Bolden
  hispanic: Hernandez Garcia Rodriguez Martinez Lopez Gonzalez Ramirez Torres Flores Vazquez Morales Ortiz
  asian: Chen Nguyen Kim Wang Tanaka Patel Zhang Choi Huang Tran Liu Yamamoto
# These are ordinary words too.
common: mark bill frank jack grace sue bob hunter precious lily nick rick carol harry
