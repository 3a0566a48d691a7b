assay_test(chat SOURCES chat_template_test.cc LINK assay::chat)
