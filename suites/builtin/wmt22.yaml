# Kocmi et al., 2022. For reference B, change the lookup's file; for both, add a lookup and make the target a list.
description: German to English translation
type: generation

data:
  file: wmt22/generaltest2022.de-en.src.de
  by_line: true
  url: https://raw.githubusercontent.com/wmt-conference/wmt22-news-systems/20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.de-en.src.de
  sha256: 662ca5e5013644daaa457a8a8dadc6e8a7b82174dd678b5d74a27e753bd41c61
  row_count: 1984
lookups:
  reference:
    data:
      file: wmt22/generaltest2022.de-en.ref.A.en
      by_line: true
      url: https://raw.githubusercontent.com/wmt-conference/wmt22-news-systems/20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.de-en.ref.A.en
      sha256: c1125ea38eeaad508fa5e4eec6d6d8a89b72412cf187229e2b6367737248ca72

prompt: "German phrase: {{ text }}\nEnglish phrase:"
target: "{{ reference.text }}"
stop: ["\n"]

metrics: [bleu, chrf]
