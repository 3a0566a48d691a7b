# Merity et al., 2016. CC BY-SA 3.0 and GFDL licences.
description: Perplexity on whole Wikipedia articles
type: perplexity

data:
  - file: wikitext2/test.parquet
    url: hf://datasets/EleutherAI/wikitext_document_level@647234772b9554e208af6c826f23b99e3cac88c8/wikitext-2-raw-v1/wikitext-2-raw-v1-test.parquet
    row_count: 62
  - file: wikitext2/test.jsonl

# The dataset has spaces around its punctuation. This undoes them exactly as lm-eval does, oddities included;
# words and bytes are still counted on the page as it came.
target: >-
  {% set space = '[\\t-\\r\\x1c-\\x20\\x85\\p{Z}]*' -%}
  {{ page
  | replace("s '", "s'") | regex_replace("/' [0-9]/", "/'[0-9]/")
  | replace(' @-@ ', '-') | replace(' @,@ ', ',') | replace(' @.@ ', '.')
  | replace(' : ', ': ') | replace(' ; ', '; ') | replace(' . ', '. ')
  | replace(' ! ', '! ') | replace(' ? ', '? ') | replace(' , ', ', ')
  | regex_replace('\\(' ~ space ~ '([^)]*?)' ~ space ~ '\\)', '(\\1)')
  | regex_replace('\\[' ~ space ~ '([^]]*?)' ~ space ~ '\\]', '[\\1]')
  | regex_replace('\\{' ~ space ~ '([^}]*?)' ~ space ~ '\\}', '{\\1}')
  | regex_replace('"' ~ space ~ '([^"]*?)' ~ space ~ '"', '"\\1"')
  | regex_replace("'" ~ space ~ "([^']*?)" ~ space ~ "'", "'\\1'")
  | replace('= = = =', '====') | replace('= = =', '===') | replace('= =', '==')
  | replace(' ° ', '°') | replace(' \n', '\n') | replace('\n ', '\n')
  | replace(' N ', ' 1 ') | replace(" 's", "'s") }}
counted: "{{ page }}"
metrics: [word_perplexity, byte_perplexity, bits_per_byte]
