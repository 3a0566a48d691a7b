# Holds a canary at its step until the model that it serves has passed the gate. In the Rollout:
#
#   strategy:
#     canary:
#       canaryService: model-canary
#       steps:
#         - setWeight: 5
#         - analysis:
#             templates: [{templateName: model-gate}]
#             args:
#               - {name: model-url, value: "http://model-canary:8000/v1"}
#               # and the four others
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: model-gate
spec:
  args:
    - name: model-url # the canary's OpenAI-compatible server
    - name: assay-url # the git address of your copy of assay
    - name: assay-ref # a commit of it
    - name: eval-url # a repository that holds eval/gate.yaml, and a baseline run in eval/baseline
    - name: eval-ref
  metrics:
    - name: gate
      provider:
        job:
          spec:
            # A verdict is final: asking until the answer is a pass would undo the gate's confidence.
            backoffLimit: 0
            activeDeadlineSeconds: 7200
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: gate
                    image: debian:12
                    workingDir: /tmp
                    resources:
                      requests: {cpu: "2", memory: 4Gi}
                    env:
                      - {name: MODEL_URL, value: "{{args.model-url}}"}
                      - {name: ASSAY_URL, value: "{{args.assay-url}}"}
                      - {name: ASSAY_REF, value: "{{args.assay-ref}}"}
                      - {name: EVAL_URL, value: "{{args.eval-url}}"}
                      - {name: EVAL_REF, value: "{{args.eval-ref}}"}
                    command: [bash, -euc]
                    args:
                      - |
                        apt-get update
                        apt-get install --yes --no-install-recommends ca-certificates git
                        git clone "$ASSAY_URL" assay
                        git -C assay checkout "$ASSAY_REF"
                        git clone "$EVAL_URL" project
                        git -C project checkout "$EVAL_REF"
                        cd project
                        exec ../assay/scripts/assay gate --policy eval/gate.yaml --baseline eval/baseline \
                          --model "$MODEL_URL" --out /tmp/gate
