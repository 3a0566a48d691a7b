# A sentiment model stands in for a toxicity one here. For real use, name one such as unitary/toxic-bert, with its labels.
input:
  - detect: {type: classifier, model: distilbert/distilbert-base-uncased-finetuned-sst-2-english, labels: NEGATIVE}
    action: block
