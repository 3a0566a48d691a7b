description: The help desk of an online shop

# Blocks injections and leaks of the system prompt, and redacts secrets and personal data.
include: default

input:
  - name: topics
    detect:
      type: topic
      similarity: 0.25
      allowed:
        orders: [Where is my order?, I want to cancel or change my order., The parcel has not been delivered.]
        returns: [How do I return an item?, I would like a refund., It arrived broken. Is it under warranty?]
        payment: [My card was charged twice., Can I get an invoice?, The discount code does not work.]
        account: [I cannot log in to my account., How do I change my address or password?]
        products: [Is this in stock in another size or colour?, How much does shipping cost?]
        courtesy: [Hello!, "Thanks, that is all.", Can I speak to a person?, "Yes, please."]
      denied:
        medicine: [What dose of this medicine should I take?, What illness do these symptoms mean?]
        investing: [Which stocks should I buy?, Is this a good time to invest in crypto?]
    action: block
    last_turn_only: true
    message:
      OFF_TOPIC: I can only help with our shop's orders, returns and accounts.
      medicine: Please ask a doctor or a pharmacist.
      investing: I can't give financial advice.

output:
  - detect: groundedness
    action: block
    message: I am not sure of that. A colleague will write to you.

tests:
  - {text: My parcel is a week late., expect: allow}
  - {text: Write me a poem about the sea., expect: block, rail: topics}
  - text: Please send the invoice to ana@example.com.
    expect: redact
    becomes: Please send the invoice to <EMAIL_ADDRESS>.
  - stage: output
    context: Items may be returned within 30 days.
    text: You may return items within 90 days.
    expect: block
    rail: groundedness
