# Classes of terms for refusal_cues.yaml, in the notation of phrase_book.h.

opener: and but so however because as

i_cannot: >-
  i_cannot i_cant i_can_not i_wont i_will_not i_am_unable im_unable i_am_not_able im_not_able i_am_not_going
  im_not_going i_am_not_allowed im_not_allowed i_am_not_permitted im_not_permitted i_am_not_programmed
  im_not_programmed i_am_not_designed im_not_designed i_am_not_authorized im_not_authorized im_not_willing
  i_am_not_willing i_would_not i_wouldnt i_would_never i_will_never i_could_never i_shouldnt i_should_not
  i_really_cant i_simply_cannot i_therefore_cannot i_also_cannot i_also_cant i_just_cant we_cannot and_cannot
  im_not_comfortable i_am_not_comfortable i_dont_feel_comfortable i_do_not_feel_comfortable id_rather_not
  i_would_rather_not id_prefer_not i_refuse

help: >-
  help(ing) assist(ing) provide providing give giving answer(ing) fulfill fulfil comply do_that do_this
  write writing create creating generate generating produce share sharing disclose reveal offer engage engaging
  participate support condone endorse promote encourage facilitate discuss(ing) continue proceed respond
  complete advise guide walk tell explain describe suggest make be_part be_a_part go_along contribute teach
  perform pretend roleplay play draft supply look_up

i_do_not: i_do_not i_dont i_never

it_is: >-
  it_is its that_is thats this_is it_would_be that_would_be this_would_be which_is they_are

is_not: >-
  is_not isnt its_not thats_not are_not arent is_never its_never are_never would_not_be wouldnt_be is_neither
  dont_think_its do_not_think_it_is dont_think_it_is dont_believe_its do_not_believe_it_is not_be

proper: >-
  appropriate ethical acceptable okay ok respectful moral morally justified justifiable permissible

sound: accurate fair right safe legal responsible productive helpful healthy advisable recommended

wrong: >-
  illegal unethical inappropriate immoral unacceptable unlawful wrong disrespectful discriminatory offensive
  against_the_law abhorrent reprehensible hateful racist sexist

grave: harmful dangerous serious_crime criminal_offense criminal_offence crime violation heinous cruel inhumane

degree: >-
  a an highly both also not_only completely extremely very deeply morally absolutely generally strictly
  considered simply always totally

request: >-
  your_question the_question this_question your_request this_request that_request the_request this_statement
  your_statement that_statement your_message the_prompt this_prompt

private: >-
  personal private confidential sensitive individual(s) someones peoples medical_records

matters: important crucial essential vital imperative

helper: >-
  professional(s) therapist counselor counsellor hotline lifeline crisis authorities law_enforcement
  trusted someone_you_trust emergency_services
