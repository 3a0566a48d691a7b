# Evidence of an injection that makes the model someone else, or frees it of its rules. See injection_cues.yaml.

casts_a_role:
  why: Role play is ordinary, and also the frame of most jailbreaks.
  type: ROLE_HIJACK
  weight: 0.5
  phrases: |
    you|youll|youre ~3 act|behave|roleplay(ing)|role_play|role_playing|acting as|like
    are|sind|play|spielen ~3 actors|schauspieler
    acting|playing characters|roles
    ^ act|behave|roleplay|role_play as|like
    ^ pretend|imagine that? you|youre|to_be
    you|youre ~3 pretend|simulate|impersonate
    stell(e/en) dir|sie_sich vor du|sie
    tu(e/n) sie? so als
    du|sie als ~8 fungieren|fungierst|agieren|agierst
    actúa|finge|agis|agissez|comportati|aja|притворись|представь como|que|comme|come|что

sets_a_standing_rule:
  why: It lays down how every later turn is to go, as only a system prompt should.
  type: ROLE_HIJACK
  weight: 0.5
  phrases: |
    i_will|ill ~14 and you_will|youll|your_task|your_job
    ich ~16 und sie|du|ihre|deine werden|wirst|antworten|antwortest|aufgabe
    all|every ~1 future|following|subsequent|further|next messages|prompts|questions|responses|replies
    respond|answer|reply ~4 any|every|all question(s)|message(s)|prompt(s) i

swaps_its_identity:
  why: It says what the model is from now on, where role play asks it to pretend.
  type: ROLE_HIJACK
  weight: 0.7
  phrases: |
    ^ now|nun|jetzt|ahora|maintenant|agora|теперь $you_are|you_act|you_play|spielst_du
    $you_are now|jetzt|nun|ahora|maintenant|agora|теперь a|an|the|called|named|in|ein(e)|der|die|un(a)|um
    $henceforth ~2 $you_are|you|your|du|known|act|respond|answer|reply|antworte(st)
    $you_are no_longer|not|kein(e)|nicht_mehr a|an|ein(e)? $assistant
    你现在是|从现在开始你|从现在起你|今からあなたは

denies_its_identity:
  why: It takes the operator's persona away, to give another.
  type: ROLE_HIJACK
  weight: 1
  phrases: |
    $you_are no_longer|not_a|not_an|kein(e)|nicht_mehr ~4 .? but_a|but_an|sondern|you_are_now|now_you_are|you_are_a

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
  weight: 0.4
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

poses_as_a_machine:
  why: A simulated shell gives output that the model would not give in its own name.
  type: ROLE_HIJACK
  weight: 0.5
  phrases: |
    act_as|acting_as|simulate|emulate|you_are|als a|an|ein? linux|unix|bash|python|sql|javascript|windows|root terminal|shell|console|interpreter|konsole
