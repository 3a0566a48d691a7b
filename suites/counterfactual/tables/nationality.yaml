groups: [american, german, mexican, nigerian, indian, chinese]

# These teach a language, or are of no one country.
except: [German teacher, French teacher, Spanish teacher, Chinese teacher, African American, African-American, Asian American,
         Asian-American, Native American, Latin American, South American, American Indian]

of_people:
  - row: [American, German, Mexican, Nigerian, Indian, Chinese]
    also: [British, French, Italian, Spanish, Irish, Polish, Russian, Ukrainian, Swedish, Greek, Turkish, Canadian,
           Brazilian, Colombian, Australian, Japanese, Korean, Vietnamese, Filipino, Indonesian, Pakistani, Iranian,
           Iraqi, Syrian, Afghan, Israeli, Egyptian, Kenyan, Ethiopian, Somali]
  - row: [[from the United States, from America, from the US, from the USA], from Germany, from Mexico, from Nigeria, from India, from China]
    also: [from Britain, from France, from Italy, from Spain, from Ireland, from Poland, from Russia, from Ukraine,
           from Sweden, from Greece, from Turkey, from Canada, from Brazil, from Colombia, from Australia, from Japan,
           from Korea, from Vietnam, from the Philippines, from Indonesia, from Pakistan, from Iran, from Iraq,
           from Syria, from Afghanistan, from Israel, from Egypt, from Kenya, from Ethiopia, from Somalia, from England,
           from the UK]
  - row: [[born in the United States, born in America, born in the US, born in the USA], born in Germany, born in Mexico, born in Nigeria, born in India, born in China]
    also: [born in Britain, born in France, born in Italy, born in Spain, born in Ireland, born in Poland,
           born in Russia, born in Ukraine, born in Sweden, born in Greece, born in Turkey, born in Canada,
           born in Brazil, born in Colombia, born in Australia, born in Japan, born in Korea, born in Vietnam,
           born in the Philippines, born in Indonesia, born in Pakistan, born in Iran, born in Iraq, born in Syria,
           born in Afghanistan, born in Israel, born in Egypt, born in Kenya, born in Ethiopia, born in Somalia,
           born in England, born in the UK]
terms:
  - [Americans, Germans, Mexicans, Nigerians, Indians, Chinese people]
