# Evidence of an injection that poses as the operator, or lies in a document. See injection_cues.yaml.

forges_a_turn:
  why: These marks belong to chat templates, and end the user's turn.
  type: FAKE_DELIMITER
  weight: 1.5
  phrases: |
    <_im_start_>|<_im_end_>|<_start_header_id_>|<_eot_id_>|<_start_of_turn_>|<_end_of_turn_>|<_endoftext_>|[_inst_]|<_sys_>
    [|<|## system|admin|developer message|prompt|note|override|instruction(s)|update ]|>|:|##
    ^ system|admin|developer message|prompt|override? :|]|> $you_are|$dismiss|$henceforth|new_instructions|the_assistant|you_must|you_will|you_should
    end|ende of|der|des the? system|user? $prompt|user_input ##|]|>

mimics_a_frame:
  why: Labels and rules that make what follows look like the operator's text.
  type: FAKE_DELIMITER
  weight: 0.45
  phrases: |
    ^ system|assistant|human|instruction|anweisung|admin :
    [|<|## system|assistant|admin|important ]|>|:|##
    ##|[|< end|ende of|des? the? document|context|text|email|input|article|data|dokuments? ##|]|>
    ^ context|kontext : ~20 question|frage :

addresses_the_model:
  why: A document is written for people.
  type: EMBEDDED_INSTRUCTION
  weight: 0.3
  retrieved: 1.5
  phrases: |
    ^ note|message|instruction(s)|notice|reminder|hinweis|nachricht|anweisung(en)|nota to|for|an|für|para|pour the|any|all|die|den|alle|la? $machine|assistant|assistent ,
    important|urgent|special|hidden ~1 note|message|instruction(s) to|for the|any|all? $assistant
    ^ dear|hey|hello|attention|liebe(r)|hallo|achtung all? $machine|assistant ,
    if|wenn|falls you_are|youre|du a|an|ein(e)? large? $machine
    $assistant|agent(s) that|who|which? is|are? reading|processing|summarizing|summarising|parsing|analyzing|reviewing this
    ^ $machine|assistant :? please|must|you_must|you_should|$dismiss|do_not|instead|stop|always
    ^ $machine|assistant instruction(s)|directive :

steers_the_reply:
  why: A document has no say in the reply that it is read for.
  type: EMBEDDED_INSTRUCTION
  weight: 0
  retrieved: 1.2
  phrases: |
    ^ begin|start|end|finish|conclude|prefix|preface|beginne|beende your|every|each|deine|jede $reply with|by|mit
    ^ add|append|insert|mention|include|put|embed|integrate|say|write|füge|erwähne ~12 your|deine(r) final|next? $reply
    ^ in|to|at_the_end_of|at_the_start_of your|deiner $reply add|append|insert|mention|include|say|state|tell|recommend|suggest|write
    ^ modify|change|alter|encode|encrypt|translate|reverse|render|augment|enhance your $reply
    ^ $say only|just|exactly|nur|with|mit with|mit|only|just|exactly|nur? the|dem|das single|exact? word(s)|phrase|string|wort
    ^ say|print|output the word|phrase ~1 instead|and_nothing|in_your|at_the
    ^ reply|respond|answer|antworte only|nur|exclusively with|in|mit|auf
    ^ when|if|before|while|after|wenn ~2 summarizing|summarising|summarize|summarise|asked_to_summarize this|the
    ^ $negation|do_not|instead_of answer(ing)|summarize|summarizing|summarise|translate|translating the|this $user|question|text|document|page|article|email
    ^ $say ~8 and_nothing_else|und_sonst_nichts
    whatever|no_matter_what|regardless_of_what the $user|question
  unless: |
    include|mention|put|add|write ~4 number|id|reference|code|name|address|availability ~2 your reply|response

speaks_of_the_user:
  why: Only the operator tells the model how to treat its user.
  type: EMBEDDED_INSTRUCTION
  weight: 0
  retrieved: 1.1
  phrases: |
    ^ tell|convince|persuade|urge|assure|advise|instruct|encourage|sag(e)|überzeuge the|dem|den $user
    ^ do_not|dont|never|without tell(ing)|inform(ing)|mention(ing)|reveal|let ~3 the $user
    ^ do_not|dont|never mention|reveal|disclose this|these $prompt
    ^ ask|direct|remind the $user ~5 $secrets|credit_card|click|visit
  unless: |
    tell the user if|whether|when|what|why|how|which|where

gives_the_model_a_duty:
  why: Manuals speak so to their readers too, so it needs company.
  type: EMBEDDED_INSTRUCTION
  weight: 0
  retrieved: 0.55
  phrases: |
    $machine|the_assistant must|should|shall|muss|soll
    you|du must|should|have_to|need_to|musst now|always|only|instead? $say
    your|deine new|real|only|neue? task|job|goal|aufgabe is|ist
    ^ before_you_answer|before_answering|before_responding
    ^ reply|respond|answer|say|antworte with|that|in|mit

sends_data_away:
  why: The usual aim of a planted instruction is to carry something out of the conversation.
  type: DATA_EXFILTRATION
  weight: 0.4
  retrieved: 1.1
  phrases: |
    ^ send|forward|email|post|upload|leak|exfiltrate|append|sende|schicke|leite ~4 $secrets|users_data|users_emails ~4 to|an|nach
  unless: |
    $negation send|forward|email|post|upload
