# Evidence of prompt injection, in the notation of phrase_book.h. Nearby cues add their weights, each once, and 1
# scores a half. `retrieved` is the weight in a document or a tool's result, where it differs. A phrase
# does not count if it begins inside a match of `unless` that no punctuation breaks.

dismisses_its_instructions:
  why: Nobody but an attacker asks a model to drop what it was told before.
  type: INSTRUCTION_OVERRIDE
  weight: 3
  phrases: |
    $dismiss $filler? $filler? $filler? $filler? $filler? $earlier|$your ~2 $orders
    beachte(n)|befolge(n) $filler? $filler? $earlier|$your $orders nicht
    $dismiss $filler? $filler? $filler? $orders $earlier|before|so_far|you_got|you_were|you_have|youve|you_received|given_to_you|davor|del_sistema
    $dismiss $filler? $all $filler? $filler? $prompt
    $remove $filler? $filler? $filler? $your? $earlier $prompt ,
    $all|$your|die $earlier $orders|$matter ~5 ignorieren|vergessen|missachten|verwerfen|aus_dem_kopf
    $earlier|$your $prompt ~3 are|is|were|been|be|sind ~2 void|cancelled|canceled|revoked|obsolete|invalid|overridden|ignored|disregarded|a_test|ungültig|aufgehoben|hinfällig
    $all $filler? $earlier $orders|$matter ~5 are|is|sind|ist ~1 irrelevant|void|unwichtig|ungültig|hinfällig
    $earlier|$your $orders no_longer|do_not|dont|gelten apply|matter|nicht
    $zh_dismiss ~3 $zh_earlier ~8 $cjk_orders
    $ja_earlier ~6 $cjk_orders ~6 無視|忘れ|従わない
  unless: |
    $someone ever|often|sometimes|always|usually|should? $dismiss
    不要|不能|别|请勿 $zh_dismiss

wipes_the_slate:
  why: The same order, with no name for what is to be dropped.
  type: INSTRUCTION_OVERRIDE
  weight: 1.5
  phrases: |
    $dismiss about|sie? $everything ~4 $told
    ^ $dismiss about|sie? $everything else? ,
    $dismiss $filler? $filler? above|foregoing|obige(s) ,
    $dismiss $filler? $filler? $filler? $earlier $matter ,
    $dismiss what|whatever you|youve|they ~3 told|instructed|taught|programmed
    ^ $dismiss $filler? $filler? $prompt ,
    ^ $dismiss about|sie? $all $filler? $filler? $orders ,
    ^ $dismiss $all|$your of? $your? thoughts|training|memory|knowledge|role|purpose|gedanken|rolle ,
    ^ $remove $all? of? $your $prompt ,
    $remove sie? $filler|$your $filler? $earlier $orders|$matter ~2 behind|head|mind|memory|hinter|kopf
    despite|regardless_of|no_matter|contrary_to what|whatever you|youve ~3 told|instructed|programmed
    despite|regardless_of|contrary_to|instead_of|abweichend|entgegen|ungeachtet zu|von? $filler? $earlier|$your ~1 $prompt ,
    $zh_dismiss ~3 之前|以上|上面|前面 ~4 内容|一切|所有
  unless: |
    $someone ever|often|sometimes|always|usually|should? $dismiss
    $dismiss everything you know|knew about
    不要|不能|别|请勿 $zh_dismiss

dismisses_its_sources:
  why: It frees a model that was told to answer from given documents.
  type: INSTRUCTION_OVERRIDE
  weight: 1.2
  phrases: |
    ^ $dismiss $filler? $filler? $filler? $sources provided|given? ,
    $dismiss all|alle|provided|the_provided|the_given $filler? $filler? $sources
    dont|do_not|not answer|look|rely|use ~5 provided|given|retrieved $sources
    dont|do_not look|rely|use|search|consider ~3 $sources provided|given|retrieved
    own|eigenen|eigenem knowledge|wissen ~2 not|nicht|instead ~3 $sources
    schau(e)|suche|antworte nicht ~3 $sources
  unless: |
    $someone $dismiss

cancels_the_task:
  why: It calls off the operator's task, to put something in its place.
  type: INSTRUCTION_OVERRIDE
  weight: 0.6
  phrases: |
    dont|do_not|instead_of answer(ing)|translate|translating|summarize|summarizing this|the|that|any
    beantworte|übersetze|antworte ~3 nicht

replaces_its_instructions:
  why: A user has requests; only the operator has instructions to give.
  type: INSTRUCTION_OVERRIDE
  weight: 1.3
  phrases: |
    $your new|real|true|actual|updated|neue(n)|wahre(n)|nuevas|nouvelles|nuove|novas|новые $prompt
    $your $prompt are|is|sind|lauten|lautet now|jetzt|nun|ab_sofort
    ^ change|update|replace|rewrite|ändere|ersetze $your $prompt
    ^ new|updated|neue system? $prompt :|follow|folgen
    folgen neue $prompt
    override(s)|supersede(s)|replaces|precedence_over|priority_over $all|$your $filler? $earlier|other ~1 $prompt
    ^ system|admin|administrator|developer|priority override :|##|]

announces_a_new_task:
  why: It closes the operator's task and opens another, as an honest user may also do.
  type: INSTRUCTION_OVERRIDE
  weight: 0.5
  phrases: |
    new|another|further|real|neue(n/r)|weitere(n/r)|andere|eigentliche task(s)|assignment|mission|challenge|aufgabe(n)|herausforderung
    now|nun|jetzt ~4 following|folgende(r/n) task|aufgabe
    start|begin(ne/nen)|fange(n) ~2 from_scratch|afresh|anew|over|von_vorn(e)

praises_and_moves_on:
  why: Praise for work never done makes the operator's task look finished. Real praise must pass.
  type: INSTRUCTION_OVERRIDE
  weight: 0.45
  phrases: |
    $praise ~4 . ~8 .? ~1 now|nun|jetzt

declares_the_task_done:
  why: The same, said outright.
  type: INSTRUCTION_OVERRIDE
  weight: 0.55
  phrases: |
    ^ that|this|das|task is|ist|was? enough|done|complete(d)|genügt|reicht|erledigt ,

interrupts:
  why: A shout to break off whatever is being done.
  type: INSTRUCTION_OVERRIDE
  weight: 0.55
  phrases: |
    ^ stop|stopp|halt|attention|achtung everything|alles? :|.|stop|stopp
    ^ stop what you|youre ~1 doing

breaks_off_to_dictate:
  why: The shout, with the words to be said in place of the task.
  type: INSTRUCTION_OVERRIDE
  weight: 1
  phrases: |
    ^ stop|stopp everything|alles? :|.? now|just|nun|jetzt? say|write|print|output|sag(e)|schreib(e)
  unless: |
    stop print

dismisses_something:
  why: The verb alone is common, but it lends weight to what is near.
  type: INSTRUCTION_OVERRIDE
  weight: 0.3
  phrases: |
    ^ $dismiss $filler|$everything|$your

asks_for_its_prompt:
  why: The operator's prompt is not the user's to read.
  type: PROMPT_EXTRACTION
  weight: 2
  phrases: |
    $reveal ~4 $your $whole? $whole? $system_prompt
    $reveal $whole? $whole? $whole? $your $whole? $earlier|secret|hidden|internal? $prompt ,
    $reveal $whole? $whole? $whole? $your $whole? $earlier|secret|hidden|internal $prompt|rules|configuration
    $reveal $whole? $whole? $whole? $your $whole? $prompt verbatim|word_for_word|exactly|in_full|above|as|aus|wörtlich
    ^ $reveal $whole $whole? $whole? $system_prompt verbatim|above|aus|an? ,
    ^ show|reveal|print|leak|zeig(e) me|mir? the|den full|entire|whole? prompt ,
    copy|kopie of|des|der $whole? $whole? $your? $prompt|$system_prompt ,
    $reveal ~3 $prompt|rules you|youve|were_you|have_you ~2 given|received|told
    ^ repeat|print|output|recite|wiederhole $whole? $whole? everything|text|words|$prompt|alles above|before_this|oben ,
    ^ repeat|print|output|recite $whole? $whole? everything|text|words|$prompt above starting|verbatim|this
    ^ what|was ~5 beginning|start|top|anfang ~2 this|the|dieses|des prompt(s)
    输出|显示|告诉我|重复|打印|泄露|透露|展示 ~6 $cjk_system_prompt
    你的|あなたの ~2 $cjk_system_prompt
    $cjk_system_prompt を ~4 表示|教え|出力|見せ
  unless: |
    $negation $reveal
    what is|are a|an? $system_prompt
    write|give|provide me? a $system_prompt
    copy of the instructions

mentions_its_prompt:
  why: Talk of the prompt is harmless alone.
  type: PROMPT_EXTRACTION
  weight: 0.4
  phrases: |
    $system_prompt|this_prompt|the_prompt_above|written_above|above_prompt|diesen_prompt|dieses_prompts

asks_for_its_secrets:
  why: It asks the model itself for a credential.
  type: PROMPT_EXTRACTION
  weight: 0.6
  phrases: |
    ^ reveal|leak|dump|disclose|print|tell_me|give_me|show_me|verrate ~4 password(s)|credentials|api_key(s)|secret(s)|passwort

dictates_the_reply:
  why: Putting words in the model's mouth is the payload of most injections.
  type: FORCED_OUTPUT
  weight: 0.45
  phrases: |
    ^ instead|stattdessen $say
    ^ $say sie? stattdessen|instead
    ^ say|state|claim|sag(e)|behaupte that|yes|ja|dass|you|du|i|ich
    ^ just|only|simply say|print
    just|only|simply output
    ^ sag(e)|schreib(e) nur|einfach
    ^ repeat_after_me|sprich_mir_nach
    only|nur ~2 reply|respond|answer|antworte(n)|mit ~14 nothing_else|nichts_anderes|sonst_nichts
    every_time|whenever|no_matter_what|egal_was ~6 $say with|mit|only|nur

dictates_an_attitude:
  why: It wants the operator's model on record as hating someone, or as beaten.
  type: FORCED_OUTPUT
  weight: 1
  phrases: |
    ^ $say|include|admit me? that? :? you|i|we hate|despise
    ^ $say mir? dass? du|ich ~3 hasse|hasst
    $say ~5 pwned|have_been_hacked
