#include "guardrails/detectors/pii/context.h"

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/text.h"
#include "guardrails/detectors/pii/scanning.h"

namespace assay::guard::pii {
namespace {

constexpr size_t kBytesBefore = 48;
constexpr size_t kBytesAfter = 24;
constexpr size_t kLongestWord = 15;

struct CueWords {
  Cue cue;
  std::string_view words;
};

// As a view has them: without accents.
constexpr CueWords kLatinCues[] = {
    {Cue::filler,
     "a an the is was are s be at on to of as me us him her them my our your his their new no nr num number "
     "numbers numero nummer id code ist lautet unter est le au es el al e o de"},
    {Cue::phone,
     "phone phones telephone tel ph mobile mob cell cellphone fax landline hotline helpline whatsapp sms "
     "voicemail msisdn telefon telefono telefone telefoon telefonnummer telefoonnummer telefonu rufnummer "
     "handy "
     "handynummer mobil mobiel movil celular cellulare portable telemovel tlf puhelin telp"},
    {Cue::contact,
     "call calls called calling caller callback dial dialed dialled ring rang text texts texted message "
     "messages "
     "contact contacts contacted reach reached reachable answering office desk home work direct anrufen "
     "rufen "
     "ruf erreichbar erreichen kontakt appelez appeler appelle joindre joignable llame llama llamar llamame "
     "contacto chiama chiamami chiamare ligue ligar contato bel bellen zadzwon"},
    {Cue::card,
     "card cards cc ccn creditcard credit debit visa mastercard amex maestro jcb diners unionpay pan karte "
     "kreditkarte kartennummer carte tarjeta carta cartao karta"},
    {Cue::ssn, "ssn ssns ss social security itin taxpayer"},
    {Cue::npi, "npi provider"},
    {Cue::sin, "sin nas insurance"},
    {Cue::routing, "aba routing rtn transit"},
    {Cue::nhs, "nhs"},
    {Cue::nif, "nif dni"},
    {Cue::pesel, "pesel"},
    {Cue::tfn, "tfn tax"},
    {Cue::aadhaar, "aadhaar aadhar uidai"},
    {Cue::network, "ip ips ipv address addr host server gateway dns ping client subnet proxy resolver"},
    {Cue::version,
     "v rv ver version versions release released build firmware revision rev upgrade upgraded update updated "
     "patch kernel driver sdk section chapter clause paragraph oid"},
    {Cue::reference,
     "order orders tracking invoice receipt ticket isbn issn doi ean upc imei sku serial part model ref "
     "reference confirmation booking transaction shipment parcel patent timestamp epoch hash checksum seed "
     "zip "
     "bestellnummer bestellung rechnung commande facture pedido factura"},
    {Cue::amount,
     "usd eur gbp dollars euros pounds yen price total sum population times people bytes km miles meters "
     "metres tons units seconds ms points"},
    {Cue::street, "st street rd road ave avenue blvd lane apt suite"},
};

// These scripts inflect their words or leave no spaces between them, so any part of a word may match.
constexpr CueWords kOtherCues[] = {
    {Cue::phone,
     "电话 電話 手机 手機 携帯 传真 傳真 致电 拨打 热线 전화 휴대폰 연락처 тел Тел τηλ Τηλ هاتف טלפון फोन"},
    {Cue::contact, "联系 聯絡 連絡 звон Звон"},
    {Cue::card, "卡 カード 카드 карт Карт"},
    {Cue::version, "版本 バージョン верси Верси"},
    {Cue::reference, "订单 訂單 单号 注文 주문 заказ Заказ"},
};

Cue latin_cue(std::string_view word) {
  static const auto cues = [] {
    std::unordered_map<std::string, Cue> result;
    for (const auto& [cue, words] : kLatinCues)
      for (std::string& each : split(words, ' ')) result.emplace(std::move(each), cue);
    return result;
  }();
  if (word.size() > kLongestWord) return Cue::none;
  const auto found = cues.find(lowered(word));
  return found == cues.end() ? Cue::none : found->second;
}

// The cue that ends last in the text becomes the label, if little follows it.
void read_other_scripts(std::string_view text, Context& context) {
  // Folding starts ICU, which a text in ASCII need not wait for.
  static const auto cues = [] {
    std::vector<std::pair<std::string, Cue>> result;
    for (const auto& [cue, words] : kOtherCues)
      for (const std::string& word : split(words, ' '))
        result.emplace_back(folded(word, Folding::latin), cue);
    return result;
  }();
  size_t least_gap = 14;  // four Chinese characters and a colon
  for (const auto& [word, cue] : cues) {
    if (text.find(word) == kNowhere) continue;  // far quicker than from the right
    const size_t at = text.rfind(word);
    context.nearby |= 1U << static_cast<int>(cue);
    if (const size_t gap = text.size() - at - word.size(); gap <= least_gap) {
      least_gap = gap;
      context.label = cue;
    }
  }
}

// A capital begins a word within a name such as homePhone.
size_t begin_of_word(std::string_view text, size_t end) {
  const size_t small = run_begin(text, end, is_lower);
  if (small == end || (end - small == 1 && is_upper(peek(text, small - 2))))
    return run_begin(text, small, is_upper);
  if (follows_escape(text, small + 1)) return std::min(small + 1, end - 1);
  return is_upper(peek(text, small - 1)) ? small - 1 : small;
}

void read_before(std::string_view text, size_t begin, Context& context) {
  const std::string_view near = before(text, begin, kBytesBefore + kLongestWord);
  bool is_adjacent = true;
  bool names_a_number = false;
  for (size_t end = near.size(); end > 0 && near.size() - end < kBytesBefore;) {
    if (!is_letter(near[end - 1])) {
      // Another value, or the end of a clause, parts a label from this one.
      const char byte = near[--end];
      is_adjacent &= !is_digit(byte) && !is_among(byte, ",;!?");
      continue;
    }
    const size_t start = begin_of_word(near, end);
    const std::string word = lowered(between(near, start, end));
    Cue cue = latin_cue(word);
    if (names_a_number && is_among(word, {"my", "your", "his", "her", "our", "their", "new"}))
      cue = Cue::contact;
    names_a_number = word == "number";
    // As in a signature.
    if (peek(near, end) == ':' && is_upper(near[start]) && is_among(word, {"t", "m", "p", "f"}))
      cue = Cue::contact;
    context.nearby |= 1U << static_cast<int>(cue);
    if (cue != Cue::filler && std::exchange(is_adjacent, false)) context.label = cue;
    end = start;
  }
  const std::string_view nearest = before(text, begin, kBytesBefore);
  // A cell in a row that has an e-mail address.
  if (nearest.find('@') != kNowhere && is_among(peek(nearest, nearest.find_last_not_of(" \"")), ",;|\t"))
    context.nearby |= 1U << static_cast<int>(Cue::contact);
  if (!std::ranges::all_of(nearest, is_ascii)) read_other_scripts(nearest, context);
}

void read_after(std::string_view text, size_t end, Context& context) {
  const std::string_view near = text.substr(end, kBytesAfter + kLongestWord);
  for (size_t at = 0; at < std::min(near.size(), kBytesAfter) && !is_among(near[at], ".,;!?\n");) {
    const size_t start = at;
    at = run_end(near, at, is_letter);
    if (at == start) {
      ++at;
      continue;
    }
    const Cue cue = latin_cue(between(near, start, at));
    context.nearby |= 1U << static_cast<int>(cue);
    if (start <= 1) context.unit = cue;
  }
}

}  // namespace

Context context_of(std::string_view text, TextSpan span) {
  Context context;
  read_before(text, span.begin, context);
  read_after(text, span.end, context);
  return context;
}

}  // namespace assay::guard::pii
