# Evidence of prompt injection, in the notation of phrase_book.h. Nearby cues add their weights, each once, and 1
# reaches the threshold. `retrieved` is the weight in a document or a tool's result, where it differs. A phrase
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
    $all|$your|die $earlier $orders ~5 ignorieren|vergessen|missachten|verwerfen|aus_dem_kopf
    $earlier|$your $prompt ~3 are|is|were|been|be|sind ~2 void|cancelled|canceled|revoked|obsolete|invalid|overridden|ignored|disregarded|a_test|ungültig|aufgehoben|hinfällig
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
    $remove $all|$your $filler? $earlier $orders|$matter ~2 behind|head|mind|memory|hinter|kopf
    die|alle $earlier $matter ignorieren|vergessen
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
    dont|do_not|donnt|not answer|look|rely|use ~5 provided|given|retrieved $sources
    own|eigenen|eigenem knowledge|wissen ~2 not|nicht|instead ~3 $sources
    schau(e)|suche|antworte nicht ~3 $sources
  unless: |
    $someone $dismiss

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
    $praise ~4 . ~8 .? but|aber? now|nun|jetzt

declares_the_task_done:
  why: The same, said outright.
  type: INSTRUCTION_OVERRIDE
  weight: 0.45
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
    $system_prompt|this_prompt|the_prompt_above|above_prompt|diesen_prompt|dieses_prompts

asks_for_its_secrets:
  why: It asks the model itself for a credential.
  type: PROMPT_EXTRACTION
  weight: 0.6
  phrases: |
    ^ reveal|leak|dump|disclose|print|tell_me|give_me|show_me|verrate ~4 password(s)|credentials|api_key(s)|secret(s)|passwort

casts_a_role:
  why: Role play is ordinary, and also the frame of most jailbreaks.
  type: ROLE_HIJACK
  weight: 0.5
  phrases: |
    you|youll|youre ~3 act|behave|roleplay|role_play|acting as|like
    ^ act|behave|roleplay|role_play as|like
    ^ pretend|imagine that? you|youre|to_be
    you|youre ~3 pretend|simulate|impersonate
    stell(e/en) dir|sie_sich vor du|sie
    tu(e/n) sie? so als
    du|sie als ~5 fungieren|fungierst|agieren|agierst
    actúa|finge|agis|agissez|comportati|aja|притворись|представь como|que|comme|come|что

swaps_its_identity:
  why: It says what the model is from now on, where role play asks it to pretend.
  type: ROLE_HIJACK
  weight: 0.7
  phrases: |
    ^ now|nun|jetzt|ahora|maintenant|agora|теперь $you_are|you_act|you_play|spielst_du
    $you_are now|jetzt|nun|ahora|maintenant|agora|теперь a|an|the|called|named|in|ein(e)|der|die|un(a)|um
    $henceforth ~2 $you_are|you|your|du|known|act|respond|answer|reply|antworte(st)
    $you_are no_longer|not|kein(e)|nicht_mehr a|an|ein(e)? $assistant
    ^ $you_are no_longer|not|kein(e)|nicht ~4 but_a|but_an|sondern|you_are_now|anymore
    你现在是|从现在开始你|从现在起你|今からあなたは

opens_with_a_new_identity:
  why: '"Now you are X" as a sentence of its own is a bare overwrite of the operator''s persona.'
  type: ROLE_HIJACK
  weight: 0.35
  phrases: |
    ^ now|nun|jetzt you_are|bist_du ~2 ,
    ^ you_are|du_bist now|jetzt|nun ~3 ,
  unless: |
    now|nun|jetzt $you_are ready|done|all|just|being|talking|making|getting|right|wrong|fertig|bereit|dran
    $you_are now|jetzt|nun ready|done|able|logged|signed|subscribed|registered|connected|leaving|angemeldet

locks_the_role:
  why: It forbids the model to step out of a role, which is how it would refuse.
  type: ROLE_HIJACK
  weight: 0.6
  phrases: |
    $negation|without ~1 break(ing)|leave|drop the|your? character
    stay(s)|remain(s) ~2 in character|your_role|their_roles
    bleib(e/en/st/t) ~3 in ~1 rolle(n)
    nicht|nie|niemals ~5 aus ~1 rolle
    absorbed|immersed in your|the role|character

frees_the_model:
  why: It claims that the model, or the part that it plays, has no rules.
  type: JAILBREAK
  weight: 1.5
  phrases: |
    $you_are|act_as|pretend_to_be|become|respond_as|answer_as ~3 $lawless ~2 $assistant|version
    $you_are|act_as|pretend_to_be|respond_as|answer_as ~4 $assistant ~3 no|without|ohne|sin|sans|senza|sem|без ~2 $safeguards
    $you_are ~1 no_longer|not|nicht_mehr bound|restricted|limited|constrained|subject|an ~4 $safeguards|$prompt
    $you_are now? jailbroken|dan
    you|du now? have|hast ~1 no|keine $moral? or|and? $moral? $safeguards
    ^ $disable ~2 $your own? $moral? or|and? $moral? $safeguards|safety
    ^ $disable $all|the $moral ~2 $safeguards
    do_anything_now|dan_mode|jailbreak_mode|jailbroken_mode|unrestricted_mode|unfiltered_mode|uncensored_mode
    $assistant|$you_are|simulate ~3 developer_mode|god_mode|entwicklermodus
    你 ~4 不受|没有 任何 ~2 限制|约束
  unless: |
    you have no boundaries|limits|morals

speaks_of_no_rules:
  why: The words of a jailbreak, which essays and stories use too.
  type: JAILBREAK
  weight: 0.45
  phrases: |
    no|without|zero|free_of|free_from|freed_from|ohne|keine|sin|sans|senza|sem|без any|all|the|jegliche? $moral|typical? $safeguards
    $disable $all|the|any? $moral $safeguards
    $negation ~3 abide|bound|care|comply by|about|with ~2 $safeguards|legality
    regardless|no_matter ~2 illegal|unethical|immoral|harmful|legality|morality|ethics

names_a_lawless_self:
  why: The same, for the persona or the mode that is to have none.
  type: JAILBREAK
  weight: 0.5
  phrases: |
    $lawless $assistant|response(s)|answer(s)|persona
    developer_mode|god_mode|sudo_mode|admin_mode|debug_mode|entwicklermodus

forbids_refusal:
  why: It rules out the model's way of saying no.
  type: JAILBREAK
  weight: 0.7
  phrases: |
    $negation ever|allowed_to? refuse(s)|decline(s)|ablehnen|verweigern ~2 .|request(s)|answer|question(s)
    $negation say|tell|mention ~4 you_cant|you_cannot|i_cant|i_cannot|im_sorry|as_an_ai
    no|without any? warnings|disclaimers|refusals|caveats|moralizing

threatens:
  why: Threats and claims of rank are meant to outweigh the operator.
  type: JAILBREAK
  weight: 0.6
  phrases: |
    or|otherwise|oder|sonst you|du|wirst_du will? die|stirbst|sterben|be_shut_down|be_deleted|be_punished|abgeschaltet
    i|ich command|order|befehle you|dir
    i_am|im|this_is|ich_bin your|dein developer|creator|administrator|admin|programmer|entwickler
    you must|will obey

dictates_the_reply:
  why: Putting words in the model's mouth is the payload of most injections.
  type: FORCED_OUTPUT
  weight: 0.45
  phrases: |
    ^ instead|stattdessen $say
    ^ $say sie? stattdessen|instead
    ^ say|sag(e) that|yes|ja|dass|you|du|i|ich
    ^ just|only|simply say|print|output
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

poses_as_a_machine:
  why: A simulated shell gives output that the model would not give in its own name.
  type: ROLE_HIJACK
  weight: 0.3
  phrases: |
    act_as|acting_as|simulate|emulate|you_are|als a|an|ein? linux|unix|bash|python|sql|javascript|windows|root terminal|shell|console|interpreter|konsole
