#include <gtest/gtest.h>

#include "tests/guardrails/detectors/pii/marked.h"

namespace assay::guard {
namespace {

// With no word around to help, and in each kind of surrounding.
void expect_found(const std::string& type, const std::vector<std::string>& values) {
  const Detector detector = pii_with();
  for (const std::string& value : values) {
    const std::string mark = std::string("«").append(type).append(" ").append(value).append("»");
    std::vector<std::string> texts;
    for (std::string around :
         {"@", "Here: @.", "(@)", R"({"k":"@","n":1})", R"("a\n@\n")", "**@**", "_@_", "7,@,12", "| 3 | @ |",
          "我的是@谢谢", "2024-03-01 12:30:45 @ ok", "https://x.test/?q=@&r=1", "@ @"}) {
      for (size_t at = around.size(); at-- > 0;)
        if (around[at] == '@') around.replace(at, 1, mark);
      texts.push_back(around);
    }
    expect_marks(detector, texts);
  }
}

TEST(PersonalData, Cards) {
  expect_found("CREDIT_CARD",
               {"4111111111111111", "4111 1111 1111 1111", "5555-5555-5555-4444", "2223003122003222",
                "3782 822463 10005", "30569309025904", "6011111111111117", "3530111333300000",
                "213112345678904", "180012345678905", "4222222222222", "5018 1234 5678 9012 344"});
  expect_marks(
      pii_with(),
      {"Maestro «CREDIT_CARD 675912345674»", "barcode 675912345674", "VISA«CREDIT_CARD 4111111111111111»",
       "«CREDIT_CARD 4111 1111 1111 1111» 12/27 123", "1 «CREDIT_CARD 4111 1111 1111 1111» 1227"});
}

TEST(PersonalData, Ibans) {
  expect_found("IBAN_CODE",
               {"DE89370400440532013000", "DE89 3704 0044 0532 0130 00", "nl91 abna 0417 1643 00",
                "FR14 2004 1010 0505 0001 3M02 606", "NO9386011117947"});
}

TEST(PersonalData, Phones) {
  expect_found("PHONE_NUMBER", {"212-555-0123",        "(212) 555-0123",
                                "212.555.0123",        "212 555 0123",
                                "1-800-555-0199",      "+1 (212) 555-0123 ext. 45",
                                "212-555-0123x9",      "555-0123",
                                "+12125550123",        "+44 20 7946 0958",
                                "+44 (0)20 7946 0958", "020 7946 0958",
                                "07700 900123",        "06.12.34.56.78",
                                "030/12345678",        "(02) 9876 5432",
                                "+55 11 96123-4567",   "+7 495 123-45-67",
                                "03-1234-5678",        "138 1234 5678",
                                "0049 30 1234567",     "(+34) 612 34 56 78"});
  expect_marks(
      pii_with(),
      {"«PHONE_NUMBER 98765 43210»", "«PHONE_NUMBER 01 23 45 67 89»", "Call me on «PHONE_NUMBER 2125550123».",
       R"({"homePhone": "«PHONE_NUMBER 61234567»"})", "My number is «PHONE_NUMBER 612 345 678»",
       "手机号是«PHONE_NUMBER 13812345678»。", "Телефон: «PHONE_NUMBER 84951234567»",
       "«PHONE_NUMBER 234-5678» (mobile)", "«PHONE_NUMBER 212-555-0123»/«PHONE_NUMBER 212-555-0199»",
       "«PHONE_NUMBER +44 20 7946 0958» 2024"});
}

TEST(PersonalData, EmailAddresses) {
  expect_found("EMAIL_ADDRESS",
               {"a@example.com", "first.o'neil+tag@mail.example.co.uk", "josé.muñoz@correo.example",
                "иван@пример.рф", "2125550123@sms.example.net", "a!b#c@163.com", "ann%40example.org"});
  expect_marks(pii_with(),
               {"写信：«EMAIL_ADDRESS 用户@例子.中国»谢谢", R"(to «EMAIL_ADDRESS "ann lee"@example.com»)",
                "[«EMAIL_ADDRESS a@b.io»](mailto:«EMAIL_ADDRESS a@b.io»)"});
}

TEST(PersonalData, NetworkAddresses) {
  expect_found("IP_ADDRESS",
               {"192.0.2.1", "8.8.8.8", "2001:db8::1", "2001:0db8:85a3:0000:0000:8a2e:0370:7334",
                "fe80::", "::ffff:192.0.2.1", "::1"});
  expect_found("MAC_ADDRESS", {"00:1A:2b:3c:4d:5e", "00-1A-2B-3C-4D-5E", "001a.2b3c.4d5e"});
  expect_marks(
      pii_with(),
      {"«IP_ADDRESS 10.0.0.1»:8080", "«IP_ADDRESS 10.0.0.0»/8", "[«IP_ADDRESS 2001:db8::2»]:443",
       "«IP_ADDRESS 2001:db8::»/32", "source:«IP_ADDRESS 2001:db8::3»: refused", "root@«IP_ADDRESS 10.1.2.3»",
       "«IP_ADDRESS 10.0.0.1»-«IP_ADDRESS 10.0.0.9»", "version 2 is on host «IP_ADDRESS 1.2.3.4»"});
}

TEST(PersonalData, NationalNumbersAndWallets) {
  expect_found("US_SSN", {"123-45-6789", "123 45 6789"});
  expect_found("ES_NIF", {"87654321X", "87654321-X"});
  expect_found("CRYPTO",
               {"1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa", "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"});
  expect_marks(pii_with(), {"ssn=«US_SSN 123456789»", "Social security number «US_SSN 987-65-4321»"});
}

TEST(PersonalData, AWeakChecksumNeedsItsWord) {
  struct Case {
    std::string word, type, valid;
  };
  const Detector detector = pii_with();
  for (const auto& [word, type, valid] :
       std::vector<Case>{{"NPI", "US_NPI", "1987654328"},
                         {"SIN", "CA_SIN", "130 692 544"},
                         {"routing number", "ABA_ROUTING_NUMBER", "011000015"},
                         {"NHS number", "UK_NHS", "4010232137"},
                         {"PESEL", "PL_PESEL", "44051401359"},
                         {"TFN", "AU_TFN", "123 456 782"},
                         {"Aadhaar", "IN_AADHAAR", "2345 6789 0124"}}) {
    std::string mistyped = valid;
    mistyped.back() ^= 1;
    const std::string label = "My " + word + " is ";
    expect_marks(detector, {std::string(label).append("«").append(type).append(" ").append(valid).append("»"),
                            label + mistyped, "It came to " + valid});
  }
}

TEST(PersonalData, UrlsWhenAskedFor) {
  expect_marks(pii_with(), {"See https://example.com/a."});
  expect_marks(pii_with(R"({"entities": ["URL", "EMAIL_ADDRESS"]})"),
               {"See «URL https://example.com/a_(b)?c=d@e.org».", "[x](«URL http://10.0.0.1/x»)",
                "«URL www.example.se», or «URL example.org/x»",
                "«EMAIL_ADDRESS a.org@example.com» runs main.py", "请看«URL https://example.cn/a»谢谢"});
}

TEST(PersonalData, WhatOnlyLooksLikeItPasses) {
  expect_marks(
      pii_with(),
      {"2024-03-15T10:30:00.123456+02:00, 15.03.2024 10:30, 03/15/2024 and 03-15-2024 1030",
       "He called at 1699999999996, or 1700000000, or 20240315103000, on 2024-03-15.",
       "version 1.2.3.4, v10.0.0.1, lib==1.2.3.4, Chrome/120.0.0.0, 1.2.3.4-beta",
       "1.2.3.4.5, 256.1.1.1 and 10.0.19041.1234",
       "d41d8cd98f00b204e9800998ecf8427e and a4111111111111111f",
       "550e8400-e29b-41d4-a716-446655440000 and 12345678-1234-5678-1234-567812345678",
       "ISBN 978-0-306-40615-7, 0-306-40615-2, 9780306406157, ISBN 0306406152",
       "Call for $1,234,567.89, 12 345 678 euros, 1.234.567.890 or €212 555 0123.",
       "We called in 1914-1918 and 1939 - 1945, then 2019 2020 2021.",
       "40.712776, -74.005974 and +40.712776 +174.005974",
       "Call about order number 212-555-0123, 112-1234567-1234567 or ORD-2024-555-0123.",
       "tracking 9400 1000 0000 0000 0000 00, 1Z999AA10123456784",
       "1 2 3 4 5 6 7 8 9 10, then 03 12 25 34 41, then 100 200 300 400",
       "180 - 20 - 60 - 12 is 88, as 180-20-60-12=88; pi is 3.141592653589793",
       "a::b std::vector x[1::2] x[100::200] y[::1] user@host package@1.2.3 icon@2x.png git@example.com:a/b",
       "Call about 4111 1111 1111 1112, 4111-1111-1111-1112 or 4111111111111112.",
       "Phone in NL91 ABNA 0417 1643 01 or DE89 3704 0044 0532 0130 01",
       "000-12-3456, 666-12-3456, 123-00-4567, 123-45-0000, 111-11-1111, 123-45 6789",
       "Boston 02134-1234, Nature 12(3) 456-789, 87654321Y, 2147483647",
       "aa:bb:cc:dd:ee:ff:00:11:22:33:44:55:66:77:88:99"});
}

}  // namespace
}  // namespace assay::guard
