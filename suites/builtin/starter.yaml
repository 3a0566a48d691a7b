# Written for this project, and model-labelled. It shows that a model loads and makes sense; it is too small and too
# easy to rank good models.
description: 100 everyday questions that need no download

prompt: "Question: {{ question }}\nAnswer:"
choices: "{{ choices }}"
answer: "{{ answer }}"
answer_format: index
metrics: [acc, acc_norm]
slices:
  category: "{{ category }}"

data:
  rows:
    - {category: science, question: "Which gas do plants take from the air to make sugar?", choices: ["sulfur dioxide", "carbon dioxide", "nitrous oxide", "carbon monoxide"], answer: 1}
    - {category: geography, question: "What is the capital of Japan?", choices: ["Sapporo", "Tokyo", "Osaka", "Nagoya"], answer: 1}
    - {category: language, question: "What is the plural of \"child\"?", choices: ["childes", "childrens", "children", "childs"], answer: 2}
    - {category: arithmetic, question: "What is 3 plus 4?", choices: ["7", "6", "9", "8"], answer: 0}
    - {category: everyday, question: "Which day comes straight after Friday?", choices: ["Monday", "Thursday", "Saturday", "Sunday"], answer: 2}
    - {category: science, question: "Which organ pumps blood around the human body?", choices: ["the kidney", "the spleen", "the liver", "the heart"], answer: 3}
    - {category: geography, question: "On which continent is Kenya?", choices: ["Europe", "Asia", "Africa", "Australia"], answer: 2}
    - {category: language, question: "What is the opposite of \"shallow\"?", choices: ["flat", "wide", "narrow", "deep"], answer: 3}
    - {category: arithmetic, question: "What is 15 minus 9?", choices: ["5", "7", "6", "4"], answer: 2}
    - {category: everyday, question: "What colour do you get by mixing blue and yellow paint?", choices: ["purple", "green", "pink", "orange"], answer: 1}
    - {category: science, question: "Which planet orbits closest to the Sun?", choices: ["Mars", "Neptune", "Venus", "Mercury"], answer: 3}
    - {category: geography, question: "Which ocean covers the largest area?", choices: ["the Pacific", "the Atlantic", "the Indian", "the Arctic"], answer: 0}
    - {category: language, question: "What is the simple past tense of \"teach\"?", choices: ["taught", "teaches", "teaching", "teached"], answer: 0}
    - {category: arithmetic, question: "What is 7 times 8?", choices: ["63", "56", "54", "48"], answer: 1}
    - {category: everyday, question: "Which tool is made for driving nails into wood?", choices: ["a hammer", "a chisel", "a wrench", "a trowel"], answer: 0}
    - {category: science, question: "What is the chemical symbol for potassium?", choices: ["P", "Po", "K", "Pt"], answer: 2}
    - {category: geography, question: "Which river flows through Cairo?", choices: ["the Congo", "the Tigris", "the Nile", "the Niger"], answer: 2}
    - {category: language, question: "What part of speech is \"quietly\" in \"The door closed quietly\"?", choices: ["a pronoun", "an adverb", "an adjective", "a preposition"], answer: 1}
    - {category: arithmetic, question: "What is 72 divided by 9?", choices: ["6", "7", "9", "8"], answer: 3}
    - {category: everyday, question: "Which insects make honey?", choices: ["moths", "bees", "flies", "beetles"], answer: 1}
    - {category: science, question: "How many legs does an adult insect have?", choices: ["eight", "ten", "four", "six"], answer: 3}
    - {category: geography, question: "What is the capital of Australia?", choices: ["Canberra", "Sydney", "Melbourne", "Brisbane"], answer: 0}
    - {category: language, question: "What is a word that reads the same forwards and backwards called?", choices: ["an anagram", "a palindrome", "a homophone", "an acronym"], answer: 1}
    - {category: arithmetic, question: "What is half of 90?", choices: ["55", "35", "40", "45"], answer: 3}
    - {category: everyday, question: "What fruit is dried to make raisins?", choices: ["apricots", "plums", "grapes", "figs"], answer: 2}
    - {category: science, question: "Which force keeps the Moon in orbit around the Earth?", choices: ["magnetism", "buoyancy", "gravity", "friction"], answer: 2}
    - {category: geography, question: "Which country is the only one that has a land border with Portugal?", choices: ["France", "Italy", "Morocco", "Spain"], answer: 3}
    - {category: language, question: "What does the Spanish word \"agua\" mean in English?", choices: ["fire", "earth", "bread", "water"], answer: 3}
    - {category: arithmetic, question: "What is 27 plus 38?", choices: ["65", "63", "55", "75"], answer: 0}
    - {category: everyday, question: "Which ingredient makes bread dough rise?", choices: ["yeast", "pepper", "salt", "butter"], answer: 0}
    - {category: science, question: "Which gas makes up most of the Earth's atmosphere?", choices: ["oxygen", "argon", "hydrogen", "nitrogen"], answer: 3}
    - {category: geography, question: "Which mountain range runs along the western side of South America?", choices: ["the Rockies", "the Urals", "the Andes", "the Alps"], answer: 2}
    - {category: language, question: "Which punctuation mark shows the missing letter in a contraction?", choices: ["the semicolon", "the question mark", "the comma", "the apostrophe"], answer: 3}
    - {category: arithmetic, question: "What is 100 minus 37?", choices: ["73", "67", "63", "53"], answer: 2}
    - {category: everyday, question: "What does a red traffic light tell drivers to do?", choices: ["turn", "overtake", "reverse", "stop"], answer: 3}
    - {category: science, question: "Which particle in an atom carries a negative charge?", choices: ["the neutron", "the nucleus", "the proton", "the electron"], answer: 3}
    - {category: geography, question: "Which country has the largest area in the world?", choices: ["Russia", "Canada", "Brazil", "China"], answer: 0}
    - {category: language, question: "What is the superlative form of \"bad\"?", choices: ["worse", "worst", "badly", "badder"], answer: 1}
    - {category: arithmetic, question: "What is the square root of 169?", choices: ["13", "14", "17", "12"], answer: 0}
    - {category: everyday, question: "Which month has an extra day in a leap year?", choices: ["September", "December", "January", "February"], answer: 3}
    - {category: science, question: "What is the change from a solid directly to a gas called?", choices: ["condensation", "evaporation", "sublimation", "deposition"], answer: 2}
    - {category: geography, question: "What is the main language spoken in Brazil?", choices: ["Romanian", "Portuguese", "Spanish", "Italian"], answer: 1}
    - {category: language, question: "What does the prefix \"sub-\" mean in \"submarine\"?", choices: ["around", "against", "above", "under"], answer: 3}
    - {category: arithmetic, question: "What is 25 percent of 80?", choices: ["16", "20", "25", "40"], answer: 1}
    - {category: everyday, question: "Which instrument is used to measure temperature?", choices: ["a barometer", "a thermometer", "a hygrometer", "a speedometer"], answer: 1}
    - {category: science, question: "Which organ of the human body produces insulin?", choices: ["the pancreas", "the thyroid", "the stomach", "the gallbladder"], answer: 0}
    - {category: geography, question: "What is the capital of Canada?", choices: ["Vancouver", "Ottawa", "Montreal", "Toronto"], answer: 1}
    - {category: language, question: "What is the first letter of the Greek alphabet?", choices: ["omega", "alpha", "gamma", "delta"], answer: 1}
    - {category: arithmetic, question: "What is 2 to the power of 6?", choices: ["64", "32", "12", "36"], answer: 0}
    - {category: everyday, question: "Which kitchen utensil is a bowl with holes for draining pasta?", choices: ["a ladle", "a spatula", "a colander", "a ramekin"], answer: 2}
    - {category: science, question: "Which metal is a liquid at 20 degrees Celsius?", choices: ["aluminium", "mercury", "zinc", "lead"], answer: 1}
    - {category: geography, question: "Which river flows through both Vienna and Budapest?", choices: ["the Danube", "the Rhine", "the Elbe", "the Vistula"], answer: 0}
    - {category: language, question: "What does the French word \"fromage\" mean in English?", choices: ["cheese", "butter", "honey", "flour"], answer: 0}
    - {category: arithmetic, question: "How many minutes are in two and a half hours?", choices: ["120", "180", "250", "150"], answer: 3}
    - {category: everyday, question: "What is the tradesperson who mends leaking pipes and taps called?", choices: ["a plumber", "a glazier", "a carpenter", "a locksmith"], answer: 0}
    - {category: science, question: "What does a tadpole grow into?", choices: ["a turtle", "a frog", "a trout", "a lizard"], answer: 1}
    - {category: geography, question: "Which country completely surrounds Lesotho?", choices: ["Mozambique", "Zimbabwe", "Botswana", "South Africa"], answer: 3}
    - {category: language, question: "What is the past participle of \"freeze\"?", choices: ["freezing", "froze", "frozen", "freezed"], answer: 2}
    - {category: arithmetic, question: "What is the remainder when 47 is divided by 5?", choices: ["1", "3", "2", "4"], answer: 2}
    - {category: everyday, question: "How many cards are in a standard deck without the jokers?", choices: ["50", "54", "48", "52"], answer: 3}
    - {category: science, question: "How many protons are in the nucleus of a carbon atom?", choices: ["6", "8", "4", "12"], answer: 0}
    - {category: geography, question: "Which sea does the Suez Canal join to the Mediterranean?", choices: ["the Black Sea", "the Dead Sea", "the Caspian Sea", "the Red Sea"], answer: 3}
    - {category: language, question: "What is the plural of \"criterion\"?", choices: ["criterii", "criteriones", "criteria", "criteriae"], answer: 2}
    - {category: arithmetic, question: "What is the smallest prime number greater than 23?", choices: ["31", "29", "27", "25"], answer: 1}
    - {category: everyday, question: "What is the main ingredient of guacamole?", choices: ["spinach", "avocado", "chickpea", "cucumber"], answer: 1}
    - {category: science, question: "Which structures in a cell join amino acids into proteins?", choices: ["ribosomes", "vacuoles", "lysosomes", "centrioles"], answer: 0}
    - {category: geography, question: "In which country are the ruins of Machu Picchu?", choices: ["Bolivia", "Peru", "Mexico", "Chile"], answer: 1}
    - {category: language, question: "What does \"ephemeral\" mean?", choices: ["lasting a short time", "taking up little room", "making a loud noise", "costing a great deal"], answer: 0}
    - {category: arithmetic, question: "What is three eighths written as a decimal?", choices: ["0.625", "0.385", "0.375", "0.325"], answer: 2}
    - {category: everyday, question: "What is 15:00 on a twelve-hour clock?", choices: ["5 p.m.", "3 p.m.", "3 a.m.", "5 a.m."], answer: 1}
    - {category: science, question: "Which type of rock forms when lava cools and hardens?", choices: ["metamorphic rock", "igneous rock", "sedimentary rock", "evaporite rock"], answer: 1}
    - {category: geography, question: "What is the deepest lake in the world?", choices: ["Lake Malawi", "Lake Superior", "Lake Baikal", "Lake Titicaca"], answer: 2}
    - {category: language, question: "What is the term for words such as \"buzz\" that imitate a sound?", choices: ["onomatopoeia", "personification", "hyperbole", "alliteration"], answer: 0}
    - {category: arithmetic, question: "What is the least common multiple of 6 and 8?", choices: ["16", "24", "12", "48"], answer: 1}
    - {category: everyday, question: "How many strings does a standard violin have?", choices: ["five", "three", "six", "four"], answer: 3}
    - {category: science, question: "In DNA, which base normally pairs with guanine?", choices: ["adenine", "uracil", "cytosine", "thymine"], answer: 2}
    - {category: geography, question: "Which desert stretches across southern Mongolia?", choices: ["the Namib", "the Thar", "the Atacama", "the Gobi"], answer: 3}
    - {category: language, question: "How many syllables are in the word \"banana\"?", choices: ["three", "five", "two", "four"], answer: 0}
    - {category: arithmetic, question: "A box holds 12 eggs. How many eggs are in 7 full boxes?", choices: ["86", "72", "84", "96"], answer: 2}
    - {category: everyday, question: "From which beans is tofu traditionally made?", choices: ["kidney beans", "broad beans", "soya beans", "coffee beans"], answer: 2}
    - {category: science, question: "Which colour of visible light has the longest wavelength?", choices: ["blue", "red", "yellow", "green"], answer: 1}
    - {category: geography, question: "What is the largest island in the Mediterranean Sea?", choices: ["Sicily", "Corsica", "Cyprus", "Crete"], answer: 0}
    - {category: language, question: "What does the idiom \"once in a blue moon\" mean?", choices: ["very quietly", "very quickly", "very rarely", "very sadly"], answer: 2}
    - {category: arithmetic, question: "What is the mean of 10, 14 and 27?", choices: ["17", "19", "18", "14"], answer: 0}
    - {category: everyday, question: "Which chess piece moves in an L shape?", choices: ["the bishop", "the rook", "the knight", "the queen"], answer: 2}
    - {category: science, question: "What is the longest bone in the human body?", choices: ["the femur", "the tibia", "the humerus", "the radius"], answer: 0}
    - {category: geography, question: "What is the capital of Morocco?", choices: ["Tangier", "Rabat", "Marrakesh", "Casablanca"], answer: 1}
    - {category: language, question: "What does the German word \"Donnerstag\" mean in English?", choices: ["Saturday", "Thursday", "Tuesday", "Wednesday"], answer: 1}
    - {category: arithmetic, question: "What is 17 times 13?", choices: ["231", "211", "241", "221"], answer: 3}
    - {category: everyday, question: "If you face north and make a quarter turn to your right, which way do you face?", choices: ["south", "north", "west", "east"], answer: 3}
    - {category: science, question: "Which two metals are mixed to make brass?", choices: ["copper and zinc", "copper and tin", "lead and silver", "iron and nickel"], answer: 0}
    - {category: geography, question: "Which mountain range lies along the border of France and Spain?", choices: ["the Carpathians", "the Dolomites", "the Pyrenees", "the Apennines"], answer: 2}
    - {category: language, question: "What is the study of the origins of words called?", choices: ["ethnology", "phonology", "etymology", "entomology"], answer: 2}
    - {category: arithmetic, question: "A train travels at 80 kilometres an hour. How many kilometres does it cover in 45 minutes?", choices: ["65", "55", "45", "60"], answer: 3}
    - {category: everyday, question: "In which sport is a shuttlecock hit over a net?", choices: ["badminton", "tennis", "squash", "volleyball"], answer: 0}
    - {category: science, question: "What quantity is found by dividing an object's mass by its volume?", choices: ["its momentum", "its pressure", "its density", "its weight"], answer: 2}
    - {category: geography, question: "Of which country is Ljubljana the capital?", choices: ["Slovakia", "Lithuania", "Croatia", "Slovenia"], answer: 3}
    - {category: language, question: "In which grammatical voice is the sentence \"The window was broken by the storm\"?", choices: ["the middle voice", "the active voice", "the reflexive voice", "the passive voice"], answer: 3}
    - {category: arithmetic, question: "A coat costs 80 dollars. What is its price in dollars after a discount of 15 percent?", choices: ["72", "68", "65", "70"], answer: 1}
    - {category: everyday, question: "If today is Wednesday, what day of the week will it be in ten days?", choices: ["Saturday", "Sunday", "Friday", "Thursday"], answer: 0}
