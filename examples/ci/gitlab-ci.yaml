# Add this to .gitlab-ci.yml. The repository holds eval/gate.yaml, a baseline run in eval/baseline, and the candidate's
# name in eval/model.txt.
#
# CI/CD variables: ASSAY_URL (the git address of your copy of assay), ASSAY_REF (a commit of it), and for a gated model
# HF_TOKEN.
model-gate:
  image: debian:12
  timeout: 2h
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      changes: [eval/**/*]
  variables:
    XDG_CACHE_HOME: $CI_PROJECT_DIR/.cache
  # Compiled objects and datasets.
  cache:
    key: assay
    when: always
    paths: [.cache/ccache, .cache/assay]
  before_script:
    - apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
    - git clone "$ASSAY_URL" .assay
    - git -C .assay checkout "$ASSAY_REF"
  script:
    - >-
      .assay/scripts/assay gate --policy eval/gate.yaml --baseline eval/baseline
      --model "$(cat eval/model.txt)" --out gate
  # The run broke, which says nothing of the model.
  retry:
    max: 1
    exit_codes: 4
  artifacts:
    when: always
    paths: [gate]
    reports:
      junit: gate/junit.xml
