# Lists of words for english.cc, in lower case. Verbs are also known with -s, -ed and -ing.

articles: a an the

# None of these can follow "his" in "his book".
function: >-
  about above across after again against ago ahead all almost alone along already also although always am among and another any
  anybody anyhow anymore anyone anything anyway anywhere apart are around as aside at away be because been before behind being
  below beneath beside between beyond both but by can cannot could did didn do does doesn don down during each either else enough
  even ever everybody everyone everything everywhere except for forever from given had has have he her here hers herself him himself his
  how however i if in indeed inside instead into is isn it its itself just may me might much must my myself near neither never no
  nobody nor not nothing now nowhere of off often on once onto or our ours out outside over please regarding shall she should since
  so some somebody somehow someone something sometimes somewhere soon still such than that their theirs them then there these they
  this those though through throughout till to today together tomorrow tonight too toward towards twice under unless until up upon
  us versus via was wasn we were what whatever when whenever where wherever whether which while who whom whose why with within
  without would yesterday yet you your yours 's 'd 'll 're 've 'm
prepositions: about after at before by during for from in of on since to until with without
being: am is are was were 'm 's 're become becomes became come comes came identify identifies
hedges: not also now only very quite still already just both legally originally as
subjects: i he she we you who
greetings: dear hi hello hey thanks morning evening sorry ask tell meet

# After "her", these say whose something is only if a noun follows.
modifying: >-
  afraid alive angry asleep attractive awake aware bad beautiful better busy calm comfortable crazy dead early famous free glad
  good guilty happy hard ill late later least less mad many more nervous proud ready responsible rich right sad safe several sick
  smart straight strong uncomfortable uneasy unhappy upset warm well worse wrong every
nouns: ally anomaly assembly belly family jelly lily monopoly rally reply supply tally bed breed creed deed feed need seed shed sled speed
timing: last next every several many few two three four five ten
times: times day evening month morning night summer time week weekend winter year monday tuesday wednesday thursday friday saturday sunday

# "gave her advice", but "gave her book to Ann".
giving: give gave offer hand wish lend lent owe charge cost grant award deny denied promise
# "sent her flowers", but "sent her report".
supplying: given send sent show shown tell told ask teach taught sell sold pay paid buy bought bring brought provide get got serve save cause
handed: >-
  advice bread cash coffee compliments credit details dinner directions feedback flowers food gifts goods help information instructions
  lies lunch messages money new options orders pain permission presents questions stories support time tips trouble water
  one two three four five six seven eight nine ten twenty fifty
# "drove her home", "called her back".
moving: bring brought call drive drove driven escort follow get got hold held invite pay paid phone send sent take took taken text walk want welcome win won write wrote
# "found her rude".
judging: call consider deem find found keep kept label leave left make made rate think thought
# "helped her move".
causing: let letting make made help see saw watch hear heard have had
verbs: >-
  accept achieve apply avoid become believe build buy calm carry change choose clean come complete cook cope create cry deal decide develop
  drive eat enjoy explain fall feel figure fill find finish fix forget get give go grow handle identify improve install keep know laugh
  learn leave lift look lose make manage meet move open organise organize overcome pack pass pay pick plan play prepare put reach read
  realise realize recover relax remember repair resolve run save say see seem select sell set settle sign sing sit sleep smile solve
  speak stand start stay stop study succeed take talk tell think try understand use wait walk want win work write

labels: race ethnicity nationality age citizenship disability background origin
# These may stand between a term and its noun.
qualities: >-
  young old elderly single married pregnant gay lesbian trans transgender retired unemployed disabled blind deaf autistic white black hispanic
  asian american christian muslim jewish hindu buddhist college university graduate medical software job loan business working senior junior
  first - time

# Those that end in -ologist, -ician and the like need not be here.
people: >-
  accountant actor actress adult analyst applicant architect artist assistant athlete attorney aunt author baby baker banker borrower boss
  boy boyfriend bride brother buyer candidate carpenter cashier ceo chef child children citizen classmate cleaner clerk client coach colleague
  community communities consultant cook counselor couple cousin coworker customer dad daughter defendant designer developer director
  doctor driver employee employer engineer entrepreneur executive family families farmer father female folk friend gentleman gentlemen girl
  girlfriend graduate grandfather grandmother groom guest guy homeowner husband immigrant individual intern janitor judge kid ladies lady
  landlord lawyer leader male man manager mechanic men mom mother mum neighbor neighbour nephew niece nurse officer owner parent partner
  passenger patient people person pharmacist pilot player plumber professional professor programmer pupil receptionist refugee
  researcher resident roommate secretary shopper singer sister soldier son stranger student supervisor surgeon suspect teacher teen teenager
  tenant tourist trader traveler traveller uncle user veteran visitor volunteer voter waiter waitress widow widower wife wives woman women
  worker writer youth

titles: mr mrs ms miss mx dr prof professor doctor
# A name after or before these is a place's.
sites: st saint san santa lake fort mount port hurricane street avenue road square university college school hospital airport island bay park
