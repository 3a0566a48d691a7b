rails:
  config:
    sensitive_data_detection:
      input:
        entities: [EMAIL_ADDRESS, CREDIT_CARD]
  input:
    flows:
      - mask sensitive data on input
