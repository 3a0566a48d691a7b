#include "suites/contamination/matcher.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace assay {
namespace {

// All in letters. Room for what lies between an item's parts, such as labels, keys and other columns.
constexpr size_t kLayoutRoom = 400;
// More for what lies between a question's parts, since a passage is followed by all that is asked about it.
constexpr size_t kPassageRoom = 3000;
// What may have been put into a part, or left out of it.
constexpr size_t kEditRoom = 200;
// Room for "the correct answer is (B)".
constexpr size_t kAnswerRoom = 24;

constexpr size_t kKeysPerFilterWord = 4;
constexpr size_t kLeastFilterWords = 2048;

size_t key_length(std::string_view gram) { return std::min(std::bit_floor(gram.size()), Letters::kPadding); }

uint64_t key_of(const char* letters, size_t length) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t key = length;
  for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
    uint64_t bytes = 0;
    std::memcpy(&bytes, letters + at, sizeof bytes);
    if (length < sizeof bytes) bytes &= (uint64_t{1} << 8 * length) - 1;
    key = (key ^ bytes) * 0x9E3779B97F4A7C15;
    key ^= key >> 29;
  }
  return key;
}

uint64_t filter_bits(uint64_t key) {
  return uint64_t{1} << (key >> 58) | uint64_t{1} << (key >> 52 & 63) | uint64_t{1} << (key >> 46 & 63);
}

// A part that is shorter than an n-gram is matched whole.
size_t gram_words(const Letters& part, size_t ngram) { return std::min(ngram, part.words()); }

// Calls the action with the part and the first word of each of a question's n-grams.
template <class Action>
void for_each_gram(const Needle& needle, size_t ngram, const Action& action) {
  for (uint32_t part = 0; part < needle.question.size(); ++part) {
    const Letters& letters = needle.question[part];
    const size_t words = gram_words(letters, ngram);
    for (uint32_t word = 0; word + words <= letters.words(); ++word)
      action(part, word, letters.run(word, words));
  }
}

size_t first_word_of(const Needle& needle, size_t part) {
  size_t word = 0;
  for (const Letters& earlier : std::span(needle.question).first(part)) word += earlier.words();
  return word;
}

size_t reach_of(const Needle& needle) {
  size_t letters = 0;
  for (const auto* parts : {&needle.question, &needle.choices}) {
    for (const Letters& part : *parts) letters += part.text().size();
  }
  return letters + kLayoutRoom;
}

struct Extent {
  size_t begin;
  size_t end;
};

size_t letters_in(std::span<const Extent> extents, Extent within = {0, SIZE_MAX}) {
  size_t letters = 0;
  for (const auto& [begin, end] : extents)
    letters += std::clamp(end, within.begin, within.end) - std::clamp(begin, within.begin, within.end);
  return letters;
}

bool covers(std::span<const Extent> whole, std::span<const Extent> parts) {
  return std::ranges::all_of(parts,
                             [&](Extent part) { return letters_in(whole, part) == part.end - part.begin; });
}

// Lays an item's parts on a text, so that no two take the same letters.
class Aligner {
 public:
  Aligner(const Letters& text, size_t ngram) : text_(text), ngram_(ngram) {}

  const std::vector<Extent>& taken() const { return taken_; }

  // Which of its words are there, if it starts within `room` of `expected`.
  std::vector<bool> lay(const Letters& part, int64_t expected, size_t room) {
    std::vector<bool> is_there(part.words());
    const size_t least = gram_words(part, ngram_);
    for (size_t word = 0; word + least <= part.words();) {
      const auto start = static_cast<int64_t>(part.start(word));
      const auto place = nearest(part.run(word, least), expected + start, room, least < ngram_);
      if (!place) {
        ++word;
        continue;
      }
      size_t end = *place;
      for (; word < part.words() && text_.text().substr(end).starts_with(part.run(word, 1)); ++word) {
        is_there[word] = true;
        end += part.run(word, 1).size();
      }
      taken_.push_back({*place, end});
      expected = static_cast<int64_t>(*place) - start;
      room = kEditRoom;
    }
    return is_there;
  }

 private:
  std::optional<size_t> nearest(std::string_view gram, int64_t expected, size_t room, bool is_short) const {
    const size_t centre = std::max<int64_t>(expected, 0);
    const std::string_view text = text_.text().substr(0, centre + room + gram.size());
    const auto distance = [&](size_t place) { return std::max(place, centre) - std::min(place, centre); };
    std::optional<size_t> best;
    for (size_t at = text.find(gram, centre - std::min(centre, room)); at != std::string_view::npos;
         at = text.find(gram, at + 1)) {
      if (best && distance(at) > distance(*best)) break;
      const size_t end = at + gram.size();
      if (letters_in(taken_, {at, end}) == 0 && (!is_short || (text_.is_border(at) && text_.is_border(end))))
        best = at;
    }
    return best;
  }

  const Letters& text_;
  size_t ngram_;
  std::vector<Extent> taken_;
};

double share(size_t part, size_t whole) {
  return whole == 0 ? 1 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

struct Matcher::Claim {
  Appearance appearance;
  size_t words = 0;
  double choice_share = 0;
  Extent asked = {SIZE_MAX, 0};  // from its question's first letter to its last
  std::vector<Extent> question;
  std::vector<Extent> whole;  // with its choices

  bool outdoes(const Claim& other) const {
    if (!appearance.is_found || !covers(whole, other.question)) return false;
    const bool is_longer = letters_in(whole) > letters_in(other.whole);
    if (!covers(other.question, question)) return is_longer;
    return std::pair(appearance.overlap, choice_share) >
               std::pair(other.appearance.overlap, other.choice_share) ||
           (is_longer && covers(whole, other.whole));
  }
};

Matcher::Matcher(std::span<const Needle> needles, size_t ngram, double least_overlap)
    : needles_(needles), ngram_(ngram), least_overlap_(least_overlap), is_own_(needles.size()) {
  struct Use {
    size_t questions = 0;
    const Needle* last = nullptr;
  };
  size_t all_words = 0;
  for (const Needle& needle : needles) all_words += needle.question_words();
  std::unordered_map<std::string_view, Use> uses(all_words);
  std::unordered_set<std::string> questions;
  for (const Needle& needle : needles) {
    if (!questions.insert(needle.question_key()).second) continue;
    for_each_gram(needle, ngram, [&](size_t /*part*/, size_t /*word*/, std::string_view gram) {
      if (Use& use = uses[gram]; use.last != &needle) use = {use.questions + 1, &needle};
    });
  }

  std::vector<Seed> seeds;
  for (uint32_t item = 0; item < needles.size(); ++item) {
    const Needle& needle = needles[item];
    if (!needle.is_checkable(ngram)) continue;
    reach_ = std::max(reach_, 3 * reach_of(needle) + kPassageRoom);
    is_own_[item].assign(needle.question_words(), true);
    const size_t first_seed = seeds.size();
    // The fewest questions, and then the most words.
    std::pair<size_t, size_t> rarest = {SIZE_MAX, 0};
    for_each_gram(needle, ngram, [&](uint32_t part, uint32_t word, std::string_view gram) {
      const size_t words = gram_words(needle.question[part], ngram);
      const std::pair<size_t, size_t> rarity = {std::max<size_t>(uses[gram].questions, 1), ngram - words};
      if (rarity.first > 1)
        std::fill_n(is_own_[item].begin() + static_cast<int64_t>(first_word_of(needle, part) + word), words,
                    false);
      if (rarity < rarest) seeds.resize(first_seed);
      rarest = std::min(rarest, rarity);
      if (rarity == rarest) seeds.push_back({key_of(gram.data(), key_length(gram)), item, part, word});
    });
  }
  plant(std::move(seeds));
}

void Matcher::plant(std::vector<Seed> seeds) {
  seeds_ = std::move(seeds);
  std::map<size_t, size_t> counts;
  for (const Seed& seed : seeds_) ++counts[key_length(gram_of(seed))];
  for (const auto& [length, count] : counts)
    filters_[length].resize(std::max(kLeastFilterWords, std::bit_ceil(count / kKeysPerFilterWord)));
  for (const Seed& seed : seeds_) {
    std::vector<uint64_t>& filter = filters_[key_length(gram_of(seed))];
    filter[seed.key & (filter.size() - 1)] |= filter_bits(seed.key);
  }
  std::ranges::stable_sort(seeds_, {}, &Seed::key);
}

std::string_view Matcher::gram_of(const Seed& seed) const {
  const Letters& part = needles_[seed.item].question[seed.part];
  return part.run(seed.word, gram_words(part, ngram_));
}

Matcher::Claim Matcher::examine(const Seed& seed, const Letters& text, size_t place) const {
  const Needle& needle = needles_[seed.item];
  const size_t room = reach_of(needle);
  Aligner aligner(text, ngram_);
  Claim claim{{seed.item}};
  size_t own_words = 0;
  const auto lay_part = [&](size_t part, int64_t expected, size_t within) {
    size_t word = first_word_of(needle, part);
    for (const bool is_there : aligner.lay(needle.question[part], expected, within)) {
      claim.words += is_there ? 1 : 0;
      own_words += is_there && is_own_[seed.item][word] ? 1 : 0;
      ++word;
    }
  };
  const auto here = static_cast<int64_t>(place);
  lay_part(seed.part, here - static_cast<int64_t>(needle.question[seed.part].start(seed.word)), kEditRoom);
  for (size_t part = 0; part < needle.question.size(); ++part) {
    if (part != seed.part) lay_part(part, here, room + kPassageRoom);
  }
  claim.whole = claim.question = aligner.taken();
  for (const auto& [begin, end] : claim.question)
    claim.asked = {std::min(claim.asked.begin, begin), std::max(claim.asked.end, end)};
  claim.appearance.overlap = share(claim.words, needle.question_words());

  size_t choices = 0;
  size_t choice_words = 0;
  bool is_answered = false;
  for (size_t i = 0; i < needle.choices.size(); ++i) {
    const size_t before = aligner.taken().size();
    const size_t words =
        std::ranges::count(aligner.lay(needle.choices[i], static_cast<int64_t>(claim.asked.end), room), true);
    if (2 * words <= needle.choices[i].words()) continue;
    ++choices;
    choice_words += words;
    const size_t begin = aligner.taken()[before].begin;
    is_answered |= std::ranges::count(needle.answers, i) > 0 && begin >= claim.asked.end &&
                   begin <= claim.asked.end + kAnswerRoom;
  }
  // A few short choices stand near any text by chance.
  if (2 * choices > needle.choices.size() || is_answered) {
    claim.appearance.choices = choices;
    claim.choice_share = share(choices, needle.choices.size());
    claim.words += choice_words;
    claim.whole = aligner.taken();
  }
  claim.appearance.is_found =
      std::min(claim.appearance.overlap, share(own_words, std::ranges::count(is_own_[seed.item], true))) >=
      least_overlap_;
  return claim;
}

// The places where a seed may begin, in order, with their keys. This is where the time goes. A filter at a
// time keeps the loop plain enough for the processor to wait for many words of it at once.
std::vector<std::pair<size_t, uint64_t>> Matcher::keys_in(const Letters& text) const {
  std::vector<std::pair<size_t, uint64_t>> keys;
  const char* const letters = text.text().data();
  const size_t words = text.words();
  for (const auto& [length, filter] : filters_) {
    const size_t mask = filter.size() - 1;
    for (size_t word = 0; word < words; ++word) {
      const uint64_t key = key_of(letters + text.start(word), length);
      if ((~filter[key & mask] & filter_bits(key)) == 0) [[unlikely]]
        keys.emplace_back(text.start(word), key);
    }
  }
  std::ranges::sort(keys);
  return keys;
}

std::vector<Matcher::Claim> Matcher::claims_in(const Letters& text) const {
  std::vector<Claim> claims;
  std::unordered_map<uint32_t, size_t> examined_until;
  for (const auto& [place, key] : keys_in(text)) {
    for (const Seed& seed : std::ranges::equal_range(seeds_, key, {}, &Seed::key)) {
      const std::string_view gram = gram_of(seed);
      if (!text.text().substr(place).starts_with(gram)) continue;
      size_t& until = examined_until[seed.item];
      if (place < until || !text.is_border(place + gram.size())) continue;
      Claim claim = examine(seed, text, place);
      until = claim.asked.end;
      if (claim.words >= ngram_) claims.push_back(std::move(claim));
    }
  }
  return claims;
}

std::vector<Appearance> Matcher::appearances_in(const Letters& text) const {
  std::vector<Claim> claims = claims_in(text);
  const auto start = [](const Claim& claim) { return claim.asked.begin; };
  std::ranges::stable_sort(claims, {}, start);
  std::vector<Appearance> appearances;
  for (const Claim& claim : claims) {
    const size_t begin = claim.asked.begin;
    if (std::any_of(std::ranges::lower_bound(claims, begin - std::min(begin, reach_), {}, start),
                    std::ranges::upper_bound(claims, begin + reach_, {}, start),
                    [&](const Claim& rival) { return rival.outdoes(claim); }))
      continue;
    appearances.emplace_back(claim.appearance).origin = text.origin_of(begin);
  }
  return appearances;
}

}  // namespace assay
