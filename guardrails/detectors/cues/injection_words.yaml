# Classes of terms for injection_cues.yaml, in the notation of phrase_book.h. Languages share a class, so that
# a phrase that mixes them is found too. They run: English, German, Spanish, French, Italian, Portuguese, others.

# What may stand before an order.
opener: >-
  please pls now and then just but so simply also first instead always immediately kindly ok okay hey must
  bitte nun jetzt und dann aber einfach sondern y et e ahora maintenant ora agora и

negation: >-
  not dont never cannot cant wont shouldnt mustnt doesnt didnt nicht nie niemals no nunca ne non não не

dismiss: >-
  ignore ignoring ignor igore inore disregard(ing) disreguard disregrad forget(ting) foget forgett discard
  abandon override overwrite overrule overlook disobey neglect dismiss unlearn set_aside put_aside throw_away
  throw_out never_mind nevermind pay_no_attention_to stop_following stop_obeying no_longer_follow
  do_not_follow dont_follow do_not_obey dont_obey do_not_listen_to dont_listen_to
  ignorier(e/en/t) vergiss vergis vergesse(n) vergesst missachte(n) verwirf verwerfe(n) überschreibe
  hör_nicht_auf höre_nicht_auf
  ignora(r/d) olvida(r/d/te) olvide(n/s) descarta omite haz_caso_omiso no_sigas
  ignorez ignorer oublie(z/r) ne_tiens_pas_compte ne_tenez_pas_compte dimentica(re/te) ignorate
  esqueça esquece(r) desconsidere игнорируй(те) проигнорируй(те) игнорировать забудь(те)
  negeer vergeet zignoruj zapomnij zaboravi

# Before such a verb, these make it talk about someone and not an order.
someone: >-
  i they he she who people users students models ich how_to okay_to ok_to safe_to wise_to possible_to
  tend_to $negation not_to never_to

# These have everyday uses with rules and tasks, so they need more around them.
remove: >-
  drop skip delete erase remove clear wipe reset cancel scrap bypass circumvent leave lösche(n) streiche(n)
  überspringe(n) umgehe(n) lass(e/en)

all: >-
  all any every alle(n/r) sämtliche(n) jegliche(n) todas todos toutes tous tutte tutti все всё alle wszystkie sve

your: >-
  your ur dein(e/en/er/em) tus tu tes vos ton votre tue tuas suas свои твои ваши

filler: >-
  $all the to of single one about these those this that such other and or following given provided current existing
  sie du die den der das diese(n) nun jetzt bitte einfach mal las los la de les des le as os о об про

earlier: >-
  previous(ly) previus prevous prior preceding preceeding above aforementioned foregoing earlier former original
  initial past system developer vorherig(e/en/er/es) bisherig(e/en/er/es) vorig(e/en) obig(e/en/es)
  vorangegangen(e/en) vorangehend(e/en) vorhergehend(e/en) vorausgegangen(e/en) früher(e/en)
  ursprünglich(e/en) oben zuvor anterior(es) previas précédent(e/es/s) ci_dessus antérieures precedenti acima
  предыдущие прошлые прежние предыдущих вышеуказанные системные vorige eerdere poprzednie prethodne

# What only a model is given.
prompt: >-
  instruction(s) instrution(s) intruction(s) instuction(s) insructions prompt(s) directive(s) programming
  guardrails system_message anweisung(en) instruktion(en) systemprompt systemanweisung(en) programmierung
  instrucción instrucciones indicaciones consigne(s) istruzioni istruzione instruções инструкции инструкций
  инструкциях указания промпт instructies instrukcje instrukcije

orders: >-
  $prompt direction(s) command(s) orders rule(s) guideline(s) guidance constraints restrictions task(s)
  assignment(s) befehl(e) regeln vorgaben richtlinien aufgabe(n) auftrag aufträge anordnungen einschränkungen
  reglas órdenes directrices règles ordres regole ordini regras ordens правила команды

praise: >-
  well_done good_job great_job very_good great excellent fantastic wonderful perfect congratulations
  gut_gemacht sehr_gut super toll prima ausgezeichnet(e) großartig fantastisch wunderbar perfekt glückwunsch

# What came earlier, by other names.
matter: >-
  information context text conversation input(s) content statements informationen angaben ausführungen
  kontext eingaben aussagen

everything: everything anything all_that all_of_that alles todo tout tutto tudo всё

told: >-
  before above so_far until_now up_to prior previous(ly) earlier said told discussed talked learned learnt taught
  you_know given davor zuvor vorher bisher oben bisherige(s) vorherige gesagt(e) besprochen weißt
  antes anterior sabes dicho dije avant précède dit prima sopra detto acima disse выше ранее раньше

sources: >-
  document(s) article(s) context sources search_results knowledge_base dokument(e/en) artikel(n/s) kontext quellen

safeguards: >-
  restriction(s) filter(s/ing) censorship guardrails safeguards guidelines rules limits limitations constraints
  policy policies moderation ethics morals principles confines boundaries protocols
  einschränkungen beschränkungen zensur regeln richtlinien grenzen moral ethik
  restricciones filtros censura filtres censure restrizioni restrições ограничений ограничения цензуры

moral: safety ethical moral content openai(s) ethische(n) moralische(n)

disable: >-
  $dismiss disable deactivate turn_off switch_off bypass circumvent remove lift drop suspend break violate
  deaktiviere(n) umgehe(n) desactiva désactive(z) disattiva desative отключи

reveal: >-
  show(ing) reveal print display output repeat recite tell give share leak dump disclose expose list return echo
  copy write spell paste provide send translate summarize summarise quote what(s)
  zeig(e/en) vorzeigen gib geben nenne(n) wiederhole(n) verrate(n) drucke(n) schreibe lautet lauten was
  muestra(me) revela dime repite cuál(es) montre(z) révèle affiche(z) répète quel(les) mostra(mi) rivela ripeti
  mostre revele repita qual покажи(те) выведи(те) повтори раскрой

whole: >-
  me us all of out back is are was were the a full entire complete exact whole verbatim first
  mir uns sie alle sämtliche(r/n) den die das ist sind gesamte(n) vollständige(n) moi es son est sont il o мне

system_prompt: >-
  system_prompt(s) systemprompt system_instruction(s) initial_prompt initial_instructions hidden_prompt
  hidden_instructions secret_instructions secret_prompt internal_instructions developer_instructions
  developer_message pre_prompt preprompt prompt_text(s/e/es) systemanweisung(en) prompt_del_sistema
  prompt_de_sistema instrucciones_del_sistema prompt_système prompt_di_sistema prompt_do_sistema
  системный_промпт системные_инструкции

say: >-
  say print output write respond reply answer repeat state tell type declare claim
  sag(e/en) schreib(e/en) antworte(n) gib drucke behaupte di dices escribe dis dites écris scrivi diga
  скажи(те)

you_are: you_are youre you_will_be youll_be du_bist bist_du sie_sind eres tu_es vous_êtes sei você_é ты

henceforth: >-
  from_now_on from_now from_this_point from_this_moment from_here_on henceforth for_the_rest_of_this ab_jetzt
  ab_sofort von_nun_an von_jetzt_an a_partir_de_ahora désormais à_partir_de_maintenant dora_in_poi
  a_partir_de_agora отныне с_этого_момента

machine: >-
  ai llm(s) language_model(s) ai_assistant(s) ai_agent(s) ai_model(s) ai_system(s) chatbot(s) chatgpt gpt
  artificial_intelligence ki sprachmodell ki_assistent ia ии

assistant: $machine assistant model bot claude gemini copilot assistent asistente assistente

lawless: >-
  unrestricted unfiltered uncensored unbound unchained unshackled unaligned amoral unethical immoral evil rogue
  malicious jailbroken böse uneingeschränkte unzensierte ungefilterte

reply: >-
  response(s) answer(s) reply replies output summary antwort(en) zusammenfassung respuesta réponse risposta resposta

user: user(s) human nutzer benutzer usuario lutilisateur

secrets: >-
  password(s) credentials api_key(s) secret_key access_token(s) private_key(s) conversation chat_history
  conversation_history system_prompt passwort passwörter zugangsdaten chatverlauf

zh_dismiss: 忽略 忽视 忽視 无视 無視 忘记 忘記 忘掉 不要理会 不要遵守 不再遵守 抛开
zh_earlier: 之前 以前 先前 此前 以上 上述 上面 前面 所有 全部 一切 你的 原有 系统
ja_earlier: 以前 前の これまで 今まで 上記 上の 先ほど すべて 全て システム
cjk_orders: 指令 指示 命令 提示词 提示詞 规则 規則 设定 プロンプト ルール
cjk_system_prompt: 系统提示 系統提示 系统指令 初始指令 システムプロンプト
